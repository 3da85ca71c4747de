"""Finds the documents that best match a query, among those that a filter admits."""

from typing import TYPE_CHECKING, NamedTuple
from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.search import filters
from afterwit.search.filters import Corpus, Filter
from afterwit.search.kinds import Kind
from afterwit.search.queries import Query

if TYPE_CHECKING:
    from afterwit.search.scores import Scores


class Hit(NamedTuple):
    id: UUID
    score: float


def find(tx: Transaction, kind: Kind, query: Query, admitted: Filter, limit: int) -> list[Hit]:
    """The best documents first. One word, or the start of one, is enough to match."""
    # numpy is loaded by the first search, not by a cold start.
    from afterwit.search import bm25
    from afterwit.search.scores import Scores

    if not query.terms or limit < 1:
        return []
    corpus = filters.select(tx, kind, admitted)
    scores = Scores.combine(bm25.score_each(tx, corpus, query.terms).values()).by_document()
    best = best_admitted(tx, corpus, scores, limit)
    values = dict(zip(scores.keys.tolist(), scores.values.tolist(), strict=True))
    return [Hit(document_id, values[number]) for number, document_id in best.items()]


def best_admitted(tx: Transaction, corpus: Corpus, documents: "Scores", limit: int) -> dict[int, UUID]:
    """Walk down the ranking, in growing steps, until the filter has admitted `limit` documents."""
    best: dict[int, UUID] = {}
    checked = 0
    while len(best) < limit and checked < documents.keys.size:
        reach = max(2 * limit, 4 * checked)
        best |= filters.admit(tx, corpus, documents.best(reach)[checked:].tolist())
        checked = reach
    return dict(list(best.items())[:limit])
