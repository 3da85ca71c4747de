"""Adds a connector. Its tools are read first, so a connector that cannot be read leaves nothing behind."""

from typing import Any

from afterwit.connectors import refreshing, tools, url_queries
from afterwit.connectors.credentials import Credential, OAuthClient, seal
from afterwit.connectors.inputs import ConnectorChange, NewConnector
from afterwit.connectors.reading import DescriptionTooLarge, Source, read_catalogue
from afterwit.connectors.registry import Resources, StoredConnector
from afterwit.connectors.storing import store_catalogue
from afterwit.db.transaction import Transaction
from afterwit.errors import Conflict
from afterwit.outbound.client import Outbound
from afterwit.outbound.deadline import Deadline
from afterwit.tenancy import audit
from afterwit.tenancy.callers import Caller, Role

MAX_CONNECTORS = 500


def create(resources: Resources, caller: Caller, new: NewConnector) -> tools.ConnectorWithTools | refreshing.Deferred:
    caller.require(Role.ADMIN)
    check_urls(resources.outbound, new)
    credential = Credential(headers=new.headers or {}, auth=new.auth)
    source = Source(new.kind, new.url, new.spec_url, credential, new.spec)
    try:
        catalogue = read_catalogue(resources.outbound, source, Deadline())
    except DescriptionTooLarge:
        catalogue = None
    columns = new.model_dump(exclude={"spec", "headers", "auth"})
    columns |= url_queries.split_off(resources.vault, caller.workspace_id, columns)
    columns["sealed_credential"] = seal(resources.vault, caller.workspace_id, credential)
    with resources.db.transaction(caller.workspace_id) as tx:
        connector = _insert(tx, columns)
        audit.record(tx, caller, "connector.created", connector.id, name=new.name, kind=new.kind)
        if catalogue is None:
            return refreshing.defer(tx, connector)
        refreshing.plan_next(tx, connector)
        store_catalogue(tx, connector, catalogue)
        return tools.with_tools(tx, caller, connector.id)


def check_urls(outbound: Outbound, given: NewConnector | ConnectorChange) -> None:
    token_url = given.auth.token_url if isinstance(given.auth, OAuthClient) else None
    for url in filter(None, [given.url, given.spec_url, token_url]):
        outbound.check(url)


def _insert(tx: Transaction, columns: dict[str, Any]) -> StoredConnector:
    tx.lock("connectors")
    if tx.value("select count(*) from connectors") >= MAX_CONNECTORS:
        raise Conflict(f"A workspace may have {MAX_CONNECTORS} connectors.")
    return tx.one(
        StoredConnector,
        """insert into connectors (name, kind, url, spec_url, sealed_query, sealed_spec_query, sealed_credential,
                                   member_credentials, tool_prefix, refuse_invalid, failure_rule, auto_refresh)
           values (%(name)s, %(kind)s, %(url)s, %(spec_url)s, %(sealed_query)s, %(sealed_spec_query)s,
                   %(sealed_credential)s, %(member_credentials)s, %(tool_prefix)s, %(refuse_invalid)s,
                   %(failure_rule)s, %(auto_refresh)s)
           returning *""",
        columns,
    )
