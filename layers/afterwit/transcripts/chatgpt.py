"""A ChatGPT data export. Each conversation is a tree of edits, of which only the current branch is read."""

from pathlib import Path

from afterwit.transcripts.fields import arguments_of, text_of, time_of
from afterwit.transcripts.model import Record, Session, ToolCall
from afterwit.transcripts.recorder import Recorder, digest


class ChatGPT:
    format = "chatgpt"

    def __init__(self, path: Path) -> None:
        self._sessions: list[Session] = []

    @staticmethod
    def recognises(record: Record) -> bool:
        return isinstance(record.get("mapping"), dict)

    def read(self, record: Record) -> bool:
        name = record.get("conversation_id") or record.get("id") or digest(record.get("create_time"), record["title"])
        recorder = Recorder(Session(str(name), self.format))
        for message in _current_branch(record):
            _read_message(recorder, message)
        self._sessions.append(recorder.session)
        return True

    def sessions(self) -> list[Session]:
        return self._sessions


def _current_branch(conversation: Record) -> list[Record]:
    unvisited, branch = dict(conversation["mapping"]), []
    node = unvisited.pop(conversation["current_node"], None)
    while node:
        branch.append(node.get("message"))
        node = unvisited.pop(node.get("parent"), None)
    return [message for message in reversed(branch) if message]


def _read_message(recorder: Recorder, message: Record) -> None:
    author, content, at = message["author"], message.get("content") or {}, time_of(message.get("create_time"))
    text = text_of(content.get("parts") or content.get("text"))
    recipient = message.get("recipient") or "all"
    if author["role"] == "tool":
        recorder.settle(author.get("name"), text, content.get("content_type") == "system_error")
    elif author["role"] == "assistant" and recipient != "all":
        call = ToolCall(str(recipient), arguments_of(text), at)
        recorder.say("assistant", "", at, [(recipient, call)], message.get("id"))
    elif author["role"] in ("user", "assistant") and not _is_hidden(message):
        recorder.say(author["role"], text, at, message_id=message.get("id"))


def _is_hidden(message: Record) -> bool:
    return bool((message.get("metadata") or {}).get("is_visually_hidden_from_conversation"))
