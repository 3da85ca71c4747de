"""Changes a connector. No credential follows it to another origin, or an admin could read one by moving it."""

from typing import Any
from uuid import UUID

from afterwit.connectors import refreshing, registry, tools, url_queries
from afterwit.connectors.creating import check_urls
from afterwit.connectors.credentials import Credential, seal, unseal
from afterwit.connectors.inputs import ConnectorChange
from afterwit.connectors.registry import Resources, StoredConnector
from afterwit.errors import Invalid
from afterwit.outbound.addresses import same_origin
from afterwit.tenancy import audit
from afterwit.tenancy.callers import Caller, Role

_SECRET_FIELDS = {"headers", "auth"}


def update(
    resources: Resources, caller: Caller, connector_id: UUID, change: ConnectorChange
) -> tools.ConnectorWithTools:
    caller.require(Role.ADMIN)
    check_urls(resources.outbound, change)
    given = {field: getattr(change, field) for field in change.model_fields_set - _SECRET_FIELDS}
    given |= url_queries.split_off(resources.vault, caller.workspace_id, given)
    with resources.db.transaction(caller.workspace_id) as tx:
        old = registry.lock(tx, connector_id)
        new = _apply(old, given)
        moved = not same_origin(old.url or str(old.spec_url), new.url or str(new.spec_url))
        new.sealed_credential = _sealed_credential(resources, caller, old, change, moved=moved)
        tx.execute(
            """update connectors
               set name = %(name)s, url = %(url)s, spec_url = %(spec_url)s, sealed_query = %(sealed_query)s,
                   sealed_spec_query = %(sealed_spec_query)s, sealed_credential = %(sealed_credential)s,
                   member_credentials = %(member_credentials)s, refuse_invalid = %(refuse_invalid)s,
                   failure_rule = %(failure_rule)s, auto_refresh = %(auto_refresh)s
               where id = %(id)s""",
            new.model_dump(),
        )
        forgets_members = moved or (new.member_credentials == "off" and old.member_credentials != "off")
        if forgets_members:
            tx.execute("delete from member_credentials where connector_id = %s", [old.id])
        if forgets_members or (new.addresses, new.sealed_credential) != (old.addresses, old.sealed_credential):
            tx.execute("delete from upstream_sessions where connector_id = %s", [old.id])
        if (new.addresses, new.auto_refresh) != (old.addresses, old.auto_refresh):
            refreshing.plan_next(tx, new, at_once=True)
        audit.record(tx, caller, "connector.updated", old.id, fields=sorted(change.model_fields_set))
        return tools.with_tools(tx, caller, old.id)


def _apply(old: StoredConnector, given: dict[str, Any]) -> StoredConnector:
    for field in ("name", "url"):
        if field in given and given[field] is None:
            raise Invalid(f"{field}: it cannot be null.")
    new = old.model_copy(update=given)
    if new.kind == "mcp" and new.spec_url:
        raise Invalid("spec_url: only an openapi connector has one.")
    if not new.url and not new.spec_url:
        raise Invalid("spec_url: the connector has no other URL yet.")
    return new


def _sealed_credential(
    resources: Resources, caller: Caller, old: StoredConnector, change: ConnectorChange, *, moved: bool
) -> bytes | None:
    given = change.model_fields_set & _SECRET_FIELDS
    if not given:
        if moved and old.sealed_credential:
            raise Invalid("url: it is on another origin, so give `headers` or `auth` again, or null for none.")
        return old.sealed_credential
    kept = unseal(
        resources.vault, caller.workspace_id, None if moved or given == _SECRET_FIELDS else old.sealed_credential
    )
    headers = (change.headers or {}) if "headers" in given else kept.headers
    auth = change.auth if "auth" in given else kept.auth
    return seal(resources.vault, caller.workspace_id, Credential(headers=headers, auth=auth))
