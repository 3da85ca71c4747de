"""Keyed hashes of the identifiers that go into and come out of a call. They show a value passing between two calls
without keeping it."""

import hashlib
import json
import re
from collections import deque
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, TypedDict

from afterwit.graph.names import identifier_words

MAX_TAKEN = 20
MAX_RETURNED = 200
MAX_VALUES_READ = 5000
MAX_TEXT_CHARACTERS = 256 * 1024
MAX_ARGUMENT_NAME = 128

SHORT = "~"
"""Starts the hash of a value so short that two different things may well share it, such as 1."""

KEY_WORDS = frozenset({"id", "ids", "uuid", "guid", "key", "slug", "sid", "arn", "sku", "ref", "number", "code"})

_IDENTIFIER = re.compile(r"[\w#@.:/+=|-]{1,128}")
_DATE_OR_AMOUNT = re.compile(r"\d{4}-\d\d-\d\d.*|[\d.:/+-]*")
_IN_PROSE = re.compile(r"[\w#][\w@.-]*\w")


class Identifiers(TypedDict):
    taken: dict[str, list[str]]
    """By top-level argument. A nested key, or any key of a result, could itself be data, so none is kept."""
    returned: list[str]


def hashes(hash_key: bytes, arguments: Mapping[str, Any], result: Mapping[str, Any] | None) -> Identifiers | None:
    """What to log of a learnable call that succeeded. `result` is the MCP result, as JSON."""
    taken = [
        (name, value)
        for name, given in arguments.items()
        if not name.startswith("_") and len(name) <= MAX_ARGUMENT_NAME and _IDENTIFIER.fullmatch(name)
        for value in _identifiers(name, given)
    ][:MAX_TAKEN]
    echoed = {value for _, value in taken}
    returned = [value for value in dict.fromkeys(_returned(result or {})) if value not in echoed][:MAX_RETURNED]
    if not taken and not returned:
        return None
    by_argument: dict[str, list[str]] = {}
    for name, value in taken:
        by_argument.setdefault(name, []).append(_hash(hash_key, value))
    return {"taken": by_argument, "returned": [_hash(hash_key, value) for value in returned]}


def _hash(key: bytes, value: str) -> str:
    digest = hashlib.blake2b(value.encode(), key=key, digest_size=8, person=b"identifier").hexdigest()
    return SHORT + digest if len(value) < 4 else digest


def _returned(result: Mapping[str, Any]) -> Iterator[str]:
    if structured := result.get("structuredContent"):
        yield from _identifiers("", structured)
        return
    blocks = result.get("content")
    texts = [block.get("text") for block in blocks if isinstance(block, dict)] if isinstance(blocks, list) else []
    yield from _identifiers("", texts)


def _identifiers(name: str, root: Any) -> Iterator[str]:
    """Breadth first, so that a long list's own ids come before those of what is nested in its first item."""
    queue = deque([(name, root)])
    text_left = MAX_TEXT_CHARACTERS
    for _ in range(MAX_VALUES_READ):
        if not queue:
            return
        key, value = queue.popleft()
        if isinstance(value, dict):
            queue.extend(value.items())
        elif isinstance(value, list):
            queue.extend((key, item) for item in value[:MAX_RETURNED])
        elif isinstance(value, str | int) and _is_identifier(key, value):
            yield str(value)
        elif isinstance(value, str) and key in ("", "result") and not name and text_left > 0:
            queue.append(("content", _opened(value[:text_left])))
            text_left -= len(value)


def _opened(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return [word for word in _IN_PROSE.findall(text) if not word.isalpha()]


def _is_identifier(key: str, value: str | int) -> bool:
    if isinstance(value, bool) or not _IDENTIFIER.fullmatch(text := str(value)):
        return False
    if _is_key_name(key[-MAX_ARGUMENT_NAME:]):
        return True
    if text.isdigit():
        return len(text) >= 5 and isinstance(value, str)
    return len(text) >= 4 and ("@" in text or any(map(str.isdigit, text))) and not _DATE_OR_AMOUNT.fullmatch(text)


@lru_cache(maxsize=1024)
def _is_key_name(key: str) -> bool:
    return not KEY_WORDS.isdisjoint(identifier_words(key)[-1:])
