"""Keeps a credential out of a reply when the upstream echoes it, as error pages and paging links do."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar
from urllib.parse import parse_qsl, quote, urlsplit

from afterwit.connectors.channel import Channel
from afterwit.connectors.credentials import Basic, OAuthClient, QueryKey

# A shorter secret is as likely to be an ordinary word of the reply.
MIN_MASKED_IN_A_SUCCESS = 10
MIN_MASKED_IN_A_FAILURE = 5
MIN_MASKED_PATH = 20  # Some hosts put the key in the path.
MASK = "[hidden]"

_NAMES_A_SECRET = re.compile(r"auth|key|token|secret|pass|cookie|credential|sig", re.IGNORECASE)
_NEVER_SECRET = frozenset({"accept", "accept-language", "content-type", "user-agent"})

_Json = TypeVar("_Json")


def mask(value: _Json, channel: Channel, *, failed: bool) -> _Json:
    """Hide what is surely secret. In a failure, also hide the upstream's address and the other headers' values.

    A success keeps those, since a header such as an API version or an account's name is often in the data too.
    """
    secrets = {*_secrets(channel, failed), *(_addresses(channel.url) if failed else ())}
    spellings = {
        spelling
        for secret in secrets
        if len(secret) >= (MIN_MASKED_IN_A_FAILURE if failed else MIN_MASKED_IN_A_SUCCESS)
        for spelling in (secret, quote(secret, safe=""), secret.replace("/", "\\/"))
    }
    masked: _Json = _replace(value, sorted(spellings, key=len, reverse=True)) if spellings else value
    return masked


def _secrets(channel: Channel, failed: bool) -> Iterator[str]:
    for name, value in [*channel.credential.headers.items(), *parse_qsl(urlsplit(channel.url).query)]:
        if _NAMES_A_SECRET.search(name) or (failed and name not in _NEVER_SECRET):
            yield from _parts(name, value)
    for proof in channel.proofs:
        yield from _parts("authorization", proof)
    match channel.credential.auth:
        case Basic(username=username, password=password):
            yield password if len(password) > 1 else username  # Some APIs take the key as the name.
        case QueryKey(value=secret) | OAuthClient(client_secret=secret):
            yield secret


def _parts(name: str, value: str) -> list[str]:
    if name == "cookie":
        return [cookie.partition("=")[2] for cookie in value.split(";")]
    return [value, value.rpartition(" ")[2]]


def _addresses(url: str) -> list[str]:
    parts = urlsplit(url)
    keyed_path = [parts.path] if len(parts.path) >= MIN_MASKED_PATH else []
    return [url, f"{parts.scheme}://{parts.netloc}", parts.netloc, *keyed_path]


def _replace(value: Any, secrets: list[str]) -> Any:
    if isinstance(value, str):
        for secret in secrets:
            value = value.replace(secret, MASK)
        return value
    if isinstance(value, list):
        return [_replace(item, secrets) for item in value]
    if isinstance(value, dict):
        return {key: _replace(item, secrets) for key, item in value.items()}
    return value
