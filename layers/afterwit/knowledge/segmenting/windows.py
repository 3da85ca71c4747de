"""Reads a session a bounded piece at a time, so that one of any length is covered."""

from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.knowledge import prose
from afterwit.knowledge.segmenting.drafts import Step, Turn
from afterwit.knowledge.segmenting.excerpts import describe_steps
from afterwit.sessions import messages, tool_calls
from afterwit.sessions.messages import Message
from afterwit.text.fencing import without_fenced
from afterwit.transcripts.fields import arguments_of

MAX_WINDOW_TURNS = 120
MAX_WINDOW_CHARACTERS = 24_000
MAX_TURN_CHARACTERS = 12_000
_NOT_CONVERSATION = ("system", "developer", "tool", "function")


def read_window(tx: Transaction, session_id: UUID, start: int, most: int = MAX_WINDOW_TURNS) -> list[Turn]:
    window: list[Turn] = []
    size = 0
    for message in messages.read(tx, session_id, start, most):
        turn = _turn(message)
        size += len(turn.text) + sum(map(len, describe_steps(turn.steps)))
        if size > MAX_WINDOW_CHARACTERS and window:
            break
        window.append(turn)
    return window


def _turn(message: Message) -> Turn:
    own = without_fenced(message.content)
    own_lines = set(own.splitlines())
    recalled = "\n".join(line for line in message.content.splitlines() if line not in own_lines)
    return Turn(
        position=message.position,
        role=message.role,
        text="" if message.role in _NOT_CONVERSATION else _abridged(own.strip()),
        speaker=message.speaker,
        at=message.said_at,
        steps=[_step(call) for call in message.tool_calls],
        recalled=recalled[:MAX_TURN_CHARACTERS],
    )


def _step(call: tool_calls.ToolCall) -> Step:
    error = str(call.get("error") or "no reason given") if tool_calls.has_failed(call) else None
    return Step(tool_calls.name_of(call) or "tool", arguments_of(call.get("arguments") or call.get("input")), error)


def _abridged(text: str) -> str:
    """A very long turn keeps its start, its end, and the decisions and fixes between them."""
    if len(text) <= MAX_TURN_CHARACTERS:
        return text
    quarter = MAX_TURN_CHARACTERS // 4
    head, middle, tail = text[: 2 * quarter], text[2 * quarter : -quarter], text[-quarter:]
    head += "\n```" * (head.count("```") % 2)
    tail = "```\n" * (tail.count("```") % 2) + tail
    telling = " ".join(filter(prose.settles, prose.sentences(middle)))
    return "\n\n[…]\n\n".join(filter(None, [head, prose.shorten(telling, quarter), tail]))
