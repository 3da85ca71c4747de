"""Tells, with no model, whether two pieces of guidance say nearly the same."""

import re
from dataclasses import dataclass
from typing import Self

from afterwit.text.terms import fold, terms

MIN_SHARED_TERMS = 0.6

# Numbering that tells copies apart, such as "(copy 2)" or "Rule 3:", is no part of what they say.
_NUMBERING = re.compile(r"(?:\b(?:copy|version|variant|revision|rule|note|tip|reminder) #?|#)\d+\b")
_NEGATION = re.compile(r"\b(?:not|no|never|avoid|without|cannot|\w+n['’]t|non|nicht|kein\w*|pas|jamais|nunca|mai)\b")
_TURNING_WORD = re.compile(r"\b(?:before|after|instead|rather|least|most|above|below|only|unless)\b")
_DIRECTION = re.compile(r"\b(\w+) (?:to|into|over|than) (?:the |an? )?(\w+)")
_LITERAL = re.compile(r"`[^`]{1,80}`|\"[^\"]{1,80}\"|\w+")
_CONTEXT_LENGTH = 60
# Emphasis, and the verbs that all mean "put this in the call": swapping one for another changes no rule.
_FILLER = frozenset(
    terms(
        "always please kindly remember make sure ensure must should need important each every "
        "use send pass give provide supply specify write put set enter submit"
    )
)


@dataclass(frozen=True)
class Gist:
    terms: frozenset[str]
    particulars: frozenset[str]
    """What turns one rule into another however alike the rest is: negations, order, numbers and identifiers."""
    directions: frozenset[tuple[str, str]]
    """From "euros to cents", which has the very words of "cents to euros"."""

    @classmethod
    def of(cls, text: str) -> Self:
        plain = _NUMBERING.sub(" ", fold(text))
        particulars = {
            *(f"not {_term_after(plain, found)}" for found in _NEGATION.finditer(plain)),
            *(f"{found[0]} {_term_after(plain, found)}" for found in _TURNING_WORD.finditer(plain)),
            *(literal.strip('`"') for literal in _LITERAL.findall(plain) if not literal.isalpha()),
        }
        said = frozenset(terms(plain))
        return cls(said - _FILLER or said, frozenset(particulars), frozenset(_DIRECTION.findall(plain)))

    def resembles(self, other: "Gist") -> bool:
        shared = len(self.terms & other.terms)
        alike = shared > 0 and shared >= MIN_SHARED_TERMS * len(self.terms | other.terms)
        return alike and self._agrees(other)

    def covers(self, other: "Gist") -> bool:
        """Whether `other` says nothing more. A word swapped for another may be a new subject, so it counts as more."""
        return other.terms <= self.terms and self._agrees(other)

    def _agrees(self, other: "Gist") -> bool:
        opposed = any((end, start) in other.directions - self.directions for start, end in self.directions)
        return self.particulars == other.particulars and not opposed


def _term_after(text: str, found: re.Match[str]) -> str:
    following = terms(text[found.end() : found.end() + _CONTEXT_LENGTH])
    return next((term for term in following if term not in _FILLER), "")
