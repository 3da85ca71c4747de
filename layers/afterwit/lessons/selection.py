"""Chooses one rule for each cause: the best explanation first, then the best for the failures that are left."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from afterwit.lessons import paths
from afterwit.lessons.candidates import NEARLY_ALL, candidates
from afterwit.lessons.contrast import MIN_VOTES, Candidate, mostly_fails
from afterwit.lessons.lesson import Kind
from afterwit.lessons.rules import Condition, Demand, Rule
from afterwit.lessons.sampling import Failure, Sample, votes
from afterwit.lessons.views import LONG, NOT_KEPT, PRESENT, View, read

MAX_LESSONS = 12  # of one tool, at a time
MAX_CONDITIONS = 10
MIN_CONDITIONAL_VOTES = 4
MIN_UNUSABLE_SESSIONS = 2
FALSE_ALARM_COST = 2  # in votes


class _Bar(NamedTuple):
    """What contrast needs when there are no fixes. The more easily a kind fits by chance, the more it needs."""

    votes: int
    successes: int
    trust: float  # decides between kinds that explain about the same failures


_BARS = {
    Kind.MISSING: _Bar(2, 3, 1),
    Kind.UNKNOWN: _Bar(2, 3, 1),
    Kind.EMPTY: _Bar(2, 3, 1),
    Kind.TYPE: _Bar(2, 3, 1),
    Kind.ONE_OF: _Bar(3, 3, 0.95),
    Kind.FORMAT: _Bar(3, 3, 0.95),
    Kind.PREREQUISITE: _Bar(3, 3, 0.85),
    Kind.GUESSED: _Bar(3, 3, 0.85),
    Kind.AT_MOST: _Bar(3, 3, 0.8),
    Kind.AT_LEAST: _Bar(3, 3, 0.8),
}


def select(sample: Sample) -> list[Candidate]:
    if not sample.successes:
        sessions = {failure.call.session for failure in sample.failures}
        unusable = Candidate(Kind.UNUSABLE, Rule(Demand.AVOID), sample.failures, against=0, support=0)
        return [unusable] if len(sessions) >= MIN_UNUSABLE_SESSIONS else []
    left = set(sample.failures)
    chosen = _cover(list(candidates(sample)), left)
    rest = replace(sample, failures=[failure for failure in sample.failures if failure in left])
    return (chosen + _cover(list(_conditional_candidates(rest)), left))[:MAX_LESSONS]


def _cover(waiting: list[Candidate], left: set[Failure]) -> list[Candidate]:
    chosen: list[Candidate] = []
    while len(chosen) < MAX_LESSONS:
        narrowed = (replace(each, caught=[failure for failure in each.caught if failure in left]) for each in waiting)
        if not (waiting := [each for each in narrowed if _qualifies(each)]):
            break
        chosen.append(max(waiting, key=_worth))
        left.difference_update(chosen[-1].caught)
    return chosen


def _qualifies(candidate: Candidate) -> bool:
    failed, bar = votes(candidate.caught), _BARS[candidate.kind]
    if not mostly_fails(failed, candidate.against):
        return False
    if candidate.rule.when:
        return failed >= MIN_CONDITIONAL_VOTES and candidate.support >= bar.successes
    return (failed >= bar.votes and candidate.support >= bar.successes) or _fixes(candidate) >= MIN_VOTES


def _fixes(candidate: Candidate) -> int:
    """How often a call that broke the rule was followed by one that kept it, and worked."""
    rule = candidate.rule
    changes: dict[object, list[Failure]] = defaultdict(list)
    for failure in candidate.caught:
        if failure.fix and not rule.broken_by(failure.fix.shape, failure.fix.earlier):
            # Any two values differ somehow, so for the looser kinds it must be the very same change.
            is_loose = candidate.kind is Kind.GUESSED or rule.view in (View.LENGTH, View.CHARACTERS)
            calls = (failure.call, failure.fix) if is_loose else ()
            changes[tuple(tuple(read(View.MASK, call.shape, rule.path)) for call in calls)].append(failure)
    return max(map(votes, changes.values()), default=0)


def _worth(candidate: Candidate) -> float:
    return (votes(candidate.caught) - FALSE_ALARM_COST * candidate.against) * _BARS[candidate.kind].trust


def _conditional_candidates(sample: Sample) -> Iterator[Candidate]:
    """Rules that hold only for one use of a tool, such as the format of `value` when `field` is "email"."""
    for when in _conditions(sample.failures):
        successes = [call for call in sample.successes if when.holds(call.shape)]
        if 0 < len(successes) <= NEARLY_ALL * len(sample.successes):
            failures = [failure for failure in sample.failures if when.holds(failure.call.shape)]
            for candidate in candidates(replace(sample, failures=failures, successes=successes)):
                if candidate.rule.path != when.path:
                    yield replace(candidate, rule=replace(candidate.rule, when=when))


def _conditions(failures: list[Failure]) -> list[Condition]:
    seen = {
        (failure.vote, Condition(view, path, reading)): None
        for failure in failures
        for path in sorted(failure.call.shape["paths"])
        if path and paths.split(path)[0] == paths.ROOT
        for view in (View.PRESENCE, View.VALUE, View.MASK)
        for reading in read(view, failure.call.shape, path)
        if (reading == PRESENT if view is View.PRESENCE else reading not in (LONG, NOT_KEPT))
    }
    counts = Counter(condition for _, condition in seen)
    return [condition for condition, count in counts.most_common(MAX_CONDITIONS) if count >= MIN_CONDITIONAL_VOTES]
