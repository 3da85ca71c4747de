"""Scores passages by how near their meaning is to a query's."""

import json
from typing import Any
from uuid import UUID

import numpy as np

from afterwit.db.transaction import Transaction
from afterwit.search.filters import Corpus
from afterwit.search.postings import MAX_PASSAGES, POSITION_BITS
from afterwit.search.queries import Meaning
from afterwit.search.scores import Scores

NEAREST = 200
MAX_EXACT_PASSAGES = 20_000
"""Up to here every vector is compared. A larger corpus takes its candidates from the HNSW index."""

# Driven from the filter, so that a small workspace never pays for a large one's vectors.
_EVERY = """
    select found.* from ({filter}) admitted,
    lateral (select * from search_vectors where kind = %(_kind)s and id = admitted.id offset 0) found
"""
_BY_INDEX = f"""
    select * from search_vectors
    where kind = %(_kind)s and exists (select from ({{filter}}) admitted where admitted.id = search_vectors.id offset 0)
    order by binary_quantize(embedding)::bit(512) <~> binary_quantize(%(_vector)s::vector)::bit(512) limit {2 * NEAREST}
"""


def nearest(tx: Transaction, corpus: Corpus, meaning: Meaning | None) -> tuple[Scores, dict[int, UUID]]:
    """The nearest admitted passages, and their documents' ids."""
    if meaning is None or not corpus.passages:
        return Scores.combine([]), {}
    if corpus.embedded_with != meaning.space:
        tx.execute("select mark_due('embed')")
        return Scores.combine([]), {}
    rows = []
    if corpus.passages > MAX_EXACT_PASSAGES:
        tx.execute("select scan_vectors_until_filled()")
        rows = _compare(tx, corpus, meaning, _BY_INDEX)
    if len(rows) < NEAREST:  # HNSW gives up when nearly all that is near is someone else's.
        rows = _compare(tx, corpus, meaning, _EVERY)
    keys = np.array([number << POSITION_BITS | position for number, _, position, _ in rows], np.int64)
    similarities = np.nan_to_num(np.array([row[3] for row in rows], np.float64))
    # Models differ in the range that they use, so only a passage's place between the nearest and farthest counts.
    spread = np.ptp(similarities) if rows else 0
    values = (similarities - similarities.min()) / spread if spread else np.ones(len(rows))
    return Scores.combine([(keys, values)]), {number: document_id for number, document_id, _, _ in rows}


def unembedded(tx: Transaction, corpus: Corpus, scores: Scores) -> Scores:
    """Those of these passages that still wait for their vectors."""
    numbers, positions = np.divmod(scores.keys, MAX_PASSAGES)
    waiting = np.zeros(numbers.shape, bool)
    for number, embedded in tx.rows(
        "select number, embedded from search_documents where kind = %s and number = any(%s) and embedded < passages",
        [corpus.kind.value, np.unique(numbers).tolist()],
    ):
        waiting |= (numbers == number) & (positions >= embedded)
    return Scores(scores.keys[waiting], scores.values[waiting])


def _compare(tx: Transaction, corpus: Corpus, meaning: Meaning, candidates: str) -> list[tuple[Any, ...]]:
    # The model may have just changed. Checked outside the candidates, or the planner expects too few for HNSW.
    return tx.rows(
        f"""select number, id, position, 1 - (embedding <=> (select %(_vector)s::vector)) as similarity
            from ({candidates.format(filter=corpus.filter.sql)}) candidates
            where model = %(_model)s and vector_dims(embedding) = %(_width)s
            order by similarity desc limit {NEAREST}""",
        {
            **corpus.filter.params,
            "_kind": corpus.kind.value,
            "_model": meaning.model,
            "_width": len(meaning.vector),
            "_vector": json.dumps(meaning.vector),
        },
    )
