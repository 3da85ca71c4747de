"""Every rule that might explain some of a tool's failures, kind by kind. The safer of two alike comes first."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations

from afterwit.lessons import paths
from afterwit.lessons.contrast import MIN_VOTES, Candidate, Contrast, mostly_fails
from afterwit.lessons.history import Call
from afterwit.lessons.lesson import Kind
from afterwit.lessons.rules import Demand, Rule
from afterwit.lessons.sampling import Sample, votes
from afterwit.lessons.shapes import MAX_MASK
from afterwit.lessons.values import Value
from afterwit.lessons.views import ABSENT, EMPTY, LONG, NOT_KEPT, PRESENT, UNDECLARED, View, read

MAX_PATHS = 100  # of one tool, the commonest
MAX_FORMS = 8  # in a list of masks or patterns
MAX_CHOICES = 12  # in a list of values or characters
MAX_FORERUNNERS = 5  # tools that are tried as a prerequisite
MIN_ALTERNATIVE = 3  # successes that only the second of two prerequisites came before
NEARLY_ALL = 0.9
MOST = 0.7

_NUMBERS: set[Value] = {"integer", "number"}
_WORD = "aaaa"
_Offer = tuple[Kind, Demand, Iterable[Value], float]  # and its doubt


def candidates(sample: Sample) -> Iterator[Candidate]:
    found = (*_about_arguments(sample), *_prerequisites(sample))
    return (candidate for candidate in found if mostly_fails(votes(candidate.caught), candidate.against))


def _about_arguments(sample: Sample) -> Iterator[Candidate]:
    calls = [failure.call for failure in sample.failures] + sample.successes
    seen = Counter(path for call in calls for path in call.shape["paths"])
    for path in sorted(seen, key=lambda path: (-seen[path], path))[:MAX_PATHS]:
        for view, offers in _OFFERS.items():
            reader = partial(_read, view, path)
            if view is View.PRESENCE and (path == paths.ROOT or paths.split(path)[1] == paths.ITEM):
                continue
            if seen[path] < MIN_VOTES or not any(reader(failure.call) for failure in sample.failures):
                continue
            contrast = Contrast(sample, reader)
            for kind, demand, terms, doubt in offers(contrast):
                yield contrast.weigh(kind, Rule(demand, tuple(sorted(terms, key=str)), view, path), doubt)


def _read(view: View, path: str, call: Call) -> Sequence[Value]:
    return read(view, call.shape, path)


def _presence(contrast: Contrast) -> Iterator[_Offer]:
    if ABSENT in contrast.failed:
        yield Kind.MISSING, Demand.NEVER, [ABSENT] if contrast.worked[EMPTY] else [ABSENT, EMPTY], 0
    yield Kind.EMPTY, Demand.NEVER, [EMPTY] if contrast.worked[ABSENT] else [ABSENT, EMPTY], 0
    if PRESENT in contrast.failed and not contrast.worked[PRESENT]:
        yield Kind.UNKNOWN, Demand.NEVER, [PRESENT] if contrast.worked[EMPTY] else [PRESENT, EMPTY], 0


def _keys(contrast: Contrast) -> Iterator[_Offer]:
    yield Kind.UNKNOWN, Demand.NEVER, [UNDECLARED], 0


def _types(contrast: Contrast) -> Iterator[_Offer]:
    if contrast.worked.keys() - {"null"}:
        failing = contrast.keeps_failing()
        if accepted := set(_accepted(contrast)):
            if accepted & _NUMBERS:  # whole or not, until one of them is seen to fail
                accepted |= _NUMBERS - set(failing)
            yield Kind.TYPE, Demand.ONLY, accepted, 0
        yield from ((Kind.TYPE, Demand.NEVER, [reading], 0) for reading in failing)


def _forms(contrast: Contrast) -> Iterator[_Offer]:
    accepted = _accepted(contrast)
    if 0 < len(accepted) <= MAX_FORMS and accepted != [LONG]:
        # Several forms, or the exact length of a word, point to a set of names rather than to a format.
        is_format = len(accepted) == 1 and _WORD not in str(accepted[0])
        yield Kind.FORMAT if is_format else Kind.GUESSED, Demand.ONLY, accepted, _doubt(contrast, accepted)
    if accepted and (failing := [form for form in contrast.keeps_failing() if form != LONG]):
        yield Kind.GUESSED, Demand.NEVER, _commonest(contrast, failing, MAX_FORMS), 0


def _prefixes(contrast: Contrast) -> Iterator[_Offer]:
    accepted = _accepted(contrast)
    if len(accepted) == 1 and accepted != [""]:
        yield Kind.FORMAT, Demand.ONLY, accepted, _doubt(contrast, accepted)


def _characters(contrast: Contrast) -> Iterator[_Offer]:
    commonest = max(contrast.worked.values(), default=0)
    for character in sorted(contrast.worked, key=str):
        if contrast.worked[character] >= NEARLY_ALL * commonest:
            yield Kind.FORMAT, Demand.INCLUDES, [character], 0
    if contrast.worked:
        yield from ((Kind.FORMAT, Demand.NEVER, [character], 0) for character in contrast.keeps_failing())


def _values(contrast: Contrast) -> Iterator[_Offer]:
    accepted = _accepted(contrast)
    if 0 < len(accepted) <= MAX_CHOICES and NOT_KEPT not in accepted:
        yield Kind.ONE_OF, Demand.ONLY, accepted, _doubt(contrast, accepted)
    if accepted and (failing := [value for value in contrast.keeps_failing() if value != NOT_KEPT]):
        yield Kind.GUESSED, Demand.NEVER, _commonest(contrast, failing, MAX_CHOICES), 0


def _lengths(contrast: Contrast) -> Iterator[_Offer]:
    if accepted := _accepted(contrast):
        longest = max(map(int, accepted))
        too_long = [length for length in contrast.failed if int(length) > longest]
        if len(too_long) > 1 or longest > MAX_MASK:  # one short length that fails is just a wrong word
            yield Kind.AT_MOST, Demand.AT_MOST, [longest], _doubt(contrast, [longest])


def _bounds(contrast: Contrast) -> Iterator[_Offer]:
    """A number or a size is chosen, where a length just happens, so a bound on one is doubted half as much."""
    if accepted := _accepted(contrast):
        most, least = [max(accepted, key=float)], [min(accepted, key=float)]
        yield Kind.AT_MOST, Demand.AT_MOST, most, _doubt(contrast, most) / 2
        yield Kind.AT_LEAST, Demand.AT_LEAST, least, _doubt(contrast, least) / 2


def _prerequisites(sample: Sample) -> Iterator[Candidate]:
    contrast = Contrast(sample, lambda call: call.earlier)
    others = contrast.worked.keys() - {sample.tool}
    forerunners = sorted(others, key=lambda tool: (-contrast.worked[tool], tool))[:MAX_FORERUNNERS]
    for tools in (*combinations(forerunners, 1), *combinations(forerunners, 2)):
        candidate = contrast.weigh(Kind.PREREQUISITE, Rule(Demand.AFTER, tools), doubt=(len(tools) - 1) / 2)
        # A second tool must be a real alternative, not an excuse for a stray success.
        is_excuse = len(tools) > 1 and candidate.support - contrast.worked[tools[0]] < MIN_ALTERNATIVE
        if candidate.support >= MOST * len(sample.successes) and not is_excuse:
            yield candidate


def _accepted(contrast: Contrast) -> list[Value]:
    failing = set(contrast.keeps_failing())
    return [reading for reading in contrast.worked if reading not in failing]


def _doubt(contrast: Contrast, accepted: list[Value]) -> int:
    """A list of what has worked would have flagged each entry that worked only once, so others like them will come."""
    return sum(contrast.worked[reading] == 1 for reading in accepted)


def _commonest(contrast: Contrast, failing: list[Value], limit: int) -> list[Value]:
    return sorted(failing, key=lambda reading: -contrast.failed[reading])[:limit]


_OFFERS: dict[View, Callable[[Contrast], Iterator[_Offer]]] = {
    View.PRESENCE: _presence,
    View.KEYS: _keys,
    View.TYPE: _types,
    View.VALUE: _values,
    View.NUMBER: _bounds,
    View.SIZE: _bounds,
    View.PATTERN: _forms,
    View.MASK: _forms,
    View.PREFIX: _prefixes,
    View.CHARACTERS: _characters,
    View.LENGTH: _lengths,
}
