"""Whether an applied lesson helped, and whether it still holds."""

import math
from collections import deque
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel, computed_field

from afterwit.lessons.codes import is_curable
from afterwit.lessons.history import Call
from afterwit.lessons.lesson import Lesson

MIN_CALLS = 20  # since the lesson was applied, before any verdict
ENOUGH_CALLS = 100  # after which no clear change means that there is none
CLEAR_CHANGE = 1.96  # standard errors: 95% confidence
RECENT_BREAKS = 4
OUTGROWN_SUCCESSES = 2  # among the recent breaks


class Verdict(StrEnum):
    TOO_EARLY = "too early to say"
    HELPED = "helped"
    NO_CHANGE = "no clear change"
    WORSE = "broken more often"
    NO_BASELINE = "no earlier calls to compare with"


class Period(BaseModel):
    calls: int = 0
    broken: int = 0
    failed: int = 0

    @computed_field  # type: ignore[prop-decorator]
    @property
    def broken_rate(self) -> float | None:
        return round(self.broken / self.calls, 4) if self.calls else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def failure_rate(self) -> float | None:
        return round(self.failed / self.calls, 4) if self.calls else None


class Effect(BaseModel):
    before: Period
    after: Period
    verdict: Verdict


def measure(lesson: Lesson, applied_at: datetime, calls: Iterable[Call]) -> Effect:
    before, after = Period(), Period()
    for call in calls:
        period = after if call.at and call.at >= applied_at else before
        period.calls += 1
        period.failed += not call.ok
        period.broken += lesson.broken_by(call.shape, call.earlier)
    return Effect(before=before, after=after, verdict=_verdict(before, after))


def outgrown(applied: list[tuple[Lesson, datetime]], calls: Iterable[Call]) -> list[bool]:
    """For each of one tool's lessons, whether the calls that break it have begun to succeed. They come oldest first."""
    recent = [deque[bool](maxlen=RECENT_BREAKS) for _ in applied]
    for call in calls:
        for (lesson, applied_at), outcomes in zip(applied, recent, strict=True):
            is_evidence = call.at and call.at >= applied_at and is_curable(call.error_code)
            if is_evidence and lesson.broken_by(call.shape, call.earlier):
                outcomes.append(call.ok)
    return [sum(outcomes) >= OUTGROWN_SUCCESSES for outcomes in recent]


def _verdict(before: Period, after: Period) -> Verdict:
    if after.calls < MIN_CALLS:
        return Verdict.TOO_EARLY
    if not before.calls:
        return Verdict.NO_BASELINE
    pooled = (before.broken + after.broken) / (before.calls + after.calls)
    error = math.sqrt(pooled * (1 - pooled) * (1 / before.calls + 1 / after.calls))
    fall = before.broken / before.calls - after.broken / after.calls
    if abs(fall) > CLEAR_CHANGE * error:
        return Verdict.HELPED if fall > 0 else Verdict.WORSE
    return Verdict.NO_CHANGE if after.calls >= ENOUGH_CALLS else Verdict.TOO_EARLY
