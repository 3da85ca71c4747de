"""Builds one session turn by turn, and matches each result to its call."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from afterwit.transcripts.model import Message, Session, Speaker, ToolCall
from afterwit.transcripts.outcomes import error_in


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class Recorder:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._waiting: dict[str, list[ToolCall]] = {}
        self._seen: Counter[str] = Counter()

    def say(
        self,
        role: Speaker,
        content: str,
        at: datetime | None = None,
        calls: Sequence[tuple[Any, ToolCall]] = (),
        message_id: Any = None,
    ) -> bool:
        """Add a turn and its (call id, call) pairs. False if it is empty, or was already recorded under its id."""
        content = content.strip()
        if not content and not calls:
            return False
        fingerprint = digest(message_id, role, content, [(call.name, call.arguments) for _, call in calls])
        if message_id and self._seen[fingerprint]:
            return False
        name = str(message_id) if message_id and not self._seen[str(message_id)] else fingerprint
        repeats = self._seen[name]
        self._seen.update({name, fingerprint})
        for call_id, call in calls:
            self._waiting.setdefault(str(call_id or ""), []).append(call)
        turn = Message(f"{name}-{repeats}" if repeats else name, role, content, at, [call for _, call in calls])
        self.session.messages.append(turn)
        return True

    def settle(self, call_id: Any, result: Any, flagged: bool = False) -> bool:
        """Give the waiting call with this id its outcome. False if there is none."""
        waiting = self._waiting.get(str(call_id or ""))
        if not waiting:
            return False
        call = waiting.pop(0)
        call.error = error_in(result, flagged)
        call.ok = call.error is None
        return True
