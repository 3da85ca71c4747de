"""Tells, with no model, whether two pieces of guidance say nearly the same, or look alike and differ."""

import re
from dataclasses import dataclass
from typing import Self

from afterwit.skills import vocabulary
from afterwit.text.terms import fold, terms

MIN_SHARED_TERMS = 0.6

# Numbering that tells copies apart, such as "(copy 2)" or "Rule 3:", is no part of what they say.
_LABEL = r"(?:(?:copy|variant|rule|note|tip|reminder|skill) #?|#)\d+"
_NUMBERING = re.compile(
    rf"[(\[]{_LABEL}[)\]]|(?:^|(?<=[.!?] ))(?:{_LABEL}(?::|\.?$|\. )|[(\[](?:version |revision )?\d+[)\]])",
    re.IGNORECASE,
)
_OPENING_CLAUSE = re.compile(r"^((?:when|whenever|if|before|after|for|by|in|on|to) [^,.]+), (.+)", re.IGNORECASE)
_BETWEEN_WORDS = re.compile(r"\s+|(?<=\w)-(?=[a-z]{3})")
_PUNCTUATION = ".,;:!?()[]—–。"
_QUOTES = "`\"'“”‘’"


@dataclass(frozen=True)
class Gist:
    words: tuple[str, ...]
    terms: tuple[str, ...]
    """The stems of the words that carry meaning, in order."""
    particulars: frozenset[str]
    """Names, numbers and identifiers. Another of these makes another rule, however alike the rest is."""
    turns: frozenset[tuple[str, ...]]
    """Each word such as "not" or "before", with the term that it bears on."""

    @classmethod
    def of(cls, text: str) -> Self:
        text = _OPENING_CLAUSE.sub(r"\2 \1", _NUMBERING.sub("", text).strip())
        words: list[str] = []
        particulars = set()
        opens_sentence = True
        for token in _BETWEEN_WORDS.split(text):
            written = token.strip(_PUNCTUATION)
            if word := vocabulary.usual(fold(written.strip(_QUOTES))):
                words.append(word)
                if _is_particular(written, word, opens_sentence):
                    particulars.add(word)
                opens_sentence = token.endswith((".", "!", "?", ":"))
        stems = [vocabulary.stems(word) for word in words]
        turns = {
            (word, *next(filter(None, stems[place + 1 :]), ())[:1])
            for place, word in enumerate(words)
            if word in vocabulary.TURNING
        }
        said = tuple(stem for each in stems for stem in each) or tuple(terms(text))
        return cls(tuple(words), said, frozenset(particulars), frozenset(turns))

    def overlap(self, other: "Gist") -> float:
        """The share of the fuller one's terms that both have."""
        ours, theirs = set(self.terms), set(other.terms)
        return len(ours & theirs) / max(len(ours), len(theirs), 1)

    def resembles(self, other: "Gist") -> bool:
        return self.overlap(other) >= MIN_SHARED_TERMS and not self._disagrees(other)

    def covers(self, other: "Gist") -> bool:
        """Whether `other` says nothing more. Order counts: "euros to cents" has the words of "cents to euros"."""
        remaining = iter(self.terms)
        return all(term in remaining for term in other.terms) and not self.differs_from(other)

    def differs_from(self, other: "Gist") -> bool:
        """Whether these may be two rules, and not two wordings of one."""
        return (
            self._disagrees(other)
            or _is_altered_copy(self.terms, other.terms)
            or _may_open_with_name(self.terms, other.terms)
            or _may_open_with_name(other.terms, self.terms)
        )

    def _disagrees(self, other: "Gist") -> bool:
        ours, theirs = set(self.words) - set(other.words), set(other.words) - set(self.words)
        return bool(
            self.turns != other.turns
            or self.particulars & ours
            or other.particulars & theirs
            or any(pair & ours and pair & theirs for pair in vocabulary.OPPOSITES)
        )


def _is_altered_copy(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Whoever changes just one term, "cents" for "dollars", or lets two trade places, means something else by it."""
    if len(ours) != len(theirs):
        return False
    swaps = [(a, b) for a, b in zip(ours, theirs, strict=True) if a != b]
    return len(swaps) == 1 or (len(swaps) == 2 and swaps[0] == swaps[1][::-1])


def _may_open_with_name(longer: tuple[str, ...], shorter: tuple[str, ...]) -> bool:
    """A capital does not mark a name that comes first, as in "Acme orders ship free"."""
    return len(longer) > 1 and longer[1:] == shorter and longer[0] not in vocabulary.COMMON_VERBS


def _is_particular(written: str, word: str, opens_sentence: bool) -> bool:
    if not word.replace("'", "").isalpha() or written[0] in _QUOTES:
        return True
    capitalised = any(map(str.isupper, written[1:] if opens_sentence else written))
    return capitalised and bool(vocabulary.stems(word))
