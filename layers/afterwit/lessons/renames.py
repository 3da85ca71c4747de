"""Finds the other name of a missing or unknown argument, so that a renaming is one lesson rather than two."""

from collections import Counter
from collections.abc import Sequence

from afterwit.lessons.candidates import MOST, NEARLY_ALL
from afterwit.lessons.contrast import Candidate
from afterwit.lessons.history import Call
from afterwit.lessons.lesson import Kind
from afterwit.lessons.sampling import Sample
from afterwit.lessons.views import View


def other_name(candidate: Candidate, sample: Sample) -> str | None:
    if candidate.rule.view is not View.PRESENCE:
        return None
    failed = [failure.call for failure in candidate.caught]
    if candidate.kind is Kind.MISSING:
        return _only_in(failed, MOST, never_in=sample.successes)
    if candidate.kind is Kind.UNKNOWN:
        fixes = [failure.fix for failure in candidate.caught if failure.fix]
        return _only_in(fixes or sample.successes, NEARLY_ALL, never_in=failed)
    return None


def _only_in(calls: Sequence[Call], share: float, never_in: Sequence[Call]) -> str | None:
    """The one path that sets these calls apart. With several, nothing says which is the other name."""
    elsewhere = {path for call in never_in for path in call.shape["paths"]}
    counts = Counter(path for call in calls for path in call.shape["paths"] if path not in elsewhere)
    found = [path for path, count in counts.items() if count >= share * len(calls)]
    outermost = [path for path in found if not path.startswith(tuple(each + mark for each in found for mark in ".["))]
    return outermost[0] if len(outermost) == 1 else None
