"""Signs a request in, and on the same database trip loads all that a tool call will need."""

from uuid import UUID

from afterwit.calls import sessions
from afterwit.connectors.targets import TARGETS, Target
from afterwit.db.database import Rows, Statement
from afterwit.errors import NotFound
from afterwit.gateway import guidance
from afterwit.gateway.builtin import Context, Services
from afterwit.gateway.proxy import Prepared
from afterwit.tenancy import authentication
from afterwit.tenancy.callers import Caller
from afterwit.text.cleaning import clean

_SELECT_SERVER = """
    select array(select connector_id from server_connectors where server_id = s.id) as connector_ids
    from servers s where id = %s"""
_SELECT_WORKSPACE = "select array(select id from connectors) as connector_ids"
# The connectors of tools that a role allows one by one.
_SELECT_PARTLY_ALLOWED = """
    select distinct t.connector_id
    from member_roles m join roles r on r.id = m.role_id join tools t on t.id = any(r.tool_ids)
    where m.member_id = (select current_member())"""
_SELECT_TARGET = f"select * from ({TARGETS}) t where t.member_id = (select current_member()) and t.name = %s"


def admit(
    services: Services, sign_in: Statement, server_id: UUID | None, tool_name: object
) -> tuple[Context, Prepared | None]:
    """The request's context, and the connector's tool of that name if there is one that the caller may use."""
    reads: list[Statement] = [
        (_SELECT_SERVER, [server_id]) if server_id else (_SELECT_WORKSPACE, None),
        (_SELECT_PARTLY_ALLOWED, None),
    ]
    if isinstance(tool_name, str) and tool_name == clean(tool_name):
        reads += [
            (_SELECT_TARGET, [tool_name]),
            guidance.select_applied(server_id, tool_name),
            sessions.SELECT_SUCCEEDED,
        ]
    caller, (servers, partly_allowed, *of_tool) = authentication.admit(services.db, sign_in, *reads)
    if not servers:
        raise NotFound("There is no such server in your workspace.")
    context = Context(services, caller, server_id, _allowed(caller, servers[0]["connector_ids"], partly_allowed))
    return context, _prepare(context, *of_tool) if of_tool else None


def _allowed(caller: Caller, connector_ids: list[UUID], partly_allowed: Rows) -> list[UUID]:
    partly = {row["connector_id"] for row in partly_allowed}
    return [each for each in connector_ids if caller.may_use_connector(each) or each in partly]


def _prepare(context: Context, targets: Rows, lessons: Rows, succeeded: Rows) -> Prepared | None:
    if not targets:
        return None
    target = Target.model_validate(targets[0])
    if target.connector_id not in context.connector_ids:
        return None
    if not context.caller.may_use(target.connector_id, target.tool_id):
        return None
    return Prepared(target, [guidance.Applied(**row) for row in lessons], [row["name"] for row in succeeded])
