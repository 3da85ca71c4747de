"""A first look at a request, to know what to load for it. The SDK validates it later."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from afterwit.errors import Invalid, TooLarge
from afterwit.text.json_input import parse_json

MAX_BODY_BYTES = 4 * 1024 * 1024
JSON = "application/json"

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Message:
    body: bytes = b""
    method: Any = None
    tool: Any = None
    arguments: Any = None
    """As they were sent, whereas `body` may have lost a lone surrogate."""
    problem: str | None = None


@dataclass
class Response:
    status: int
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""


def read(body: bytes) -> Message:
    if len(body) > MAX_BODY_BYTES:
        raise TooLarge(f"An MCP message may have at most {MAX_BODY_BYTES:,} bytes.")
    try:
        parsed = parse_json(body)
    except Invalid as error:
        return Message(problem=str(error))
    body = well_formed_json(parsed)
    match parsed:
        case {"method": "tools/call", "params": dict(params)}:
            return Message(body, "tools/call", params.get("name"), params.get("arguments"))
        case {"method": method}:
            return Message(body, method)
    return Message(body)


def well_formed_json(value: Any) -> bytes:
    """A lone surrogate becomes U+FFFD, since the SDKs and the model providers refuse a whole message for one."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text).encode()
