"""The decisions and fixes of a segment. Small talk uses the same phrases, and concludes nothing worth a document."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from afterwit.knowledge import prose
from afterwit.knowledge.segmenting.drafts import Turn, sentences_of, steps_of

_WORK = re.compile(
    r"`|\w_\w|\b(?:[a-z]+[A-Z]|[A-Z][a-z]+[A-Z]|[A-Z][A-Za-z]*\d|(?!TV|OMG|LOL|BTW)[A-Z]{3}|(?i:"
    r"(?:api|app|backend|branch|bug|cache|client|cluster|code|commit|contract|customer|database|endpoint|frontend|index"
    r"|invoice|latency|migration|query|queue|release|schema|server|service|sprint|test|timeout|vendor|version)(?:e?s)?\b"
    r"|config|deploy))"
)
_PRIVATE_LIFE = re.compile(
    r"\b(?:birthday|breakfast|brother|cat|coffee|dad|daughter|dinner|dog|family|friend|gym|hike|holiday|husband|kid"
    r"|lunch|mom|movie|mum|parent|party|pet|pizza|puppy|restaurant|shopping|sister|son|vacation|weather|wedding"
    r"|weekend|wife)s?\b",
    re.IGNORECASE,
)
_ONE_PERSON = re.compile(r"\b(?:i|my|he|she)\b", re.IGNORECASE)
_A_GROUP = re.compile(r"\b(?:we|our|team|let['’]?s)\b", re.IGNORECASE)


class Conclusions(NamedTuple):
    decisions: list[str]
    fixes: list[str]


def find_conclusions(turns: Sequence[Turn]) -> Conclusions:
    """With no sign of work, one person's own choice does not count, and nothing does in talk of private life."""
    text = "\n".join(turn.text for turn in turns)
    is_work = bool(steps_of(turns) or _WORK.search(text))
    if not is_work and _PRIVATE_LIFE.search(text):
        return Conclusions([], [])
    sentences = sentences_of(turns)
    decisions = [each for each in filter(prose.is_decision, sentences) if is_work or not _is_own_choice(each)]
    return Conclusions(decisions, list(filter(prose.is_fix, sentences)))


def _is_own_choice(sentence: str) -> bool:
    return bool(_ONE_PERSON.search(sentence)) and not _A_GROUP.search(sentence)
