"""Proposes to retire an applied lesson that no longer holds. An admin decides."""

from collections.abc import Collection
from itertools import groupby
from uuid import UUID

from afterwit.calls import learnable
from afterwit.db.transaction import Transaction
from afterwit.lessons.effect import outgrown
from afterwit.lessons.lesson import Kind, Lesson
from afterwit.skills import carried, library, proposals
from afterwit.skills.carried import AppliedLesson
from afterwit.skills.proposals import Proposal
from afterwit.tenancy import settings


def find(tx: Transaction) -> list[Proposal]:
    tools: dict[UUID, str] = dict(tx.rows("select id, name from tools where removed_at is null"))
    keep_values = settings.load(tx).keep_values
    reasons: dict[UUID, tuple[str, AppliedLesson]] = {}
    for tool_id, group in groupby(carried.applied(tx), key=lambda applied: applied.tool_id):
        own = [(applied, Lesson.model_validate(applied.lesson)) for applied in group]
        lessons = [(lesson, applied.applied_at) for applied, lesson in own]
        calls = learnable.since(tx, tool_id, min(applied_at for _, applied_at in lessons))
        for (applied, lesson), is_outgrown in zip(own, outgrown(lessons, calls), strict=True):
            if tool_id not in tools:
                reasons[applied.skill_id] = "Its tool is gone.", applied
            elif is_outgrown:
                reasons[applied.skill_id] = f"Calls of `{tools[tool_id]}` that break it now succeed.", applied
            elif reason := _why_void(lesson, tools.values(), keep_values):
                reasons[applied.skill_id] = reason, applied
    return [
        proposals.retirement(skill, f"A lesson of this skill no longer holds. {reason}", {"lesson_key": applied.key})
        for skill in library.get_many(tx, list(reasons))
        for reason, applied in [reasons[skill.id]]
    ]


def _why_void(lesson: Lesson, tools: Collection[str], keep_values: bool) -> str | None:
    if lesson.kind is Kind.PREREQUISITE and not any(tool in tools for tool in lesson.rule.terms):
        return "The tool that it says to call first is gone."
    if lesson.holds_values and not keep_values:
        return "It is about values, which this workspace no longer keeps, so no call can be checked against it."
    return None
