"""OpenAPI's parameter styles: how a value is written into a path, a query, a header or a form."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from urllib.parse import quote

from afterwit.connectors.openapi.operation import Encoding

_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}
# Even where reserved characters are allowed, these would end the value or change it: & # + %
_HARMLESS_RESERVED = ":/?@!$'()*,;=[]"

Escape = Callable[[str], str]

escape: Escape = partial(quote, safe="", errors="replace")


def to_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def single(name: str, value: Any, encoding: Encoding, escape: Escape) -> str:
    """For a path or a header: the simple, label and matrix styles."""
    if encoding.style == "matrix":
        return "".join(f";{key}={text}".removesuffix("=") for key, text in pairs(name, value, encoding, escape))
    if encoding.explode and isinstance(value, dict):
        parts = [f"{key}={text}" for key, text in pairs(name, value, encoding, escape)]
    else:
        parts = _parts(value, escape)
    if encoding.style == "label":
        return "." + ("." if encoding.explode else ",").join(parts)
    return _delimiter(encoding, escape).join(parts)


def pairs(name: str, value: Any, encoding: Encoding, escape: Escape) -> Iterator[tuple[str, str]]:
    """For a query, a cookie or a form. A null is left out, since none of them can carry one."""
    if value is None:
        return
    if encoding.style == "deepObject":
        yield from _deep_pairs(name, value, escape)
    elif isinstance(value, list) and encoding.explode:
        yield from ((escape(name), escape(to_text(item))) for item in value if item is not None)
    elif isinstance(value, dict) and encoding.style is None:
        yield escape(name), escape(to_text(value))
    elif isinstance(value, dict) and encoding.explode:
        for key, item in value.items():
            yield from pairs(key, item, Encoding(), escape)
    elif parts := _parts(value, escape):
        yield escape(name), _delimiter(encoding, escape).join(parts)


def query(name: str, value: Any, encoding: Encoding) -> list[str]:
    escaper = partial(quote, safe=_HARMLESS_RESERVED, errors="replace") if encoding.allow_reserved else escape
    return [f"{key}={text}" for key, text in pairs(name, value, encoding, escaper)]


def _deep_pairs(name: str, value: Any, escape: Escape) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _deep_pairs(f"{name}[{key}]", item, escape)
    elif value is not None:
        yield escape(name), escape(to_text(value))


def _parts(value: Any, escape: Escape) -> list[str]:
    if isinstance(value, dict):
        value = [part for pair in value.items() if pair[1] is not None for part in pair]
    return [escape(to_text(item)) for item in (value if isinstance(value, list) else [value]) if item is not None]


def _delimiter(encoding: Encoding, escape: Escape) -> str:
    return escape(_DELIMITERS[encoding.style]) if encoding.style in _DELIMITERS else ","
