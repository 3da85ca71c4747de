"""Reads a JSON or JSON Lines file as numbered records."""

import json
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, TextIO

from afterwit.text.cleaning import clean_json
from afterwit.transcripts.model import Problem

MAX_DOCUMENT_BYTES = 1 << 30  # one JSON document is parsed whole; JSON Lines are streamed and have no limit
_LINES_TO_TELL = 5


def read_records(path: Path, problems: list[Problem]) -> Iterator[tuple[int | None, Any]]:
    """Yield each line's value with its number, or each item of a document with None."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            by_line = _is_json_lines(file)
            file.seek(0)
            yield from _lines(path, file, problems) if by_line else _document(path, file, problems)
    except UnicodeDecodeError:
        problems.append(Problem(path, None, "is not UTF-8 text; save it as UTF-8"))
    except OSError as error:
        problems.append(Problem(path, None, error.strerror or "cannot be read"))


def _is_json_lines(file: TextIO) -> bool:
    head = list(islice((line.strip() for line in file if line.strip()), _LINES_TO_TELL))
    if not head:
        return True
    opens_a_document = head[0] == "{" or head[0].startswith("[")
    is_object = [line.startswith("{") and line.endswith("}") for line in head]
    # No document has two objects in a row without a comma, so they outweigh a first line such as `[INFO] Started`.
    return any(map(all, pairwise(is_object))) if opens_a_document else any(is_object)


def _lines(path: Path, file: TextIO, problems: list[Problem]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(file, start=1):
        if not line.strip():
            continue
        try:
            value = json.loads(line)
            if "\\u" in line:  # only an escape can spell NUL or a lone surrogate
                value = clean_json(value)
        except (ValueError, RecursionError) as error:
            if line.endswith("\n"):  # otherwise a running agent is still writing it
                problems.append(Problem(path, number, _explain(error)))
        else:
            yield number, value


def _document(path: Path, file: TextIO, problems: list[Problem]) -> Iterator[tuple[None, Any]]:
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        problems.append(Problem(path, None, f"is over {MAX_DOCUMENT_BYTES >> 20} MiB; split it, or use JSON Lines"))
        return
    text = file.read()
    try:
        value = json.loads(text)
        del text  # It may be a gigabyte.
        for item in value if isinstance(value, list) else [value]:
            yield None, clean_json(item)
    except (ValueError, RecursionError) as error:
        problems.append(Problem(path, getattr(error, "lineno", None), _explain(error)))


def _explain(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "is nested too deeply"
    return f"is not valid JSON ({getattr(error, 'msg', error)})"
