"""Embeds a query. It is apart from `queries`, so that code which searches by words does not import the model."""

from dataclasses import replace

from afterwit.db.database import Database
from afterwit.llm.embedder import Embedder
from afterwit.llm.failures import ModelUnavailable, UnusableReply
from afterwit.search.queries import Meaning, Query
from afterwit.tenancy.callers import Caller
from afterwit.tenancy.meter import Meter
from afterwit.text.cleaning import clean

EMBEDDING_SECONDS = 6.0
WORDS_ALONE = "The embedding model is unavailable, so these results were found by words alone."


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
