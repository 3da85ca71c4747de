"""Starts the one session that a member has with an upstream, however many of their calls need it at once."""

from collections.abc import Callable

from afterwit.connectors.channel import Channel
from afterwit.connectors.mcp.sessions import close_session, open_session
from afterwit.connectors.targets import Target, UpstreamSession
from afterwit.db.database import Rows

Batch = Callable[..., list[Rows]]
"""Runs statements in the member's workspace, in one round trip."""

_FORGET = """
    delete from upstream_sessions
    where (member_id, connector_id, protocol_version) = (%(member_id)s, %(connector_id)s, %(protocol_version)s)
      and session_id is not distinct from %(session_id)s
"""
# It stores nothing if the member has gone, or the connector has gone or moved. The update only returns the winner.
_CLAIM = """
    insert into upstream_sessions as first (member_id, connector_id, protocol_version, session_id)
    select member.id, connector.id, %(protocol_version)s, %(session_id)s
    from members member, connectors connector
    where member.id = %(member_id)s and connector.id = %(connector_id)s and connector.url = %(url)s
    for key share
    on conflict (workspace_id, member_id, connector_id) do update set session_id = first.session_id
    returning protocol_version, session_id
"""


def start_session(
    batch: Batch, channel: Channel, target: Target, lost: UpstreamSession | None = None
) -> UpstreamSession:
    """Agents call tools in parallel. Each call may open a session, and all go on with the first that was stored."""
    opened = open_session(channel)
    whose = target.model_dump(include={"member_id", "connector_id", "url"})
    forgetting = [(_FORGET, whose | lost._asdict())] if lost else []
    *_, stored = batch(*forgetting, (_CLAIM, whose | opened._asdict()))
    agreed = UpstreamSession(**stored[0]) if stored else opened
    if agreed != opened:
        close_session(channel, opened)
    return agreed
