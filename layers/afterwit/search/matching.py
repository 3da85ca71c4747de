"""Gathers what a ranking needs: the best admitted documents, with their passages' scores by word and by meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.search import bm25, filters, vectors
from afterwit.search.filters import Corpus, Filter
from afterwit.search.kinds import Kind
from afterwit.search.queries import Query
from afterwit.search.scores import Scores


@dataclass(frozen=True)
class Matches:
    documents: dict[int, UUID]
    words: list[Scores]
    """One for each of the query's terms. Together they give the best passage 1."""
    meaning: Scores
    """From 0 to 1. Empty without vectors."""
    strength: float
    """How much of the query the best passage holds. It lets results of different kinds be compared."""


def match(
    tx: Transaction, kind: Kind, query: Query, admitted: Filter, count: int, favoured: Sequence[Filter] = ()
) -> Matches:
    """The best `count` documents by words, and the nearest by meaning.

    Each of `favoured` is a part of `admitted`, and adds its own best `count`, however far down they rank.
    """
    corpus = filters.select(tx, kind, admitted)
    words = bm25.score_each(tx, corpus, query.terms)
    meaning, documents = vectors.nearest(tx, corpus, query.meaning)

    # A document is promising if one passage holds many of the words, or if it holds them between its passages.
    ranking = Scores.combine([Scores.combine(words).by_document(), *(term.by_document() for term in words)])
    for part in (corpus, *(filters.select(tx, kind, each) for each in favoured)):
        documents |= _best_admitted(tx, part, ranking, count)

    words = [term.within(documents) for term in words]
    total = Scores.combine(words)
    held = sum(bool(term.at(total.best(1)).any()) for term in words)
    strength = (1 + held) / (1 + len(query.terms))
    if meaning.keys.size:
        # Words stand in for a vector that is yet to come, or what was just saved would rank below anything older.
        meaning = Scores.combine([meaning, vectors.unembedded(tx, corpus, total).times(strength / total.peak)])
    return Matches(documents, [term.times(1 / total.peak) for term in words], meaning, strength)


def _best_admitted(tx: Transaction, corpus: Corpus, ranking: Scores, count: int) -> dict[int, UUID]:
    """Walk down the ranking, in growing steps, until the filter has admitted enough."""
    best: list[tuple[int, UUID]] = []
    checked = 0
    while len(best) < count and checked < ranking.keys.size:
        reach = max(count + count // 2, 4 * checked)
        best += filters.admit(tx, corpus, ranking.best(reach)[checked:].tolist()).items()
        checked = reach
    return dict(best[:count])
