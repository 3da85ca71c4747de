"""Collects the parameters that an operation takes from its caller."""

import re
from typing import Any

from afterwit.connectors.catalogue import Unimportable
from afterwit.connectors.credentials import HEADER_NAME, TRANSPORT_HEADERS
from afterwit.connectors.openapi.document import Document, Route, as_list, as_text
from afterwit.connectors.openapi.operation import PLACEHOLDER

MAX_PARAMETERS = 500
MAX_PATH_LENGTH = 2_000

_NEVER_ARGUMENTS = {("header", name) for name in (*TRANSPORT_HEADERS, "accept", "authorization", "content-type")}


def parameters_of(document: Document, route: Route, supplied: set[tuple[str, str]]) -> list[dict[str, Any]]:
    """An operation's own parameter replaces its path's. The path itself says which path parameters there are."""
    sources = [*as_list(route.item.get("parameters")), *as_list(route.operation.get("parameters"))]
    if len(sources) > MAX_PARAMETERS or len(route.path) > MAX_PATH_LENGTH:
        raise Unimportable(
            f"It has over {MAX_PARAMETERS} parameters, or a path of over {MAX_PATH_LENGTH:,} characters."
        )
    known = ("path", "query", "header", *(("body", "formData") if document.is_swagger else ("cookie",)))
    locations = {location.lower(): location for location in known}
    declared = {
        ("path", name): {"name": name, "in": "path", "schema": {"type": "string"}}
        for name in PLACEHOLDER.findall(route.path)
    }
    for source in sources:
        parameter = document.resolve(source, "A parameter")
        location, name = locations.get(as_text(parameter.get("in")).lower()), as_text(parameter.get("name"))
        if location is None or not name:
            raise Unimportable("A parameter has no name, or no location that its version of OpenAPI knows.")
        if location in ("header", "cookie") and not re.fullmatch(HEADER_NAME, name):
            raise Unimportable("A header or cookie parameter has a name that HTTP cannot carry.")
        key = (location, name.lower() if location == "header" else name)
        if (location != "path" or key in declared) and (location, name.lower()) not in _NEVER_ARGUMENTS | supplied:
            declared[key] = parameter | {"name": name, "in": location}
    return list(declared.values())
