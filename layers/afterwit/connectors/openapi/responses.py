"""What a description says of an operation's successful reply."""

from contextlib import suppress
from typing import Any

from afterwit.connectors.catalogue import Unimportable
from afterwit.connectors.openapi import swagger
from afterwit.connectors.openapi.document import Document, as_mapping
from afterwit.connectors.openapi.operation import kind_of
from afterwit.connectors.openapi.schemas import Schema, convert

MAX_RESPONSE_SCHEMA_CHARACTERS = 15_000


def success_of(document: Document, operation: dict[str, Any]) -> tuple[str | None, Schema | None]:
    """What to accept, and the schema of the first successful reply."""
    responses = as_mapping(operation.get("responses"))
    with suppress(Unimportable):
        status = min((status for status in responses if status.startswith("2")), default="default")
        response = document.resolve(responses.get(status), "A response")
        content = (
            swagger.response_content(document.root, operation, response)
            if document.is_swagger
            else as_mapping(response.get("content"))
        )
        for media_type, media in content.items():
            if kind_of(media_type) == "json" and media_type.isascii() and media_type.isprintable():
                source = as_mapping(media).get("schema")
                (schema,), definitions = convert(document, [source], MAX_RESPONSE_SCHEMA_CHARACTERS, for_request=False)
                return media_type.strip(), schema | ({"$defs": definitions} if definitions else {}) or None
    return None, None
