"""Chooses one rule for each cause: the best explanation first, then the best for the failures that are left."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from afterwit.lessons import paths
from afterwit.lessons.candidates import NEARLY_ALL, candidates
from afterwit.lessons.contrast import MIN_VOTES, Candidate
from afterwit.lessons.lesson import Kind
from afterwit.lessons.qualifying import MIN_CONDITIONAL_VOTES, qualifies, worth
from afterwit.lessons.rules import Condition, Demand, Rule
from afterwit.lessons.sampling import Failure, Sample
from afterwit.lessons.views import NOT_KEPT, PRESENT, View, read

MAX_LESSONS = 12  # of one tool, at a time
MAX_CONDITIONS = 10

_ABOUT_TEXT = (Kind.FORMAT, Kind.ONE_OF, Kind.GUESSED)


def select(sample: Sample) -> list[Candidate]:
    if not sample.successes:
        sessions = {failure.call.session for failure in sample.failures}
        unusable = Candidate(Kind.UNUSABLE, Rule(Demand.AVOID), sample.failures, against=0, support=0)
        return [unusable] if len(sessions) >= MIN_VOTES else []
    left = set(sample.failures)
    chosen = _cover(list(candidates(sample)), left)
    rest = replace(sample, failures=[failure for failure in sample.failures if failure in left])
    chosen += _cover(list(_conditional_candidates(rest)), left)
    return [_for_text_only(candidate, sample) for candidate in chosen[:MAX_LESSONS]]


def _cover(waiting: list[Candidate], left: set[Failure]) -> list[Candidate]:
    chosen: list[Candidate] = []
    while len(chosen) < MAX_LESSONS:
        narrowed = (replace(each, caught=[failure for failure in each.caught if failure in left]) for each in waiting)
        if not (waiting := [each for each in narrowed if qualifies(each, left)]):
            break
        best = max(waiting, key=worth)
        chosen.append(best)
        left.difference_update(best.caught)
        waiting = [each for each in waiting if _subject(each) != _subject(best)]
    return chosen


def _subject(candidate: Candidate) -> object:
    """Two lessons about how to write one value would be one cause told twice."""
    rule = candidate.rule
    return (rule.path, rule.when) if candidate.kind in _ABOUT_TEXT else (candidate.kind, rule)


def _for_text_only(candidate: Candidate, sample: Sample) -> Candidate:
    """Where only strings have worked, a list or a null also breaks a lesson on how to write the string."""
    types = {kind for call in sample.successes for kind in read(View.TYPE, call.shape, candidate.rule.path)}
    if candidate.kind in _ABOUT_TEXT and types == {"string"}:
        return replace(candidate, rule=replace(candidate.rule, text_only=True))
    return candidate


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
        for view in (View.PRESENCE, View.VALUE)
        for reading in read(view, failure.call.shape, path)
        if (reading == PRESENT if view is View.PRESENCE else reading != NOT_KEPT)
    }
    counts = Counter(condition for _, condition in seen)
    return [condition for condition, count in counts.most_common(MAX_CONDITIONS) if count >= MIN_CONDITIONAL_VOTES]
