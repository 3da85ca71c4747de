"""Writes a request's body: JSON, a form, multipart, or the text or file as it is."""

import json
import re
from base64 import b64decode
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

import httpx2

from afterwit.connectors.openapi import styles
from afterwit.connectors.openapi.operation import JSON, Body, Encoding, kind_of
from afterwit.errors import Invalid
from afterwit.text.cleaning import clean

_DATA_URI = re.compile(r"data:([\w.+-]{1,100}/[\w.+-]{1,100})?((?:;[^;,]{1,300}){0,5});base64,", re.ASCII)
_NAME = re.compile(r";(?:file)?name=([^;]+)")


class _Part(NamedTuple):
    filename: str | None
    content: bytes
    media_type: str | None


def write_body(body: Body, value: Any) -> tuple[str, bytes]:
    """The content type and the content."""
    kind = kind_of(body.media_type)
    if kind == "json":
        return body.media_type, json.dumps(value, separators=(",", ":")).encode()
    if kind == "raw":
        part = _file(body.argument or "body", value, None) if body.is_file else _Part(None, _utf8(value), None)
        is_range = body.media_type.endswith("/*")
        return (part.media_type or "application/octet-stream") if is_range else body.media_type, part.content
    if not isinstance(value, dict):
        raise Invalid(f"`{body.argument}`: it must be an object, whose fields are sent as a form.")
    fields = [(name, item, body.fields.get(name, Encoding())) for name, item in value.items() if item is not None]
    if kind == "form":
        return body.media_type, "&".join(pair for field in fields for pair in styles.query(*field)).encode()
    parts = [part for field in fields for part in _parts(*field)]
    request = httpx2.Request("POST", "/", files=parts)
    return request.headers.get("content-type", body.media_type), request.read()


def _parts(name: str, value: Any, encoding: Encoding) -> Iterator[tuple[str, _Part]]:
    name = clean(name)
    if encoding.style and not encoding.is_file:
        yield from (
            (clean(key), _Part(None, _utf8(text), None)) for key, text in styles.pairs(name, value, encoding, str)
        )
        return
    is_one_document = kind_of(encoding.media_type or "") == "json"
    for item in value if isinstance(value, list) and not is_one_document else [value]:
        if encoding.is_file:
            yield name, _file(name, item, encoding.media_type)
        else:
            yield (
                name,
                _Part(None, _utf8(item), encoding.media_type or (JSON if isinstance(item, dict | list) else None)),
            )


def _file(name: str, value: Any, media_type: str | None) -> _Part:
    uri = _DATA_URI.match(value) if isinstance(value, str) else None
    if uri is None:
        return _Part(name, _utf8(value), media_type)
    try:
        content = b64decode("".join(value[uri.end() :].split()), validate=True)
    except ValueError:
        raise Invalid(f"`{name}`: the data URI does not hold valid base64.") from None
    named = _NAME.search(uri[2])
    return _Part(clean(unquote(named[1])) if named else name, content, uri[1] or media_type)


def _utf8(value: Any) -> bytes:
    return styles.to_text(value).encode(errors="replace")
