"""What a lesson would have done over all of a tool's history."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from afterwit.lessons.history import Attempt, Call
from afterwit.lessons.lesson import Lesson

MAX_CODES = 3


class Evidence(BaseModel, frozen=True):
    times: int  # a retry loop counts once
    people: int
    fixes: int  # the times that a call which kept the lesson followed, and worked
    error_codes: list[str]
    failures_caught: int
    failures: int
    successes_flagged: int
    successes: int


def gather(lessons: Sequence[Lesson], history: Iterable[Attempt]) -> list[Evidence]:
    tallies = [_Tally(lesson) for lesson in lessons]
    failures = successes = 0
    for attempt in history:
        failures += len(attempt.failures)
        successes += attempt.success is not None
        for tally in tallies:
            tally.add(attempt)
    return [tally.as_evidence(failures, successes) for tally in tallies]


@dataclass
class _Tally:
    lesson: Lesson
    times: int = 0
    fixes: int = 0
    caught: int = 0
    flagged: int = 0
    people: set[str] = field(default_factory=set)
    codes: Counter[str] = field(default_factory=Counter)

    def add(self, attempt: Attempt) -> None:
        flagged = attempt.success is not None and self._flags(attempt.success)
        self.flagged += flagged
        if caught := [call for call in attempt.failures if self._flags(call)]:
            self.times += 1
            self.caught += len(caught)
            self.fixes += not flagged and attempt.fix_for(caught[-1]) is not None
            self.people.add(caught[0].member)
            self.codes.update(call.error_code for call in caught if call.error_code)

    def as_evidence(self, failures: int, successes: int) -> Evidence:
        return Evidence(
            times=self.times,
            people=len(self.people),
            fixes=self.fixes,
            error_codes=sorted(self.codes, key=lambda code: (-self.codes[code], code))[:MAX_CODES],
            failures_caught=self.caught,
            failures=failures,
            successes_flagged=self.flagged,
            successes=successes,
        )

    def _flags(self, call: Call) -> bool:
        return self.lesson.broken_by(call.shape, call.earlier)
