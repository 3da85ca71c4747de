"""Scores passages by the words that they share with a query."""

import math

import numpy as np

from afterwit.db.transaction import Transaction
from afterwit.search import postings
from afterwit.search.filters import Corpus
from afterwit.search.scores import Keys, Scores, Values

K1 = 0.9
B = 0.4
PREFIX_WEIGHT = 0.5
"""What a longer word counts for, beside the word that was asked for."""

_LENGTHS = 2 ** (np.arange(256) / postings.LENGTH_STEP)


def score_each(tx: Transaction, corpus: Corpus, terms: list[str]) -> list[Scores]:
    """What each term adds to each passage that holds it, or holds a word that it starts."""
    if not corpus.words:
        return []
    damping = K1 * (1 - B + B * _LENGTHS * corpus.passages / corpus.words)
    scores = []
    for whole, prefixed in postings.read(tx, corpus.kind, terms):
        keys, values = _unpack(whole, corpus, damping)
        near_keys, near_values = _unpack(prefixed, corpus, damping)
        exact = values * _rarity(keys.size, corpus)
        near = near_values * _rarity(keys.size + near_keys.size, corpus) * PREFIX_WEIGHT
        scores.append(Scores.combine([(keys, exact), (near_keys, near)], np.maximum))
    return scores


def _unpack(packed: bytes, corpus: Corpus, damping: Values) -> tuple[Keys, Values]:
    entries = np.frombuffer(packed, ">i8").astype(np.int64)
    if corpus.listed is not None:
        entries = entries[np.isin(entries >> 32, np.fromiter(corpus.listed, np.int64))]
    counts = (entries >> 8) & 255
    return entries >> 16, counts * (K1 + 1) / (counts + damping[entries & 255])


def _rarity(holders: int, corpus: Corpus) -> float:
    return math.log(1 + (max(corpus.passages - holders, 0) + 0.5) / (holders + 0.5))
