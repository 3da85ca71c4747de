"""Tells from a tool's result whether the call failed. Most formats have no flag for it."""

import re
from typing import Any

from afterwit.transcripts.fields import parsed, text_of

MAX_ERROR_CHARACTERS = 2000

_EXIT_CODE = re.compile(r"^(?:Exit code:?|Process exited with code) (-?\d{1,9})", re.MULTILINE)
_ERROR_OPENING = re.compile(
    r"\s*(?:<tool_use_error>|Traceback \(most recent|(?:\w{0,40}(?:error|exception)|fatal|failed)\s?:"
    r"|error (?:executing|calling)\b|MCP error\b|failed to\b|\w{1,40} verification failed\b)",
    re.IGNORECASE,
)
_HEADER_CHARACTERS = 200


def error_in(result: Any, flagged: bool = False) -> str | None:
    """The error text of a failed call, or None. `flagged` is the format's own word that it failed."""
    body = parsed(result)
    text = text_of(result) or text_of(body) or ("" if result is None else str(result))
    if flagged or _body_failed(body) or _body_failed(parsed(text)) or _text_failed(text):
        return text.strip()[:MAX_ERROR_CHARACTERS]
    return None


def _body_failed(body: Any) -> bool:
    if not isinstance(body, dict):
        return False
    metadata = body.get("metadata")
    exit_code = (metadata if isinstance(metadata, dict) else body).get("exit_code")
    return bool(exit_code or body.get("error") or body.get("isError") or body.get("success") is False)


def _text_failed(text: str) -> bool:
    if exit_code := _EXIT_CODE.search(text[:_HEADER_CHARACTERS]):
        return int(exit_code[1]) != 0
    return bool(_ERROR_OPENING.match(text))
