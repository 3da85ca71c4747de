"""A search's words and, where there is an embedding model, their meaning."""

from dataclasses import dataclass, replace
from functools import cached_property

from afterwit.db.database import Database
from afterwit.errors import TooLarge
from afterwit.llm.embedder import Embedder
from afterwit.llm.failures import ModelUnavailable, UnusableReply
from afterwit.tenancy.callers import Caller
from afterwit.tenancy.meter import Meter
from afterwit.text.cleaning import clean
from afterwit.text.terms import terms

MAX_QUERY_LENGTH = 10_000
MAX_QUERY_TERMS = 128
"""Later words of a longer query are left to its vector."""
EMBEDDING_SECONDS = 6.0
WORDS_ALONE = "The embedding model is unavailable, so these results were found by words alone."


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


def prepare(text: str, db: Database, caller: Caller, embedder: Embedder | None) -> Query:
    """Add the query's meaning, if the workspace uses a model. Call it with no transaction open."""
    query = Query(clean(text))
    if embedder is None or not caller.settings.model_allowed or not query.terms:
        return query
    meter = Meter(db, caller.workspace_id, seconds_left=lambda: EMBEDDING_SECONDS)
    try:
        [vector] = meter.embed(embedder, [query.text])
    except (ModelUnavailable, UnusableReply):
        return replace(query, notice=WORDS_ALONE)
    return replace(query, meaning=Meaning(embedder.name, vector))
