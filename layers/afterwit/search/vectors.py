"""Scores passages by how near their meaning is to a query's."""

import json
from uuid import UUID

import numpy as np

from afterwit.db.transaction import Transaction
from afterwit.search.filters import Corpus
from afterwit.search.postings import POSITION_BITS
from afterwit.search.queries import Meaning
from afterwit.search.scores import Scores

NEAREST = 200
MAX_EXACT_PASSAGES = 20_000
"""Up to here every vector is compared. A larger corpus takes its candidates from the HNSW index."""

_OF_KIND = "from search_vectors where kind = %(_kind)s"
_SIGNS = "binary_quantize({})::bit(512)"


def nearest(tx: Transaction, corpus: Corpus, meaning: Meaning | None) -> tuple[Scores, dict[int, UUID]]:
    """The nearest admitted passages, and their documents' ids."""
    if meaning is None or not corpus.passages:
        return Scores.combine([]), {}
    if corpus.embedded_with != meaning.space:
        tx.execute("select mark_due('embed')")
        return Scores.combine([]), {}
    # The model may have changed since. Checked outside the candidates, or the planner expects too few for HNSW.
    rows = tx.rows(
        f"""select number, id, position, 1 - (embedding <=> (select %(_vector)s::vector)) as similarity
            from ({_candidates(tx, corpus)}) candidates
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
    keys = np.array([number << POSITION_BITS | position for number, _, position, _ in rows], np.int64)
    similarities = np.nan_to_num(np.array([row[3] for row in rows], np.float64))
    # Models differ in the range that they use, so only a passage's place between the nearest and farthest counts.
    spread = np.ptp(similarities) if rows else 0
    values = (similarities - similarities.min()) / spread if spread else np.ones(len(rows))
    return Scores.combine([(keys, values)]), {number: document_id for number, document_id, _, _ in rows}


def _candidates(tx: Transaction, corpus: Corpus) -> str:
    if corpus.passages <= MAX_EXACT_PASSAGES:
        # Driven from the filter, so that a small workspace never pays for a large one's vectors.
        return f"""select found.* from ({corpus.filter.sql}) admitted,
                   lateral (select * {_OF_KIND} and id = admitted.id offset 0) found"""
    tx.execute("select scan_vectors_until_filled()")
    return f"""select * {_OF_KIND}
               and exists (select from ({corpus.filter.sql}) admitted where admitted.id = search_vectors.id offset 0)
               order by {_SIGNS.format("embedding")} <~> {_SIGNS.format("%(_vector)s::vector")} limit {2 * NEAREST}"""
