"""What a segmenter is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from afterwit.graph.entities import Name
from afterwit.knowledge import prose
from afterwit.knowledge.segmenting.vocabulary import subject_terms

MAX_ENTITIES = 8


class Step(NamedTuple):
    """A tool call, as far as segmenting needs it."""

    tool: str
    arguments: dict[str, Any]
    error: str | None


@dataclass(frozen=True)
class Turn:
    position: int
    role: str
    text: str
    speaker: str | None = None
    at: datetime | None = None
    steps: list[Step] = field(default_factory=list)
    recalled: str = ""  # what it quotes from Afterwit's own replies, which `text` leaves out

    @cached_property
    def sentences(self) -> list[str]:
        return prose.sentences(self.text)

    @cached_property
    def subject(self) -> set[str]:
        return set(subject_terms(" ".join(self.sentences)))

    @property
    def is_prompt(self) -> bool:
        return self.role == "user" and bool(self.text)


@dataclass(frozen=True)
class Draft:
    turns: Sequence[Turn]
    topic: str
    category: str
    relevance: float
    entities: list[Name]
    text: str


def sentences_of(turns: Sequence[Turn]) -> list[str]:
    return [sentence for turn in turns for sentence in turn.sentences]


def steps_of(turns: Sequence[Turn]) -> list[Step]:
    return [step for turn in turns for step in turn.steps]
