"""Opens and ends a session with an MCP server of either era."""

import re
from contextlib import suppress
from dataclasses import replace

from afterwit.connectors.channel import Channel
from afterwit.connectors.mcp import wire
from afterwit.connectors.targets import UpstreamSession
from afterwit.outbound.failures import Failure, OutboundFailed

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")

_CLOSE_SECONDS = 1.0
_INVALID_PARAMS = -32602
_BLAMES_THE_SESSION = re.compile(r"session|not initiali[sz]ed|protocol.?version", re.IGNORECASE)


def open_session(channel: Channel) -> UpstreamSession:
    """Try the handshake first: on a server of both eras, only that keeps one member's state from another's."""
    offer = {"protocolVersion": HANDSHAKE_VERSIONS[-1], "capabilities": {}, "clientInfo": wire.CLIENT}
    answer = wire.request(channel, None, "initialize", offer)
    version = (answer.result or {}).get("protocolVersion")
    if version in HANDSHAKE_VERSIONS:
        session = UpstreamSession(version, answer.session_id)
        wire.notify(channel, session, "notifications/initialized")
        return session
    if answer.status not in (401, 403, 429):
        session = UpstreamSession(wire.STATELESS_VERSION)
        versions = (wire.request(channel, session, "server/discover", {}).result or {}).get("supportedVersions")
        if isinstance(versions, list) and wire.STATELESS_VERSION in versions:
            return session
    raise refusal(answer, "start an MCP session")


def is_lost(session: UpstreamSession, answer: wire.Answer) -> bool:
    """Whether the server turned the request away unread. The specification says 404, and many servers say 400."""
    if answer.status == 404:
        return session.session_id is not None
    if answer.status != 400 or (answer.error and answer.error["code"] == _INVALID_PARAMS):
        return False
    return bool(_BLAMES_THE_SESSION.search(answer.complaint))


def close_session(channel: Channel, session: UpstreamSession) -> None:
    if session.session_id:
        with suppress(OutboundFailed):
            brief = replace(channel, deadline=channel.deadline.within(_CLOSE_SECONDS))
            brief.request("DELETE", wire.session_headers(session))


def refusal(answer: wire.Answer, action: str) -> OutboundFailed:
    """Quotes nothing that the upstream wrote, which could hold the credential."""
    said = f"HTTP {answer.status}" + (f" with JSON-RPC error {answer.error['code']}" if answer.error else "")
    message = f"Could not {action}: the upstream answered {said}."
    if answer.status in (401, 403):
        return OutboundFailed(Failure.NO_CREDENTIAL, f"{message} Check the credential.")
    if 300 <= answer.status < 400:
        message += " Redirects are not followed, so give the final URL, and mind its last slash."
    elif answer.result is not None:
        message += " It speaks no version of the protocol that Afterwit does."
    elif answer.status in (404, 405):
        message += " The URL must be a Streamable HTTP endpoint, which often ends in /mcp."
    return OutboundFailed(Failure.UNREACHABLE, message)
