"""Codex rollout files."""

import re
from pathlib import Path

from afterwit.transcripts.fields import arguments_of, project_of, text_of, time_of
from afterwit.transcripts.model import Record, Session, ToolCall
from afterwit.transcripts.recorder import Recorder

_INJECTED = re.compile(
    r"\s*(?:<(?:environment_context|\w*[ _]?instructions|user_shell_command|turn_aborted|subagent_notification|skill)>"
    r"|# AGENTS\.md instructions)",
    re.IGNORECASE,
)
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")


class Codex:
    format = "codex"

    def __init__(self, path: Path) -> None:
        self._recorder = Recorder(Session(path.stem, self.format))
        self._named = False

    @staticmethod
    def recognises(record: Record) -> bool:
        return record.get("type") in ("session_meta", "response_item") and "payload" in record

    def read(self, record: Record) -> bool:
        if record.get("type") == "response_item":
            return self._read_item(record["payload"], record)
        if record.get("type") != "session_meta" or self._named:  # a fork repeats its parent's header after its own
            return False
        session, self._named = self._recorder.session, True
        session.id = str(record["payload"].get("id") or session.id)
        session.project = project_of(record["payload"].get("cwd"))
        return True

    def sessions(self) -> list[Session]:
        return [self._recorder.session]

    def _read_item(self, item: Record, record: Record) -> bool:
        kind, at = item.get("type"), time_of(record.get("timestamp"))
        if kind == "message" and item.get("role") in ("user", "assistant"):
            blocks = item["content"] if isinstance(item["content"], list) else [item["content"]]
            spoken = [text for block in blocks if not _INJECTED.match(text := text_of(block))]
            return self._recorder.say(item["role"], text_of(spoken), at)
        if kind in _CALLS:
            arguments = arguments_of(item.get("arguments") or item.get("input") or item.get("action"))
            call = ToolCall(str(item.get("name") or "shell"), arguments, at)
            return self._recorder.say("assistant", "", at, [(item.get("call_id"), call)])
        return kind in _OUTPUTS and self._recorder.settle(item.get("call_id"), item.get("output"))
