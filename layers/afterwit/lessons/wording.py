"""Words a rule as one sentence that an agent can act on. It is built from shapes alone, never from an error's text."""

from collections.abc import Callable

from afterwit.lessons.contrast import Candidate
from afterwit.lessons.examples import Examples
from afterwit.lessons.lesson import Kind, Lesson
from afterwit.lessons.phrases import LEGEND, counted, either, like, name, of_character, of_format, of_type, quoted
from afterwit.lessons.rules import Condition, Demand
from afterwit.lessons.sampling import Sample
from afterwit.lessons.spelling import is_spelling
from afterwit.lessons.views import ABSENT, View

_UNITS = {View.SIZE: "item", View.LENGTH: "character"}


def lesson_from(candidate: Candidate, sample: Sample) -> Lesson:
    rule = candidate.rule
    seen = Examples.of(candidate, sample)
    kind = candidate.kind
    if kind is Kind.FORMAT and not is_spelling(candidate, seen.successes):
        kind = Kind.GUESSED
    advice = _ADVICE[kind](seen)
    sentence = f"{_condition(rule.when)}, {advice}." if rule.when else f"{advice[0].upper()}{advice[1:]}."
    return Lesson(kind=kind, rule=rule, sentence=sentence, renamed=seen.renamed)


def _condition(when: Condition) -> str:
    if when.view is View.PRESENCE:
        return f"When you send {name(when.path)}"
    return f"When {name(when.path)} is {quoted(when.reading)}"


def _missing(seen: Examples) -> str:
    if seen.renamed:
        return f"send {seen.name} instead of {name(seen.renamed)}"
    return f"always send {seen.name}, as {of_type(seen.worked(View.TYPE))}: calls without it fail"


def _unknown(seen: Examples) -> str:
    if seen.renamed:
        return f"send {name(seen.renamed)} instead of {seen.name}"
    if seen.rule.view is View.KEYS:
        return f"put no keys in {seen.name} but those that the tool declares"
    return f"leave out {seen.name}: calls that include it fail"


def _empty(seen: Examples) -> str:
    choice = "give it a value" if ABSENT in seen.rule.terms else "give it a value or leave it out"
    return f"do not send {seen.name} empty or null: {choice}"


def _type(seen: Examples) -> str:
    worked, failed = seen.worked(View.TYPE), seen.failed(View.TYPE)
    wrong = "a decimal" if (worked, failed) == ("integer", "number") else of_type(failed)
    return f"send {seen.name} as {of_type(worked)}, not as {wrong}"


def _format(seen: Examples) -> str:
    worked, failed = str(seen.worked(View.MASK)), str(seen.failed(View.MASK))
    if seen.rule.view is View.PREFIX:
        prefix = like(seen.rule.terms[0])
        return f"send {seen.name} with a prefix like {prefix}, as in {like(worked)} and not {like(failed)} {LEGEND}"
    if seen.rule.view is not View.CHARACTERS:
        return f"send {seen.name} {of_format(worked, failed, fixed_length=seen.rule.view is View.MASK)}"
    way = "with" if seen.rule.demand is Demand.INCLUDES else "without"
    character = of_character(seen.rule.terms[0])
    return f"send {seen.name} {way} {character} in it, like {like(worked)} and not {like(failed)} {LEGEND}"


def _guessed(seen: Examples) -> str:
    advice = f"take {seen.name} from the tool's description or an earlier result rather than guessing it"
    if seen.rule.view is View.VALUE:
        return f"{advice}, and do not send {either(map(quoted, seen.rule.terms))}"
    worked, failed = like(seen.worked(View.MASK)), like(seen.failed(View.MASK))
    return f"{advice}: values like {worked} have worked, and those like {failed} have not {LEGEND}"


def _one_of(seen: Examples) -> str:
    choices = either(map(quoted, seen.rule.terms))
    if len(seen.rule.terms) == 1:
        return f"send {seen.name} exactly as the tool knows it, such as {choices}: other values have failed"
    return f"send {seen.name} as one of {choices}, the only values that have worked"


def _bound(seen: Examples) -> str:
    (bound,), view = seen.rule.terms, seen.rule.view
    amount = counted(int(bound), _UNITS[view]) if view in _UNITS else quoted(bound)
    side, extreme = ("at most", "most") if seen.rule.demand is Demand.AT_MOST else ("at least", "least")
    return f"keep {seen.name} to {side} {amount}, the {extreme} that has worked"


def _prerequisite(seen: Examples) -> str:
    return f"call {either(f'`{tool}`' for tool in seen.rule.terms)} first: this tool mostly fails without it"


def _unusable(_: Examples) -> str:
    return "check this tool's name, arguments and what must come before it, or use another: no call of it has worked"


_ADVICE: dict[Kind, Callable[[Examples], str]] = {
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
    Kind.UNUSABLE: _unusable,
}
