"""What happens to text before it leaves for a model."""

from collections.abc import Iterable
from typing import Any

from afterwit.text.cleaning import clean
from afterwit.text.redaction import redact

_BYTES_PER_TOKEN = 4


def redact_json(value: Any) -> Any:
    if isinstance(value, str):
        return redact(clean(value))
    if isinstance(value, list | tuple):
        return [redact_json(item) for item in value]
    if isinstance(value, dict):
        return {redact_json(key): redact_json(item) for key, item in value.items()}
    return value


def estimate_tokens(texts: Iterable[str]) -> int:
    """For checking the budget beforehand, and for endpoints that report no usage."""
    return sum(len(text.encode(errors="replace")) // _BYTES_PER_TOKEN + 1 for text in texts)
