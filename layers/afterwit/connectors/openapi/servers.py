"""Where a description says that its operations are served."""

import re
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from afterwit.connectors.catalogue import Unimportable
from afterwit.connectors.openapi import swagger
from afterwit.connectors.openapi.document import Document, Route, as_list, as_mapping, as_text
from afterwit.connectors.openapi.operation import PLACEHOLDER
from afterwit.outbound.addresses import MAX_URL_LENGTH


def base_url_of(document: Document) -> str | None:
    """It may be relative. Some descriptions name their server only on each path."""
    if document.is_swagger:
        return swagger.base_url(document.root)
    holders = [document.root, *map(as_mapping, as_mapping(document.root.get("paths")).values())]
    return next(filter(None, map(_server, holders)), None)


def base_path_of(route: Route, base_url: str | None) -> str | None:
    """A connector's credential goes to one origin, so an operation may name its own path there, and no more."""
    own = _server(route.operation) or _server(route.item)
    if own is None or own.rstrip("/") == (base_url or "").rstrip("/"):
        return None
    with suppress(ValueError):
        if base_url is None or urlsplit(own).netloc in ("", urlsplit(base_url).netloc):
            return "/" + urlsplit(own).path.lstrip("/")
    raise Unimportable("It is served from another host than the rest of the API.")


def _server(holder: dict[str, Any]) -> str | None:
    server = as_mapping(next(iter(as_list(holder.get("servers"))), None))

    def default(placeholder: re.Match[str]) -> str:
        value = as_mapping(as_mapping(server.get("variables")).get(placeholder[1])).get("default")
        return str(value)[:MAX_URL_LENGTH] if isinstance(value, str | int) else placeholder[0]

    return PLACEHOLDER.sub(default, as_text(server.get("url"))[:MAX_URL_LENGTH]) or None
