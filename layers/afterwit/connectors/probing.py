"""Tests whether a connector's upstream answers and takes its credential. It calls no tool and changes nothing."""

import time
from uuid import UUID

from pydantic import BaseModel

from afterwit.connectors import registry
from afterwit.connectors.channel import Channel
from afterwit.connectors.mcp.listing import list_mcp_tools
from afterwit.connectors.reading import source_of
from afterwit.connectors.registry import Resources
from afterwit.errors import Conflict, TooLarge, UpstreamFailed
from afterwit.outbound.deadline import Deadline
from afterwit.tenancy.callers import Caller, Role


class Probe(BaseModel):
    ok: bool
    message: str
    duration_ms: int


def probe(resources: Resources, caller: Caller, connector_id: UUID) -> Probe:
    caller.require(Role.ADMIN)
    with resources.db.transaction(caller.workspace_id) as tx:
        connector = registry.lock(tx, connector_id)
    source = source_of(resources.vault, caller.workspace_id, connector)
    if source.url is None:
        raise Conflict("The connector's description has not been read yet, so it has no base URL.")
    channel = Channel(resources.outbound, source.url, source.credential, Deadline())
    started = time.monotonic()
    try:
        ok, message = _probe_mcp(channel) if connector.kind == "mcp" else _probe_api(channel)
    except (UpstreamFailed, TooLarge) as error:
        ok, message = False, str(error)
    return Probe(ok=ok, message=message, duration_ms=round((time.monotonic() - started) * 1000))


def _probe_mcp(channel: Channel) -> tuple[bool, str]:
    return True, f"The upstream answered. Tools listed: {len(list_mcp_tools(channel).tools)}."


def _probe_api(channel: Channel) -> tuple[bool, str]:
    with channel.stream("GET", {}) as response:
        status = response.status_code
    said = f"The base URL answered HTTP {status}."
    if status in (401, 403):
        return False, f"{said} Check the credential."
    if status >= 500:
        return False, said
    return True, f"{said} The API is reachable, though only a tool call can show that it takes the credential."
