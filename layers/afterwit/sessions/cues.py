"""What a query says about the message that it wants, beyond its words: who said it, and when."""

import re
from datetime import UTC, date, datetime, timedelta

from afterwit.search.queries import Query
from afterwit.sessions import periods
from afterwit.text.terms import terms

SPEAKER_BOOST = 0.5
FIRST_SPEAKER_BOOST = 0.2
"""In "what did Ada tell Grace", both are named and Ada spoke."""
TIME_BOOST = 0.4
"""For a message that places something in time, when the query asks when."""
TOLD_WITHIN = timedelta(days=7)
"""People speak of a day for some days after it."""
TOLD_NEAR_SHARE = 0.7
_TIME_ZONES = timedelta(days=1)

_ASKS_WHEN = re.compile(r"\W*(?:when|since when|how long|(?:[io]n )?wh(?:at|ich) (?:year|month|day|date))\b", re.I)
_PLACES_IN_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|last|next|recently|since|weekend|(?:week|month|year)s?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:19|20)\d\d)\b",
    re.I,
)


class Cues:
    def __init__(self, query: Query) -> None:
        self._terms = query.terms
        self._asks_when = bool(_ASKS_WHEN.match(query.text))
        self._periods = periods.named_in(query.text, datetime.now(UTC).date())

    @property
    def spans(self) -> list[tuple[date, date]]:
        """The first and last days on which what the query names may have been spoken of."""
        return [(first - _TIME_ZONES, last + TOLD_WITHIN) for first, last in self._periods]

    def timeliness(self, said_at: datetime) -> float:
        """1 on a day that the query names, less just around it, and otherwise 0."""
        day = said_at.astimezone(UTC).date()
        if any(first <= day <= last for first, last in self._periods):
            return 1
        return TOLD_NEAR_SHARE * any(first <= day <= last for first, last in self.spans)

    def speaker_factors(self, speakers: set[str]) -> dict[str, float]:
        """For each of these whom the query names, by any part of their name."""
        places = {
            speaker: min(named)
            for speaker in speakers
            if (named := [self._terms.index(term) for term in terms(speaker) if term in self._terms])
        }
        first = min(places.values(), default=0)
        return {speaker: 1 + SPEAKER_BOOST + FIRST_SPEAKER_BOOST * (at == first) for speaker, at in places.items()}

    def time_factor(self, text: str) -> float:
        return 1 + TIME_BOOST * bool(self._asks_when and _PLACES_IN_TIME.search(text))
