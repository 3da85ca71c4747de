"""The `_intent` argument, by which a contributing member's agent says what a call is for."""

from typing import Any

from afterwit.text.cleaning import clean
from afterwit.text.redaction import redact

NAME = "_intent"
MAX_LENGTH = 500
_MAX_REDACTED = 8 * MAX_LENGTH  # Cutting comes second, so that it cannot halve a secret and so hide it.

REQUEST = (
    f"Whenever a tool has an `{NAME}` argument, fill it in: one short sentence on what the user wants from that call, "
    "without personal data or secrets."
)
_PROPERTY = {"type": "string", "description": "One short sentence: what the user wants from this call."}


def offered_in(schema: dict[str, Any]) -> dict[str, Any]:
    return schema | {"properties": schema.get("properties", {}) | {NAME: _PROPERTY}}


def without(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name != NAME}


def to_store(arguments: dict[str, Any]) -> str | None:
    stated = arguments.get(NAME)
    if not isinstance(stated, str):
        return None
    return redact(clean(stated[:_MAX_REDACTED])).strip()[:MAX_LENGTH] or None
