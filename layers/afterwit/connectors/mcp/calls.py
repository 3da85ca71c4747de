"""Calls a tool on an MCP server, in the member's own session: one request, once that session exists."""

from typing import Any

from afterwit.connectors.channel import Channel
from afterwit.connectors.mcp import wire
from afterwit.connectors.mcp.member_sessions import Batch, start_session
from afterwit.connectors.mcp.sessions import is_lost
from afterwit.connectors.replies import Reply, failure
from afterwit.connectors.targets import Target, UpstreamSession
from afterwit.lessons.codes import http_code
from afterwit.outbound.failures import Failure
from afterwit.text.cleaning import clean_json


def call_mcp_tool(batch: Batch, channel: Channel, target: Target, arguments: dict[str, Any]) -> Reply:
    session = target.session or start_session(batch, channel, target)
    answer = _send(channel, session, target, arguments)
    if is_lost(session, answer):
        session = start_session(batch, channel, target, lost=session)
        answer = _send(channel, session, target, arguments)
    return _to_reply(answer, lost=is_lost(session, answer))


def _send(channel: Channel, session: UpstreamSession, target: Target, arguments: dict[str, Any]) -> wire.Answer:
    routing = _routing(target, arguments) if session.protocol_version == wire.STATELESS_VERSION else None
    return wire.request(channel, session, "tools/call", {"name": target.upstream_name, "arguments": arguments}, routing)


def _routing(target: Target, arguments: dict[str, Any]) -> dict[str, str]:
    """The stateless era repeats the tool's name, and the arguments that its schema marks, as headers."""
    from mcp.shared import inbound  # The SDK is slow to import, and only the gateway has it loaded.

    marked = (
        {} if inbound.find_invalid_x_mcp_header(target.input_schema) else inbound.x_mcp_header_map(target.input_schema)
    )
    mirrored = inbound.mcp_param_headers(marked, clean_json(arguments)) if marked else {}
    return {"mcp-name": inbound.encode_header_value(target.upstream_name), **mirrored}


def _to_reply(answer: wire.Answer, *, lost: bool) -> Reply:
    if lost:
        return failure("The upstream forgot a session that it had just started.", Failure.UNREACHABLE)
    if answer.error is not None:
        code = None if answer.status in (200, 400) else http_code(answer.status)
        return Reply(error=answer.error, ok=False, error_code=code)
    if answer.result is None:
        said = answer.text if answer.status in (400, 422) else ""  # Others are error pages.
        return failure(f"The upstream answered HTTP {answer.status}. {said}".strip(), http_code(answer.status))
    if answer.result.get("resultType", "complete") != "complete":
        return failure("The tool asked for input, which Afterwit does not pass on to its clients.", Failure.BAD_REPLY)
    content = answer.result.get("content") or []
    if not isinstance(content, list) or not all(isinstance(block, dict) for block in content):
        raise wire.bad_reply("the result's content is not a list of blocks")
    return Reply(answer.result | {"content": content})
