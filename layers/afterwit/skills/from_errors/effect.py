"""What happened to a tool's calls after each of a skill's lessons was applied."""

from datetime import datetime
from itertools import chain
from uuid import UUID

from pydantic import BaseModel, Field

from afterwit.calls import learnable
from afterwit.db.transaction import Transaction
from afterwit.errors import Conflict
from afterwit.lessons.effect import Effect, measure
from afterwit.lessons.lesson import Lesson
from afterwit.skills import library
from afterwit.skills.skill import Status
from afterwit.tenancy.callers import Caller, Role


class LessonEffect(Effect):
    tool_id: UUID
    key: str
    sentence: str
    guard: bool
    applied_at: datetime
    blocked: int = Field(description="The tool's calls that guards have answered since. They are in no other count.")


class SkillEffect(BaseModel):
    skill_id: UUID
    lessons: list[LessonEffect]


def of_skill(tx: Transaction, caller: Caller, skill_id: UUID) -> SkillEffect:
    skill = library.get(tx, caller, skill_id)
    caller.require(Role.EDITOR)
    if skill.status is not Status.APPLIED:
        raise Conflict("Only an applied skill has an effect to measure.")
    effects = []
    for carried in skill.lessons:
        applied_at = carried.applied_at or skill.created_at
        calls = chain(
            learnable.before(tx, carried.tool_id, applied_at), learnable.since(tx, carried.tool_id, applied_at)
        )
        effect = measure(Lesson.model_validate(carried.lesson), applied_at, calls)
        blocked = learnable.blocked_since(tx, carried.tool_id, applied_at)
        effects.append(LessonEffect(**dict(effect), **dict(carried) | {"applied_at": applied_at}, blocked=blocked))
    return SkillEffect(skill_id=skill.id, lessons=effects)
