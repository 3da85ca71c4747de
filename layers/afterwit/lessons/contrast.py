"""How one view of one path divides a sample's failures from its successes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

from afterwit.lessons.history import Call
from afterwit.lessons.lesson import Kind
from afterwit.lessons.rules import Rule
from afterwit.lessons.sampling import Failure, Sample, votes
from afterwit.lessons.values import Value

MIN_VOTES = 2
MIN_PRECISION = 0.8  # of the votes on calls that break a rule, the share that must be failures


def mostly_fails(failed: float, succeeded: float) -> bool:
    return failed >= MIN_VOTES and failed >= MIN_PRECISION * (failed + succeeded)


@dataclass(frozen=True)
class Candidate:
    kind: Kind
    rule: Rule
    caught: list[Failure]
    against: float  # the successes that it flags, and those that it can be expected to
    support: int  # the successes that follow it


class Contrast:
    def __init__(self, sample: Sample, reader: Callable[[Call], Collection[Value]]) -> None:
        self._weight = sample.success_weight
        # Calls that read alike are judged once.
        self._failures: dict[frozenset[Value], list[Failure]] = defaultdict(list)
        for failure in sample.failures:
            self._failures[frozenset(reader(failure.call))].append(failure)
        self._successes = Counter(frozenset(reader(call)) for call in sample.successes)

        self.worked: Counter[Value] = Counter()
        for readings, count in self._successes.items():
            self.worked.update(dict.fromkeys(readings, count))
        failed: dict[Value, list[Failure]] = defaultdict(list)
        for readings, failures in self._failures.items():
            for reading in readings:
                failed[reading] += failures
        self.failed = {reading: votes(failures) for reading, failures in failed.items()}

    def keeps_failing(self) -> list[Value]:
        """The readings that fail again and again, and almost never work."""
        found = (it for it, failed in self.failed.items() if mostly_fails(failed, self.worked[it] * self._weight))
        return sorted(found, key=str)

    def weigh(self, kind: Kind, rule: Rule, doubt: float = 0) -> Candidate:
        caught = [failure for readings, some in self._failures.items() if rule.refuses(readings) for failure in some]
        flagged = sum(count for readings, count in self._successes.items() if rule.refuses(readings))
        support = sum(count for readings, count in self._successes.items() if readings and not rule.refuses(readings))
        return Candidate(kind, rule, caught, (flagged + doubt) * self._weight, support)
