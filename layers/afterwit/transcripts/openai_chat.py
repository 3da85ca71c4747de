"""OpenAI chat messages: a list of them, one a line, or objects that each hold a list under `messages`."""

from datetime import datetime
from pathlib import Path
from typing import Any

from afterwit.transcripts.fields import arguments_of, text_of, time_of
from afterwit.transcripts.model import Record, Session, ToolCall
from afterwit.transcripts.recorder import Recorder, digest


class OpenAIChat:
    format = "openai"

    def __init__(self, path: Path) -> None:
        self._name = path.stem
        self._loose = Recorder(Session("", self.format))
        self._conversations: list[Session] = []

    @staticmethod
    def recognises(record: Record) -> bool:
        is_message = "role" in record and ("content" in record or "tool_calls" in record)
        return is_message or isinstance(record.get("messages"), list)

    def read(self, record: Record) -> bool:
        if "messages" not in record:
            return read_message(self._loose, record)
        recorder = Recorder(Session(str(record.get("id") or ""), self.format))
        self._conversations.append(recorder.session)
        for message in record["messages"]:
            read_message(recorder, message)
        return True

    def sessions(self) -> list[Session]:
        """The format has no ids. The file's name and opening turn make one that survives growing and moving."""
        sessions = [self._loose.session, *self._conversations]
        for number, session in enumerate(sessions):
            if session.messages and not session.id:
                session.id = f"{self._name[:100]}-{digest(number, session.messages[0].id)[:8]}"
        return sessions


def read_message(recorder: Recorder, message: Record, at: datetime | None = None) -> bool:
    role = str(message.get("role")).strip().lower()
    if role in ("tool", "function"):
        return recorder.settle(message.get("tool_call_id"), message.get("content"))
    if role not in ("user", "assistant"):
        return False
    at = time_of(message.get("timestamp")) or at
    requested = message.get("tool_calls") or filter(None, [message.get("function_call")])
    calls = [(call.get("id"), _call(call.get("function", call), at)) for call in requested]
    return recorder.say("user" if role == "user" else "assistant", text_of(message.get("content")), at, calls)


def _call(function: dict[str, Any], at: datetime | None) -> ToolCall:
    return ToolCall(function["name"].strip(), arguments_of(function.get("arguments")), at)
