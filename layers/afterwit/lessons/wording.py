"""Words a rule as one sentence that an agent can act on. It is built from shapes alone, never from an error's text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from afterwit.lessons.contrast import Candidate
from afterwit.lessons.history import Call
from afterwit.lessons.lesson import Kind, Lesson
from afterwit.lessons.phrases import LEGEND, counted, either, like, name, of_character, of_format, of_type, quoted
from afterwit.lessons.renames import other_name
from afterwit.lessons.rules import Condition, Demand, Rule
from afterwit.lessons.sampling import Sample
from afterwit.lessons.values import Value
from afterwit.lessons.views import ABSENT, View, read

_WORDS = re.compile("[aA_ -]{5,}")
_UNITS = {View.SIZE: "item", View.LENGTH: "character"}


@dataclass(frozen=True)
class _Facts:
    rule: Rule
    renamed: str | None
    failures: list[Call]
    successes: list[Call]  # the fixes, where there are any

    @property
    def name(self) -> str:
        return name(self.rule.path)

    def worked(self, view: View) -> Value:
        return self._commonest(view, self.successes, breaking=False)

    def failed(self, view: View) -> Value:
        return self._commonest(view, self.failures, breaking=True)

    def _commonest(self, view: View, calls: Iterable[Call], breaking: bool) -> Value:
        readings = Counter(reading for call in calls for reading in read(view, call.shape, self.rule.path))
        # A failing list may hold good items too, so prefer a reading that tells the two sides apart.
        others = self.successes if breaking else self.failures
        shared = {reading for call in others for reading in read(view, call.shape, self.rule.path)}
        return max(readings, key=lambda reading: (reading not in shared, readings[reading]), default="")


def lesson_from(candidate: Candidate, sample: Sample) -> Lesson:
    rule = candidate.rule

    def shows_how(call: Call | None) -> bool:
        if call is None or rule.broken_by(call.shape, call.earlier) or (rule.when and not rule.when.holds(call.shape)):
            return False
        return rule.view is None or bool(read(rule.view, call.shape, rule.path))

    fixes = [failure.fix for failure in candidate.caught if failure.fix and shows_how(failure.fix)]
    failures = [failure.call for failure in candidate.caught]
    facts = _Facts(rule, other_name(candidate, sample), failures, fixes or list(filter(shows_how, sample.successes)))
    kind = Kind.GUESSED if candidate.kind is Kind.FORMAT and _is_another_name(facts) else candidate.kind
    advice = _ADVICE[kind](facts)
    sentence = f"{_condition(rule.when)}, {advice}." if rule.when else f"{advice[0].upper()}{advice[1:]}."
    return Lesson(kind=kind, rule=rule, sentence=sentence, renamed=facts.renamed)


def _is_another_name(facts: _Facts) -> bool:
    """Words on both sides, and never as many letters: a wrong name was sent, not the right one wrongly written."""
    failed, worked = (
        {str(mask) for call in calls for mask in read(View.MASK, call.shape, facts.rule.path)}
        for calls in (facts.failures, facts.successes)
    )
    if not all(_WORDS.fullmatch(mask) for mask in (*worked, str(facts.failed(View.MASK)))):
        return False
    return {mask.lower().count("a") for mask in failed}.isdisjoint(mask.lower().count("a") for mask in worked)


def _condition(when: Condition) -> str:
    if when.view is View.PRESENCE:
        return f"When you send {name(when.path)}"
    return f"When {name(when.path)} {'is' if when.view is View.VALUE else 'has the form'} {quoted(when.reading)}"


def _missing(facts: _Facts) -> str:
    if facts.renamed:
        return f"send {facts.name} instead of {name(facts.renamed)}"
    return f"always send {facts.name}, as {of_type(facts.worked(View.TYPE))}: calls without it fail"


def _unknown(facts: _Facts) -> str:
    if facts.renamed:
        return f"send {name(facts.renamed)} instead of {facts.name}"
    if facts.rule.view is View.KEYS:
        return f"put no keys in {facts.name} but those that the tool declares"
    return f"leave out {facts.name}: calls that include it fail"


def _empty(facts: _Facts) -> str:
    choice = "give it a value" if ABSENT in facts.rule.terms else "give it a value or leave it out"
    return f"do not send {facts.name} empty or null: {choice}"


def _type(facts: _Facts) -> str:
    return f"send {facts.name} as {of_type(facts.worked(View.TYPE))}, not as {of_type(facts.failed(View.TYPE))}"


def _format(facts: _Facts) -> str:
    worked, failed = str(facts.worked(View.MASK)), str(facts.failed(View.MASK))
    if facts.rule.view is not View.CHARACTERS:
        return f"send {facts.name} {of_format(worked, failed, fixed_length=facts.rule.view is View.MASK)}"
    way = "with" if facts.rule.demand is Demand.INCLUDES else "without"
    character = of_character(facts.rule.terms[0])
    return f"send {facts.name} {way} {character} in it, like {like(worked)} and not {like(failed)} {LEGEND}"


def _guessed(facts: _Facts) -> str:
    advice = f"take {facts.name} from the tool's description or an earlier result rather than guessing it"
    if facts.rule.view is View.VALUE:
        return f"{advice}, and do not send {either(map(quoted, facts.rule.terms))}"
    worked, failed = like(facts.worked(View.MASK)), like(facts.failed(View.MASK))
    return f"{advice}: values like {worked} have worked, and those like {failed} have not {LEGEND}"


def _one_of(facts: _Facts) -> str:
    choices = either(map(quoted, facts.rule.terms))
    if len(facts.rule.terms) == 1:
        return f"send {facts.name} exactly as the tool knows it, such as {choices}: other values have failed"
    return f"send {facts.name} as one of {choices}, the only values that have worked"


def _bound(facts: _Facts) -> str:
    (bound,), view = facts.rule.terms, facts.rule.view
    amount = counted(int(bound), _UNITS[view]) if view in _UNITS else quoted(bound)
    side, extreme = ("at most", "most") if facts.rule.demand is Demand.AT_MOST else ("at least", "least")
    return f"keep {facts.name} to {side} {amount}, the {extreme} that has worked"


def _prerequisite(facts: _Facts) -> str:
    return f"call {either(f'`{tool}`' for tool in facts.rule.terms)} first: this tool mostly fails without it"


_ADVICE: dict[Kind, Callable[[_Facts], str]] = {
    Kind.MISSING: _missing,
    Kind.UNKNOWN: _unknown,
    Kind.EMPTY: _empty,
    Kind.TYPE: _type,
    Kind.FORMAT: _format,
    Kind.GUESSED: _guessed,
    Kind.ONE_OF: _one_of,
    Kind.AT_MOST: _bound,
    Kind.AT_LEAST: _bound,
    Kind.PREREQUISITE: _prerequisite,
    Kind.UNUSABLE: lambda _: "use another tool where you can: every call of this one has failed",
}
