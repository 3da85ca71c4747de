"""Makes a tool of each operation in an OpenAPI 2.0, 3.0 or 3.1 description."""

import time
from collections.abc import Iterator
from dataclasses import replace

from afterwit.connectors.catalogue import Catalogue, ToolDefinition, Unimportable
from afterwit.connectors.openapi import swagger
from afterwit.connectors.openapi.arguments import lay_out
from afterwit.connectors.openapi.document import Document, Route, as_mapping, as_text
from afterwit.connectors.openapi.operation import Operation
from afterwit.connectors.openapi.parameters import parameters_of
from afterwit.connectors.openapi.parsing import parse_description
from afterwit.connectors.openapi.responses import success_of
from afterwit.connectors.openapi.servers import base_path_of, base_url_of
from afterwit.errors import Invalid
from afterwit.text.cleaning import clean_json

MIN_EXPANSION_SECONDS = 8
HEAD_START_SECONDS = 1
EXPANDED_CHARACTERS_A_SECOND = 1_000_000

_READS = {"readOnlyHint": True, "destructiveHint": False, "idempotentHint": True}
_OVERWRITES = {"readOnlyHint": False, "destructiveHint": True}
_HINTS = {
    **dict.fromkeys(("get", "head", "options"), _READS),
    **dict.fromkeys(("put", "delete"), _OVERWRITES | {"idempotentHint": True}),
    "patch": _OVERWRITES,
    "post": {"readOnlyHint": False},  # It may add an order or cancel one, so clients keep their own caution.
}


def import_description(text: str, supplied: set[tuple[str, str]]) -> Catalogue:
    """`supplied` holds the (location, lower-case name) of parameters that are not to become arguments."""
    whole = _open(text)
    catalogue = Catalogue(base_url=base_url_of(whole))
    for route, document in _paced(whole, list(_operations(whole, catalogue))):
        name = as_text(route.operation.get("operationId"))
        upstream_name = name if name and name not in catalogue.tools else str(route)
        try:
            catalogue.add(_define(document, route, catalogue.base_url, upstream_name, supplied))
        except Unimportable as error:
            catalogue.skip(str(route), str(error))
    if not catalogue.tools:
        first = f" {catalogue.skipped[0].name}: {catalogue.skipped[0].reason}" if catalogue.skipped else ""
        raise Invalid(f"The description has no operation that can be imported.{first}")
    return catalogue


def _open(text: str) -> Document:
    root = as_mapping(clean_json(parse_description(text)))
    version = root.get("openapi", root.get("swagger"))
    if not isinstance(version, str | int | float) or not str(version).startswith(("2", "3")):
        raise Invalid("This is not an OpenAPI description: it needs `openapi: 3.x` or `swagger: '2.0'` at its top.")
    return Document(root, time.thread_time() + max(MIN_EXPANSION_SECONDS, len(text) / EXPANDED_CHARACTERS_A_SECOND))


def _paced(document: Document, routes: list[Route]) -> Iterator[tuple[Route, Document]]:
    """The time is dealt out as the operations go by, so a description that cannot finish is refused early."""
    first = min(time.thread_time() + HEAD_START_SECONDS, document.ends_at)
    for count, route in enumerate(routes, 1):
        paced = replace(document, ends_at=first + (document.ends_at - first) * count / len(routes))
        paced.check_time()
        yield route, paced


def _operations(document: Document, catalogue: Catalogue) -> Iterator[Route]:
    for path, source in as_mapping(document.root.get("paths")).items():
        try:
            item = {} if path.startswith("x-") or source is None else document.resolve(source, "The path")
        except Unimportable as error:
            catalogue.skip(path, str(error))
            continue
        for method, operation in item.items():
            if method.lower() in _HINTS and isinstance(operation, dict) and "$ref" not in operation:
                yield Route(method.lower(), path, item, operation)
            elif method.lower() in _HINTS:
                catalogue.skip(f"{method.upper()} {path}", "It is not an operation object, or is in another file.")
            elif method.lower() in ("trace", "query"):
                catalogue.skip(f"{method.upper()} {path}", "Its method is not supported.")


def _define(
    document: Document, route: Route, base_url: str | None, upstream_name: str, supplied: set[tuple[str, str]]
) -> ToolDefinition:
    declared = parameters_of(document, route, supplied)
    if document.is_swagger:
        declared, request_body = swagger.upgrade(document.root, route.operation, declared)
    else:
        source = route.operation.get("requestBody")
        request_body = document.resolve(source, "Its request body") if source else None
    input_schema, parameters, body = lay_out(document, declared, request_body)
    accept, response_schema = success_of(document, route.operation)
    operation = Operation(
        method=route.method.upper(),
        path="/" + route.path.partition("#")[0].lstrip("/"),
        base_path=base_path_of(route, base_url),
        accept=accept,
        parameters=parameters,
        body=body,
    )
    is_named = upstream_name == as_text(route.operation.get("operationId"))
    summary, details = (as_text(route.operation.get(key) or route.item.get(key)) for key in ("summary", "description"))
    lines = [
        "Deprecated." if route.operation.get("deprecated") is True else "",
        "" if summary in details else summary,
        details,
    ]
    return ToolDefinition(
        upstream_name=upstream_name,
        suggested_name=upstream_name if is_named else f"{route.method} {route.path}",
        title=summary[:200] or None,
        description="\n\n".join(filter(None, lines)) or f"{operation.method} {operation.path}",
        input_schema=input_schema,
        annotations=_HINTS[route.method],
        response_schema=response_schema,
        operation=operation.model_dump(exclude_defaults=True),
    )
