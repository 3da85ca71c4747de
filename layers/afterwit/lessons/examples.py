"""Picks the examples that a lesson's sentence shows: a reading that worked, and one that failed."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from afterwit.lessons.contrast import Candidate
from afterwit.lessons.history import Call
from afterwit.lessons.phrases import name
from afterwit.lessons.renames import other_name
from afterwit.lessons.rules import Rule
from afterwit.lessons.sampling import Sample
from afterwit.lessons.values import Value
from afterwit.lessons.views import LONG, View, read

_UNINFORMATIVE = (LONG, "null", "")


@dataclass(frozen=True)
class Examples:
    rule: Rule
    renamed: str | None
    failures: list[Call]
    fixes: list[Call]
    successes: list[Call]

    @classmethod
    def of(cls, candidate: Candidate, sample: Sample) -> Self:
        rule = candidate.rule

        def keeps(call: Call) -> bool:
            return not rule.broken_by(call.shape, call.earlier) and (not rule.when or rule.when.holds(call.shape))

        return cls(
            rule,
            other_name(candidate, sample),
            [failure.call for failure in candidate.caught],
            [failure.fix for failure in candidate.caught if failure.fix and keeps(failure.fix)],
            list(filter(keeps, sample.successes)),
        )

    @property
    def name(self) -> str:
        return name(self.rule.path)

    def worked(self, view: View) -> Value:
        """What the fixes sent, where they show anything, or else what successes usually do."""
        fixes, successes = self.readings(view, self.fixes), self.readings(view, self.successes)
        return max(successes | fixes, key=lambda it: (it not in _UNINFORMATIVE, fixes[it], successes[it]), default="")

    def failed(self, view: View) -> Value:
        """A failing list may hold good items too, so a reading that has never worked comes first."""
        failures, successes = self.readings(view, self.failures), self.readings(view, self.successes)
        return max(failures, key=lambda it: (it not in successes, it not in _UNINFORMATIVE, failures[it]), default="")

    def readings(self, view: View, calls: list[Call]) -> Counter[Value]:
        return Counter(reading for call in calls for reading in read(view, call.shape, self.rule.path))
