"""Reads calls from call logs and transcripts. What cannot be read becomes a problem, and never stops the rest."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from afterwit.calls.logged import LoggedCall
from afterwit.errors import Invalid
from afterwit.lessons.schemas import Schema
from afterwit.transcripts.model import Problem
from afterwit.transcripts.reading import is_transcript, read_transcript
from afterwit.transcripts.records import read_records

_RECORDS_TO_TELL = 100
_NOT_A_LOG = "is neither a transcript nor a call log (JSON Lines with session, member, tool, arguments and ok)"


class Reader:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._seen: set[int] = set()

    def read(self, path: Path) -> Iterator[tuple[int | None, LoggedCall]]:
        """Each call in a file, with its line number if it has one."""
        unreadable: list[Problem] = []
        head = [record for _, record in islice(read_records(path, unreadable), _RECORDS_TO_TELL)]
        if any(isinstance(record, dict) and record.keys() >= {"tool", "ok"} for record in head):
            return self._from_log(path)
        if is_transcript(path):
            return self._from_transcript(path)
        self.problems += [Problem(path, None, _NOT_A_LOG)] if head else unreadable[:1]
        return iter(())

    def _from_log(self, path: Path) -> Iterator[tuple[int | None, LoggedCall]]:
        for line, record in read_records(path, self.problems):
            if call := self._checked(path, line, record):
                yield line, call

    def _from_transcript(self, path: Path) -> Iterator[tuple[None, LoggedCall]]:
        transcript = read_transcript(path)
        self.problems += transcript.problems
        for session in transcript.sessions:
            for used in session.tool_calls:
                # A resumed session repeats its history in a new file, which must not vote twice.
                identity = hash((used.name, used.at, json.dumps(used.arguments)))
                if used.ok is None or (used.at and identity in self._seen):
                    continue
                self._seen.add(identity)
                record = {"session": session.id, "tool": used.name, **vars(used)}
                if call := self._checked(path, None, record):
                    yield None, call

    def _checked(self, path: Path, line: int | None, record: Any) -> LoggedCall | None:
        try:
            return LoggedCall.model_validate(record)
        except ValidationError as error:
            first = error.errors()[0]
            reason = first["msg"].removeprefix("Value error, ")
            self.problems.append(
                Problem(path, line, f"`{first['loc'][0]}`: {reason}" if first["loc"] else "is no call")
            )
            return None


def read_schemas(path: Path) -> dict[str, Schema]:
    try:
        schemas = json.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise Invalid(f"{path} is not JSON in UTF-8: {error}") from None
    if not isinstance(schemas, dict) or not all(isinstance(schema, dict) for schema in schemas.values()):
        raise Invalid(f"{path} must be a JSON object from tool names to input schemas.")
    return schemas
