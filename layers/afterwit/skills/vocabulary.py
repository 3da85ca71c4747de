"""Which words change a rule and which only reword it. English, but for the negations."""

from afterwit.text.terms import STOP_WORDS, terms

TURNING = frozenset(
    {"not", "before", "after", "instead", "least", "most", "above", "below", "only", "unless", "except", "until"}
)
OPPOSITES = [
    frozenset(pair.split("/"))
    for pair in (
        *("up/down", "on/off", "in/out", "to/from", "over/under", "more/less", "more/fewer", "all/some", "and/or"),
        *("must/may", "first/last", "same/other", "include/exclude", "enable/disable", "true/false", "upper/lower"),
    )
]

_NEGATIONS = "no never avoid without cannot dont nor non nicht kein keine pas jamais nunca nao niet geen nie inte ikke"
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_USUAL = (
    dict.fromkeys(_NEGATIONS.split(), "not")
    | {word: str(number) for number, word in enumerate(_NUMBERS.split())}
    | {"rather": "instead", "prior": "before"}
)
_EMPHASIS = frozenset(
    terms(
        "always please kindly remember make sure ensure must need require important note tip reminder every since get "
        "whenever generally usually careful carefully try simply really policy rule agent"
    )
)
_SYNONYMS = {
    stem: terms(group)[0]
    for group in (
        "use send pass give provide supply specify write put set enter submit include add",
        *("check verify validate", "find look lookup search", "fetch retrieve load", "delete remove", "save store"),
        *("update change modify edit", "reject refuse", "ask request", "reply answer respond", "show display"),
        *("short brief concise", "start begin", "choose pick select", "whole entire full", "tell inform notify"),
    )
    for stem in terms(group)
}
COMMON_VERBS = frozenset(terms("use check"))


def usual(word: str) -> str:
    """One spelling for each negation and number."""
    word = word.replace("’", "'")
    return "not" if word.endswith("n't") else _USUAL.get(word, word.removesuffix("'s"))


def stems(word: str) -> tuple[str, ...]:
    """Nothing for a word that carries no meaning of its own."""
    if word in STOP_WORDS or word in TURNING:
        return ()
    return tuple(_SYNONYMS.get(stem, stem) for stem in terms(word) if stem not in _EMPHASIS)
