"""When a candidate has enough evidence, by fixes or by contrast, and how good an explanation it is."""

from collections import defaultdict
from typing import NamedTuple

from afterwit.lessons.contrast import MIN_VOTES, Candidate, mostly_fails
from afterwit.lessons.lesson import Kind
from afterwit.lessons.rules import Demand
from afterwit.lessons.sampling import Failure, votes
from afterwit.lessons.views import View, read

MIN_SUCCESSES = 2  # to contrast the failures with
AMPLE_SUCCESSES = 6  # with fewer, contrast needs one more vote
EXACT_SUCCESSES = 10  # before an exact format is preferred to a loose one that explains as much
MIN_CLEAN_VOTES = 3
MIN_CONDITIONAL_VOTES = 5
FALSE_ALARM_COST = 2  # in votes
OPEN_SET_DOUBT = 0.1  # nobody has seen all the names that work, so a list of those that fail is the safer of two equals


class _Bar(NamedTuple):
    """The more rules of a kind are tried, the more easily one fits by luck, and the higher its bar."""

    votes: int
    luck: float  # the highest chance allowed that these calls would have failed anyway, at the tool's usual rate
    trust: float  # decides between kinds that explain about the same failures


_BARS = {
    Kind.MISSING: _Bar(2, 0.1, 1),
    Kind.UNKNOWN: _Bar(2, 0.1, 1),
    Kind.EMPTY: _Bar(2, 0.1, 1),
    Kind.TYPE: _Bar(2, 0.1, 1),
    Kind.FORMAT: _Bar(2, 0.05, 0.95),
    Kind.ONE_OF: _Bar(3, 0.05, 0.95),
    Kind.GUESSED: _Bar(3, 0.02, 0.9),
    Kind.PREREQUISITE: _Bar(3, 0.02, 0.9),
    Kind.AT_MOST: _Bar(3, 0.1, 0.8),
    Kind.AT_LEAST: _Bar(3, 0.1, 0.8),
}


def qualifies(candidate: Candidate, unexplained: set[Failure]) -> bool:
    if not mostly_fails(votes(candidate.caught), candidate.against):
        return False
    # Two fixes say too little for a rule with two parts.
    is_compound = candidate.rule.when or (candidate.kind is Kind.PREREQUISITE and len(candidate.rule.terms) > 1)
    return _by_contrast(candidate, unexplained) or (not is_compound and _fixes(candidate) >= MIN_VOTES)


def worth(candidate: Candidate) -> tuple[float, bool, bool]:
    rule = candidate.rule
    against = candidate.against + OPEN_SET_DOUBT * (candidate.kind is Kind.GUESSED and rule.demand is Demand.ONLY)
    gain = (votes(candidate.caught) - FALSE_ALARM_COST * against) * _BARS[candidate.kind].trust
    is_exact = candidate.kind is Kind.FORMAT and rule.view is View.MASK and candidate.support >= EXACT_SUCCESSES
    return gain, is_exact, not _is_of_words(candidate)


def _by_contrast(candidate: Candidate, unexplained: set[Failure]) -> bool:
    rule, bar, failed = candidate.rule, _BARS[candidate.kind], votes(candidate.caught)
    others = votes(unexplained.difference(candidate.caught))
    needed = bar.votes + _is_of_words(candidate)
    if rule.when:
        needed = MIN_CONDITIONAL_VOTES
    elif not others and not candidate.against:  # it parts every failure from every success
        needed = min(needed, MIN_CLEAN_VOTES)
    if candidate.support < MIN_SUCCESSES or failed < needed + (candidate.support < AMPLE_SUCCESSES):
        return False
    usual_rate = (others + 1) / (others + candidate.support + 2)
    return bool(usual_rate ** (failed - candidate.against) <= bar.luck)


def _is_of_words(candidate: Candidate) -> bool:
    """Words take many forms, so a format of words is more easily an accident than one of digits or capitals."""
    rule = candidate.rule
    return candidate.kind is Kind.FORMAT and (rule.view is View.CHARACTERS or "a" in str(rule.terms[0]))


def _fixes(candidate: Candidate) -> int:
    """How often a call that broke the rule was followed by one that kept it, and worked."""
    rule = candidate.rule
    # Any two values differ somehow, so for the looser kinds it must be the very same change.
    is_loose = candidate.kind is Kind.GUESSED or rule.view in (View.LENGTH, View.CHARACTERS)
    changes: dict[object, list[Failure]] = defaultdict(list)
    for failure in candidate.caught:
        if failure.fix and not rule.broken_by(failure.fix.shape, failure.fix.earlier):
            calls = (failure.call, failure.fix) if is_loose else ()
            changes[tuple(tuple(read(View.MASK, call.shape, rule.path)) for call in calls)].append(failure)
    return max(map(votes, changes.values()), default=0)
