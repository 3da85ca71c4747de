"""Claude Code's project logs and its `stream-json` output."""

import re
from pathlib import Path

from afterwit.transcripts.fields import arguments_of, project_of, text_of, time_of
from afterwit.transcripts.model import Record, Session, ToolCall
from afterwit.transcripts.recorder import Recorder

_ECHOES = ("<command-", "<local-command-", "<bash-", "<task-notification>", "[Request interrupted by user")
_COMMAND_ARGUMENTS = re.compile(r"<command-args>(.*?)(?:</command-args>|\Z)", re.DOTALL)
_REMINDER = re.compile(r"<(system-reminder|ide_opened_file|ide_selection)>.*?(?:</\1>|\Z)", re.DOTALL)
_NOT_SPOKEN = ("isMeta", "isCompactSummary", "isApiErrorMessage")


class ClaudeCode:
    format = "claude-code"

    def __init__(self, path: Path) -> None:
        self._session_id = path.stem
        self._recorders: dict[str, Recorder] = {}

    @staticmethod
    def recognises(record: Record) -> bool:
        if record.get("type") in ("user", "assistant") and isinstance(record.get("message"), dict):
            return True
        return "type" in record and any(key in record for key in ("sessionId", "leafUuid", "snapshot"))

    def read(self, record: Record) -> bool:
        self._session_id = str(record.get("sessionId") or record.get("session_id") or self._session_id)
        if self._session_id not in self._recorders:
            self._recorders[self._session_id] = Recorder(Session(self._session_id, self.format))
        recorder = self._recorders[self._session_id]
        recorder.session.project = recorder.session.project or project_of(record.get("cwd"))
        return record.get("type") in ("user", "assistant") and _read_turn(recorder, record)

    def sessions(self) -> list[Session]:
        return [recorder.session for recorder in self._recorders.values()]


def _read_turn(recorder: Recorder, record: Record) -> bool:
    content, at = record["message"]["content"], time_of(record.get("timestamp"))
    blocks = content if isinstance(content, list) else [content]
    settled = [
        recorder.settle(block.get("tool_use_id"), block.get("content"), bool(block.get("is_error")))
        for block in blocks
        if isinstance(block, dict) and block.get("type") == "tool_result"
    ]
    if any(record.get(flag) for flag in _NOT_SPOKEN):
        return any(settled)
    calls = [
        (block.get("id"), ToolCall(str(block["name"]), arguments_of(block.get("input")), at))
        for block in blocks
        if isinstance(block, dict) and block.get("type") == "tool_use"
    ]
    text = "\n".join(filter(None, (_spoken(text_of(block)) for block in blocks)))
    return recorder.say(record["type"], text, at, calls, record.get("uuid")) or any(settled)


def _spoken(text: str) -> str:
    """Drop what the program wrote. Of a slash command, only what the person typed after it is theirs."""
    text = _REMINDER.sub("", text).strip()
    if not text.startswith(_ECHOES):
        return text
    typed = _COMMAND_ARGUMENTS.search(text)
    return typed[1] if typed and len(typed[1].split()) > 1 else ""
