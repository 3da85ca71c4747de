"""The lessons that skills carry."""

from datetime import datetime
from typing import Any
from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.errors import Conflict, NotFound
from afterwit.skills import decisions, library
from afterwit.skills.skill import CarriedLesson, Skill, Status
from afterwit.tenancy import audit
from afterwit.tenancy.callers import Caller


class AppliedLesson(CarriedLesson):
    skill_id: UUID
    applied_at: datetime


def settled(tx: Transaction) -> dict[tuple[UUID, str], dict[str, Any]]:
    """Each lesson that was applied or dismissed, by tool and key. None of them is proposed again."""
    rows = tx.rows(
        """select l.tool_id, l.key, l.lesson from skill_lessons l join skills s on s.id = l.skill_id
           where s.status <> 'pending'"""
    )
    return {(tool_id, key): lesson for tool_id, key, lesson in rows}


def applied(tx: Transaction) -> list[AppliedLesson]:
    return tx.all(
        AppliedLesson,
        """select l.* from skill_lessons l join skills s on s.id = l.skill_id
           where s.status = 'applied' order by l.tool_id, l.key, l.skill_id""",
    )


def set_guard(tx: Transaction, caller: Caller, skill_id: UUID, on: bool, key: str | None = None) -> Skill:
    """Make a skill's lessons, or the one with this key, guards or plain advice."""
    skill = decisions.lock(tx, caller, skill_id)
    if not skill.lessons:
        raise Conflict("This skill carries no lesson, so there is nothing to check a call against.")
    if on and skill.status is not Status.APPLIED:
        raise Conflict("Apply the skill before you make it a guard.")
    if not tx.execute(
        "update skill_lessons set guard = %s where skill_id = %s and key = coalesce(%s, key)", [on, skill.id, key]
    ):
        raise NotFound("The skill carries no lesson with this key.")
    audit.record(tx, caller, "skill.guarded" if on else "skill.unguarded", skill.id)
    return library.get(tx, caller, skill.id)
