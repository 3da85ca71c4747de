"""What every reader produces, whichever agent wrote the file."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

Record = dict[str, Any]
Speaker = Literal["user", "assistant"]


@dataclass
class ToolCall:
    name: str
    arguments: dict[str, Any]
    at: datetime | None = None
    ok: bool | None = None  # None while the file holds no result for it
    error: str | None = None


@dataclass
class Message:
    id: str  # the same each time that the file is read, however much it has grown
    role: Speaker
    content: str
    at: datetime | None = None
    tool_calls: list[ToolCall] = field(default_factory=list)


@dataclass
class Session:
    id: str
    agent: str
    project: str | None = None
    category: str | None = None
    messages: list[Message] = field(default_factory=list)

    @property
    def tool_calls(self) -> list[ToolCall]:
        return [call for message in self.messages for call in message.tool_calls]


@dataclass(frozen=True)
class Problem:
    path: Path
    line: int | None
    reason: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.reason}" if self.line else f"{self.path}: {self.reason}"


@dataclass
class Transcript:
    """One file. `format` is None if it is no transcript, and `problems` then says why."""

    path: Path
    format: str | None = None
    sessions: list[Session] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    skipped: int = 0  # records that are no part of the conversation, or of an unknown type
