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
_LITERAL = re.compile(r"`[^`]{1,80}`|\"[^\"]{1,80}\"|\w+")
_CONTEXT_LENGTH = 60


@dataclass(frozen=True)
class Gist:
    terms: frozenset[str]
    particulars: frozenset[str]
    """What turns one rule into another however alike the rest is: negations, order, numbers and identifiers."""

    @classmethod
    def of(cls, text: str) -> Self:
        plain = _NUMBERING.sub(" ", fold(text))
        particulars = {
            *(f"not {_term_after(plain, found)}" for found in _NEGATION.finditer(plain)),
            *(f"{found[0]} {_term_after(plain, found)}" for found in _TURNING_WORD.finditer(plain)),
            *(literal.strip('`"') for literal in _LITERAL.findall(plain) if not literal.isalpha()),
        }
        return cls(frozenset(terms(plain)), frozenset(particulars))

    def resembles(self, other: "Gist") -> bool:
        shared = len(self.terms & other.terms)
        alike = shared > 0 and shared >= MIN_SHARED_TERMS * len(self.terms | other.terms)
        return alike and self.particulars == other.particulars


def _term_after(text: str, found: re.Match[str]) -> str:
    return "".join(terms(text[found.end() : found.end() + _CONTEXT_LENGTH])[:1])
