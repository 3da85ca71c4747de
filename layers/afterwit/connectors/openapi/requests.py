"""Turns a tool's arguments into its operation's HTTP request. An argument can fill its own place, and no other."""

import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx2

from afterwit.connectors.channel import with_query
from afterwit.connectors.credentials import Credential, QueryKey
from afterwit.connectors.openapi import styles
from afterwit.connectors.openapi.bodies import write_body
from afterwit.connectors.openapi.operation import PLACEHOLDER, Operation, Parameter, kind_of
from afterwit.errors import Invalid

MAX_HEADER_LENGTH = 8_000

_Given = list[tuple[Parameter, Any]]


@dataclass(frozen=True)
class Request:
    url: httpx2.URL
    headers: dict[str, str]
    content: bytes | None
    unused: list[str]
    """Arguments that have no place in the request."""


def build_request(operation: Operation, base_url: str, credential: Credential, arguments: dict[str, Any]) -> Request:
    """Raises Invalid if the arguments cannot be sent at all."""
    rest = dict(arguments)
    given = [
        (parameter, _as_declared(parameter, rest.pop(parameter.argument, None))) for parameter in operation.parameters
    ]
    given = [(parameter, value) for parameter, value in given if value is not None]
    headers = _headers(operation, given, credential)
    content = None
    if body := operation.body:
        if body.argument is None and (rest or body.required):
            (headers["content-type"], content), rest = write_body(body, rest), {}
        elif body.argument in rest and (rest[body.argument] is not None or kind_of(body.media_type) == "json"):
            headers["content-type"], content = write_body(body, rest.pop(body.argument))
    unused = [name for name, value in rest.items() if value is not None and not name.startswith("_")]
    return Request(_url(operation, base_url, given, credential), headers, content, unused)


def _as_declared(parameter: Parameter, value: Any) -> Any:
    """A parameter that is declared by a media type is one piece of text, whatever its structure."""
    if parameter.media_type is None or value is None:
        return value
    return (
        json.dumps(value, separators=(",", ":")) if kind_of(parameter.media_type) == "json" else styles.to_text(value)
    )


def _url(operation: Operation, base_url: str, given: _Given, credential: Credential) -> httpx2.URL:
    base = httpx2.URL(base_url)
    values = {
        each.name: styles.single(each.name, value, each, styles.escape)
        for each, value in given
        if each.location == "path"
    }
    template, _, fixed_query = operation.path.partition("?")
    path = "/".join(_fill(segment, values, operation) for segment in template.split("/"))
    pairs = [pair for each, value in given if each.location == "query" for pair in styles.query(each.name, value, each)]
    if isinstance(credential.auth, QueryKey):
        pairs = [pair for pair in pairs if not pair.startswith(f"{styles.escape(credential.auth.name)}=")]
    prefix = operation.base_path or base.raw_path.decode().partition("?")[0]
    try:
        url = base.copy_with(path=prefix.rstrip("/") + path)
        return with_query(url, "&".join(filter(None, [_fill(fixed_query, values, operation), *pairs])))
    except httpx2.InvalidURL:
        raise Invalid("The arguments make the URL too long.") from None


def _fill(segment: str, values: dict[str, str], operation: Operation) -> str:
    pieces = PLACEHOLDER.split(segment)  # Text and names, in turn.
    names = pieces[1::2]
    filled = "".join(
        values.get(piece, "") if position % 2 else quote(piece, safe="%:@!$&'()*+,;=")
        for position, piece in enumerate(pieces)
    )
    for name in names:
        if not values.get(name) or filled in (".", ".."):  # Any of these would reach another operation.
            argument = next(
                (each.argument for each in operation.parameters if (each.location, each.name) == ("path", name)), name
            )
            raise Invalid(f"`{argument}`: it is part of the path, so it is required, and cannot be empty, '.' or '..'.")
    return filled


def _headers(operation: Operation, given: _Given, credential: Credential) -> dict[str, str]:
    headers = {"accept": f"{operation.accept}, */*;q=0.5" if operation.accept else "*/*"}
    cookies = []
    for parameter, value in given:
        if parameter.location == "cookie":
            cookies += styles.query(parameter.name, value, parameter)
        elif parameter.location == "header":
            text = styles.single(parameter.name, value, parameter, str).strip()
            if not text.isascii() or not text.isprintable() or len(text) > MAX_HEADER_LENGTH:
                limit = f"at most {MAX_HEADER_LENGTH:,} printable ASCII characters"
                raise Invalid(f"`{parameter.argument}`: it is sent as a header, so it must be {limit}.")
            headers[parameter.name.lower()] = text
    headers = {name: value for name, value in headers.items() if name not in credential.headers}
    if cookies:
        headers["cookie"] = "; ".join(filter(None, [credential.headers.get("cookie"), *cookies]))
    return headers
