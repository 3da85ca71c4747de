"""Reads an MCP server's tools, page by page."""

from typing import Any

from afterwit.connectors.catalogue import Catalogue, ToolDefinition, Unimportable
from afterwit.connectors.channel import Channel
from afterwit.connectors.masking import mask
from afterwit.connectors.mcp import wire
from afterwit.connectors.mcp.sessions import close_session, open_session, refusal
from afterwit.connectors.targets import UpstreamSession

MAX_PAGES = 1_000

_HINTS = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")


def list_mcp_tools(channel: Channel) -> Catalogue:
    session = open_session(channel)
    try:
        return _read_pages(channel, session)
    finally:
        close_session(channel, session)


def _read_pages(channel: Channel, session: UpstreamSession) -> Catalogue:
    catalogue = Catalogue()
    params: dict[str, Any] = {}
    for page in range(1, MAX_PAGES + 1):
        answer = wire.request(channel, session, "tools/list", params)
        if answer.result is None:
            raise refusal(answer, f"read page {page} of the tools")
        tools, cursor = answer.result.get("tools"), answer.result.get("nextCursor")
        if not isinstance(tools, list):
            raise wire.bad_reply("it holds no list of tools")
        known = catalogue.seen
        for tool in mask(tools, channel, failed=False):
            _add(catalogue, tool)
        if not cursor:
            return catalogue
        if cursor == params.get("cursor") or (tools and catalogue.seen == known):
            break
        params = {"cursor": cursor}
    catalogue.stop("The upstream's pages never ended, so reading stopped. No tool was removed.")
    return catalogue


def _add(catalogue: Catalogue, tool: Any) -> None:
    name = tool.get("name") if isinstance(tool, dict) else None
    if not isinstance(name, str) or not name:
        catalogue.skip("(unnamed)", "It has no name.")
        return
    try:
        catalogue.add(_define(name, tool))
    except Unimportable as error:
        catalogue.skip(name, str(error))


def _define(name: str, tool: dict[str, Any]) -> ToolDefinition:
    """Keep only what clients can parse: one malformed tool would cost them the whole list."""
    schema = tool.get("inputSchema") or {}
    input_schema = object_schema({"type": "object"} | schema if isinstance(schema, dict) else None)
    if input_schema is None:
        raise Unimportable("Its input schema does not describe an object.")
    given = tool["annotations"] if isinstance(tool.get("annotations"), dict) else {}
    title = tool.get("title") or given.get("title")
    return ToolDefinition(
        upstream_name=name,
        suggested_name=name,
        title=title if isinstance(title, str) else None,
        description=tool["description"] if isinstance(tool.get("description"), str) else "",
        input_schema=input_schema,
        output_schema=object_schema(tool.get("outputSchema")),
        annotations={hint: given[hint] for hint in _HINTS if isinstance(given.get(hint), bool)},
    )


def object_schema(schema: Any) -> dict[str, Any] | None:
    """The schema as clients can parse it, or None if they could not."""
    if not isinstance(schema, dict) or schema.get("type") != "object":
        return None
    schema = {key: value for key, value in schema.items() if value is not None}
    properties, required = schema.get("properties", {}), schema.get("required", [])
    if not isinstance(properties, dict) or not all(isinstance(item, dict | bool) for item in properties.values()):
        return None
    if not isinstance(required, list) or not all(
        isinstance(item, str) for item in [*required, schema.get("$schema", "")]
    ):
        return None
    # Clients of the handshake era take only objects here.
    for name, item in properties.items():
        if isinstance(item, bool):
            properties[name] = {} if item else {"not": {}}
    return dict(schema)
