"""Finds transcript files, tells their format from their content, and reads them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from afterwit.transcripts.chatgpt import ChatGPT
from afterwit.transcripts.claude_code import ClaudeCode
from afterwit.transcripts.codex import Codex
from afterwit.transcripts.model import Problem, Transcript
from afterwit.transcripts.openai_chat import OpenAIChat
from afterwit.transcripts.opentelemetry import OpenTelemetry
from afterwit.transcripts.records import read_records

_Reader = ClaudeCode | Codex | ChatGPT | OpenTelemetry | OpenAIChat
_READERS: tuple[type[_Reader], ...] = (Codex, ClaudeCode, ChatGPT, OpenTelemetry, OpenAIChat)
_SUFFIXES = (".json", ".jsonl", ".ndjson")
_RECORDS_TO_TELL = 100
_UNKNOWN = "is not a transcript from Claude Code, Codex, OpenAI chat, a ChatGPT export or OpenTelemetry"


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Each file named, and the JSON files under each folder, once. A session comes before its sub-agents' logs."""
    found: dict[Path, Path] = {}
    for path in paths:
        inside = (file for file in path.rglob("*") if file.suffix.lower() in _SUFFIXES and file.is_file())
        for file in sorted(inside, key=lambda file: (len(file.parts), file)) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def is_transcript(path: Path) -> bool:
    """False for a call log, and for anything else that no reader knows."""
    return _reader_for(path, []) is not None


def read_transcript(path: Path) -> Transcript:
    """Read what can be read. A bad record becomes a problem with its line, and never stops the rest."""
    transcript = Transcript(path)
    reader = _reader_for(path, transcript.problems)
    if reader is None:
        transcript.problems = transcript.problems[:1] or [Problem(path, None, _UNKNOWN)]
        return transcript
    transcript.format, transcript.problems = reader.format, []
    for line, record in read_records(path, transcript.problems):
        with _reporting(transcript, line):
            transcript.skipped += not reader.read(record)
    with _reporting(transcript, None):
        transcript.sessions = [session for session in reader.sessions() if session.messages]
    return transcript


def _reader_for(path: Path, problems: list[Problem]) -> _Reader | None:
    records = (record for _, record in islice(read_records(path, problems), _RECORDS_TO_TELL))
    return next((reader(path) for record in records for reader in _READERS if _recognised(reader, record)), None)


def _recognised(reader: type[_Reader], record: Any) -> bool:
    return isinstance(record, dict) and reader.recognises(record)


@contextmanager
def _reporting(transcript: Transcript, line: int | None) -> Iterator[None]:
    """Readers trust each format's shape, so a record of another shape surfaces here."""
    try:
        yield
    except KeyError as error:
        transcript.problems.append(Problem(transcript.path, line, f"a record has no {error}"))
    except (AttributeError, TypeError, ValueError):
        transcript.problems.append(
            Problem(transcript.path, line, f"a record does not fit the {transcript.format} format")
        )
