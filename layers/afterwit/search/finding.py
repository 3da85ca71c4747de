"""Finds the documents that best match a query, among those that a filter admits."""

from typing import NamedTuple
from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.search.filters import Filter
from afterwit.search.kinds import Kind
from afterwit.search.queries import Query

MEANING_WEIGHT = 1.5
"""Beside 1 for words. A short document and a request for it often share no word."""


class Hit(NamedTuple):
    id: UUID
    score: float
    """From 0 to 1."""


def find(tx: Transaction, kind: Kind, query: Query, admitted: Filter, limit: int) -> list[Hit]:
    """The best documents first. One word, or the start of one, is enough to match."""
    # These load numpy, which a cold start should not pay for.
    from afterwit.search.matching import match
    from afterwit.search.scores import Scores

    if not query.terms or limit < 1:
        return []
    matches = match(tx, kind, query, admitted, limit)
    meaning_weight = MEANING_WEIGHT if matches.meaning.keys.size else 0
    scores = Scores.combine([*matches.words, matches.meaning.times(meaning_weight)]).by_document()
    scores = scores.times(matches.strength / (1 + meaning_weight))
    best = scores.best(limit)
    return [Hit(matches.documents[n], score) for n, score in zip(best.tolist(), scores.at(best).tolist(), strict=True)]
