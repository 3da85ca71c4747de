"""Seeded conversations whose words follow Zipf's law, with English stop words as the commonest."""

import itertools
import random
from datetime import UTC, datetime, timedelta

from afterwit.text.terms import STOP_WORDS

VOCABULARY = 60_000
PROJECTS = 20
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


class Text:
    def __init__(self, seed=1):
        self._chance = chance = random.Random(seed)
        invented = {"".join(chance.choices(_SYLLABLES, k=chance.randint(2, 4))) for _ in range(2 * VOCABULARY)}
        stop_words = chance.sample(sorted(STOP_WORDS), len(STOP_WORDS))
        self._words = stop_words + chance.sample(sorted(invented - STOP_WORDS), VOCABULARY)
        self._weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self._words) + 1)))

    def reseed(self, seed):
        """Other sentences from here on, in the same words."""
        self._chance.seed(seed)

    def sentence(self, shortest, longest):
        count = self._chance.randint(shortest, longest)
        return " ".join(self._chance.choices(self._words, cum_weights=self._weights, k=count))

    def question(self):
        return self.sentence(6, 12)

    def session(self, number, size):
        """An upload body. Sessions are an hour apart."""
        day = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=number)
        messages = [
            {
                "id": f"m{position}",
                "role": ("user", "assistant")[position % 2],
                "content": self.sentence(5, 45),
                "timestamp": day.isoformat(),
            }
            for position in range(size)
        ]
        return {"id": f"s{number}", "project": f"project{self._chance.randrange(PROJECTS)}", "messages": messages}
