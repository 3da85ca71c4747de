"""Finds where a conversation changes its subject, from the words that neighbouring exchanges share."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from afterwit.knowledge import prose
from afterwit.knowledge.segmenting.drafts import Turn, sentences_of
from afterwit.knowledge.segmenting.vocabulary import subject_terms

MAX_SEGMENT_CHARACTERS = 6000
MAX_SEGMENT_TURNS = 60
_LONG_PAUSE = timedelta(hours=4)
_SHARED_TO_STAY = 0.15
_SHARED_TO_STAY_AFTER_A_SIGNAL = 0.4
_SHARED_BY_CHANCE = 0.5
_TERMS_OF_A_SUBJECT = 4

_SIGNAL = re.compile(
    r"\b(?:separate(?:ly| question| topic)|unrelated|moving on|by the way|switching (?:topics?|gears)|something else"
    r"|(?:different|another|new|next|other|second|last) (?:topic|question|subject|thing|matter|task))\b"
    r"|(?:^|[.!] )(?:now|next)\b",
    re.IGNORECASE,
)
_FOLLOW_UP = re.compile(
    r"(?:yes|yeah|no|sure|but|and|so|then|why|agreed|good|great|ok|okay|thanks|what about|that|it|neither)\b",
    re.IGNORECASE,
)
_OPENING_CHARACTERS = 100


def cut(turns: Sequence[Turn]) -> list[list[Turn]]:
    """Every turn lands in exactly one segment, in order."""
    segments: list[list[Turn]] = []
    for exchange in _exchanges(turns):
        if segments and _fits(segments[-1] + exchange) and not _changes_subject(segments[-1], exchange):
            segments[-1] += exchange
        else:
            segments.append(exchange)
    return segments


def _exchanges(turns: Sequence[Turn]) -> Iterator[list[Turn]]:
    """A prompt with all that answers it, in several pieces if that is too long for one unit."""
    exchange: list[Turn] = []
    for turn in turns:
        answered = any(not earlier.is_prompt for earlier in exchange)
        opens = turn.is_prompt and (answered or len(exchange) > 1)
        if exchange and (opens or ((answered or turn.is_prompt) and not _fits([*exchange, turn]))):
            yield exchange
            exchange = []
        exchange.append(turn)
    if exchange:
        yield exchange


def _fits(turns: list[Turn]) -> bool:
    return len(turns) <= MAX_SEGMENT_TURNS and sum(len(turn.text) for turn in turns) <= MAX_SEGMENT_CHARACTERS


def _changes_subject(segment: list[Turn], exchange: list[Turn]) -> bool:
    last, first = segment[-1], exchange[0]
    before, after = _subject(segment), _subject(exchange)
    if min(len(before), len(after)) < _TERMS_OF_A_SUBJECT:
        return False
    shared = max(0, len(before & after) - _SHARED_BY_CHANCE) / min(len(before), len(after))
    paused = last.at and first.at and first.at - last.at > _LONG_PAUSE
    if paused or _SIGNAL.search(first.text[:_OPENING_CHARACTERS]):
        return shared < _SHARED_TO_STAY_AFTER_A_SIGNAL
    asked = set(subject_terms(first.text))
    answers = any(map(prose.is_question, last.sentences[-2:])) and not prose.is_question(first.text)
    refers_back = len(asked & before) >= len(asked) / 3
    follows_up = bool(_FOLLOW_UP.match(first.text)) and shared > 0
    return not (answers or refers_back or follows_up) and shared < _SHARED_TO_STAY


def _subject(turns: list[Turn]) -> set[str]:
    return set(subject_terms(" ".join(sentences_of(turns))))
