"""The messages of a session, in order. They are only ever added to."""

from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import BaseModel

from afterwit.db.transaction import Transaction

TEXT = "concat_ws(E'\\n', nullif(content, ''), tool_summary)"
"""SQL for a message as recall shows it."""


class Message(BaseModel):
    position: int
    client_id: str
    role: str
    speaker: str | None
    content: str
    tool_calls: list[dict[str, Any]]
    tool_summary: str | None
    """The tool calls as a few lines of text."""
    said_at: datetime | None


def read(tx: Transaction, session_id: UUID, start: int, limit: int) -> list[Message]:
    return tx.all(
        Message,
        "select * from messages where session_id = %s and position >= %s order by position limit %s",
        [session_id, start, limit],
    )


def text_of(tx: Transaction, session_id: UUID, position: int) -> str:
    return (
        tx.value(f"select {TEXT} from messages where session_id = %s and position = %s", [session_id, position]) or ""
    )
