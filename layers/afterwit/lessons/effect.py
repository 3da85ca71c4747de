"""Whether an applied lesson helped, and whether it still holds."""

import math
from collections import deque
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel, computed_field

from afterwit.lessons.history import Call
from afterwit.lessons.lesson import Lesson

MIN_CALLS = 20  # since the lesson was applied, before any verdict
ENOUGH_CALLS = 100  # after which no clear change means that there is none
CLEAR_CHANGE = 1.96  # standard errors: 95% confidence
RECENT_BREAKS = 4
STALE_SUCCESSES = 2  # among the recent breaks


class Verdict(StrEnum):
    TOO_EARLY = "too early to say"
    HELPED = "helped"
    NO_CHANGE = "no clear change"
    WORSE = "broken more often"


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
    recent_breaks: int  # the latest calls that broke the lesson since it was applied
    recent_breaks_succeeded: int

    @property
    def is_stale(self) -> bool:
        return self.recent_breaks_succeeded >= STALE_SUCCESSES


def measure(applied: list[tuple[Lesson, datetime]], calls: Iterable[Call]) -> list[Effect]:
    """The effect of each of one tool's lessons, given when it was applied. `calls` come oldest first."""
    tallies = [(Period(), Period(), deque[bool](maxlen=RECENT_BREAKS)) for _ in applied]
    for call in calls:
        for (lesson, applied_at), (before, after, recent) in zip(applied, tallies, strict=True):
            period = after if call.at and call.at >= applied_at else before
            period.calls += 1
            period.failed += not call.ok
            if lesson.broken_by(call.shape, call.earlier):
                period.broken += 1
                if period is after:
                    recent.append(call.ok)
    return [
        Effect(
            before=before,
            after=after,
            verdict=_verdict(before, after),
            recent_breaks=len(recent),
            recent_breaks_succeeded=sum(recent),
        )
        for before, after, recent in tallies
    ]


def _verdict(before: Period, after: Period) -> Verdict:
    if not before.calls or after.calls < MIN_CALLS:
        return Verdict.TOO_EARLY
    pooled = (before.broken + after.broken) / (before.calls + after.calls)
    error = math.sqrt(pooled * (1 - pooled) * (1 / before.calls + 1 / after.calls))
    fall = before.broken / before.calls - after.broken / after.calls
    if abs(fall) > CLEAR_CHANGE * error:
        return Verdict.HELPED if fall > 0 else Verdict.WORSE
    return Verdict.NO_CHANGE if after.calls >= ENOUGH_CALLS else Verdict.TOO_EARLY
