"""A search's words and, where there is an embedding model, their meaning."""

from dataclasses import dataclass
from functools import cached_property

from afterwit.errors import TooLarge
from afterwit.text.cleaning import clean
from afterwit.text.terms import terms

MAX_QUERY_LENGTH = 10_000
MAX_QUERY_TERMS = 128
"""Later words of a longer query are left to its vector."""


@dataclass(frozen=True)
class Meaning:
    model: str
    vector: list[float]

    @property
    def space(self) -> str:
        """Vectors can be compared only if this is the same."""
        return f"{self.model}/{len(self.vector)}"


@dataclass(frozen=True)
class Query:
    text: str
    meaning: Meaning | None = None
    notice: str | None = None
    """Tells the caller that the answer is poorer than it should be."""

    def __post_init__(self) -> None:
        if len(self.text) > MAX_QUERY_LENGTH:
            raise TooLarge(f"A query can have at most {MAX_QUERY_LENGTH:,} characters.")

    @cached_property
    def terms(self) -> list[str]:
        return list(dict.fromkeys(terms(clean(self.text))))[:MAX_QUERY_TERMS]
