"""All that one tool call needs from the database, as SQL that the gateway adds to its own round trips."""

from typing import Any, NamedTuple
from uuid import UUID

from pydantic import BaseModel

from afterwit.connectors.failure_rule import FailureRule

TARGETS = """
    select tool.workspace_id, member.id as member_id, tool.id as tool_id, tool.connector_id, tool.name,
           tool.upstream_name, tool.input_schema, tool.read_only, tool.operation,
           connector.url, connector.sealed_query, connector.refuse_invalid, connector.failure_rule,
           coalesce(own.sealed_credential, connector.sealed_credential) as sealed_credential,
           connector.member_credentials = 'required' and own.member_id is null as lacks_credential,
           session.protocol_version, session.session_id
    from tools tool
    join connectors connector on connector.id = tool.connector_id
    cross join members member
    left join member_credentials own on (own.member_id, own.connector_id) = (member.id, connector.id)
    left join upstream_sessions session on (session.member_id, session.connector_id) = (member.id, connector.id)
    where tool.enabled and tool.removed_at is null
"""
"""One row for each live tool and member. Select from it by `name` and `member_id`."""


class UpstreamSession(NamedTuple):
    protocol_version: str
    session_id: str | None = None


class Target(BaseModel):
    workspace_id: UUID
    member_id: UUID
    tool_id: UUID
    connector_id: UUID
    name: str
    upstream_name: str
    input_schema: dict[str, Any]
    read_only: bool
    operation: dict[str, Any] | None
    url: str
    sealed_query: bytes | None
    refuse_invalid: bool
    failure_rule: FailureRule
    sealed_credential: bytes | None
    lacks_credential: bool
    protocol_version: str | None
    session_id: str | None

    @property
    def session(self) -> UpstreamSession | None:
        return UpstreamSession(self.protocol_version, self.session_id) if self.protocol_version else None
