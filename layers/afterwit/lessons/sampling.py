"""A bounded, even sample of one tool's history. Candidates are found in it, then checked against every call."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from afterwit.lessons.history import Attempt, Call

MAX_SUCCESSES = 2_000
MAX_VOTES = 1_000
MAX_FAILURES_A_VOTE = 6

T = TypeVar("T")


@dataclass(frozen=True, slots=True, eq=False)
class Failure:
    call: Call
    vote: int  # the same for all the failures of one retry loop
    fix: Call | None


@dataclass(frozen=True)
class Sample:
    tool: str
    failures: list[Failure]
    successes: list[Call]
    success_weight: float = 1  # above 1 when successes were thinned more than failures were


def draw(tool: str, history: Iterable[Attempt]) -> Sample:
    loops: _Reservoir[list[Failure]] = _Reservoir(MAX_VOTES)
    successes: _Reservoir[Call] = _Reservoir(MAX_SUCCESSES)
    for vote, attempt in enumerate(history):
        if attempt.failures:
            loops.offer([Failure(call, vote, attempt.fix_for(call)) for call in _first_and_last(attempt.failures)])
        if attempt.success:
            successes.offer(attempt.success)
    failures = [failure for loop in loops.kept for failure in loop]
    return Sample(tool, failures, successes.kept, successes.thinning / loops.thinning)


def votes(failures: Iterable[Failure]) -> int:
    return len({failure.vote for failure in failures})


def _first_and_last(failures: tuple[Call, ...]) -> tuple[Call, ...]:
    half = MAX_FAILURES_A_VOTE // 2
    return failures[:half] + failures[half:][-half:]


@dataclass
class _Reservoir(Generic[T]):
    size: int
    kept: list[T] = field(default_factory=list)
    offered: int = 0
    # Seeded, so that the same history always gives the same lessons.
    chance: random.Random = field(default_factory=lambda: random.Random(0))

    def offer(self, item: T) -> None:
        self.offered += 1
        if len(self.kept) < self.size:
            self.kept.append(item)
        elif (place := self.chance.randrange(self.offered)) < self.size:
            self.kept[place] = item

    @property
    def thinning(self) -> float:
        return max(1, self.offered / self.size)
