"""Reads a connector's catalogue from wherever it is."""

from dataclasses import dataclass, replace
from urllib.parse import urljoin
from uuid import UUID

from afterwit.connectors import url_queries
from afterwit.connectors.catalogue import Catalogue
from afterwit.connectors.channel import Channel
from afterwit.connectors.credentials import Credential, QueryKey, unseal
from afterwit.connectors.inputs import MAX_SPEC_BYTES, ConnectorKind
from afterwit.connectors.mcp.listing import list_mcp_tools
from afterwit.connectors.openapi.importing import import_description
from afterwit.connectors.registry import StoredConnector
from afterwit.errors import Invalid, TooLarge, UpstreamFailed
from afterwit.outbound.addresses import same_origin
from afterwit.outbound.client import Outbound
from afterwit.outbound.deadline import Deadline
from afterwit.outbound.failures import Failure, OutboundFailed
from afterwit.tenancy.vault import Vault

_ACCEPT = {"accept": "application/json, application/yaml, */*;q=0.5"}


class DescriptionTooLarge(TooLarge):
    """A run, which may read more than a request, could still succeed."""


@dataclass(frozen=True)
class Source:
    kind: ConnectorKind
    url: str | None
    spec_url: str | None
    credential: Credential
    spec: str | None = None


def source_of(vault: Vault, workspace_id: UUID, connector: StoredConnector, spec: str | None = None) -> Source:
    credential = unseal(vault, workspace_id, connector.sealed_credential)
    url, spec_url = (
        bare and url_queries.put_back(vault, workspace_id, bare, sealed)
        for bare, sealed in [(connector.url, connector.sealed_query), (connector.spec_url, connector.sealed_spec_query)]
    )
    return Source(connector.kind, url, spec_url, credential, spec)


def read_catalogue(
    outbound: Outbound, source: Source, deadline: Deadline, max_bytes: int = MAX_SPEC_BYTES
) -> Catalogue:
    """The catalogue's `base_url` is the source's own if it has one: a description cannot move a connector."""
    if source.kind == "mcp":
        catalogue = list_mcp_tools(Channel(outbound, str(source.url), source.credential, deadline, max_bytes))
    else:
        text = source.spec if source.spec is not None else _fetch(outbound, source, deadline, max_bytes)
        catalogue = import_description(text, _supplied(source.credential))
    catalogue.base_url = source.url or _declared_url(outbound, source, catalogue.base_url or "/")
    return catalogue


def _fetch(outbound: Outbound, source: Source, deadline: Deadline, max_bytes: int) -> str:
    """A description is often on another host than its API, so the credential is sent only when asked for."""
    channel = Channel(outbound, str(source.spec_url), Credential(), deadline, max_bytes)
    try:
        response = channel.request("GET", _ACCEPT)
        if response.status_code in (401, 403) and same_origin(source.url or channel.url, channel.url):
            response = replace(channel, credential=source.credential).request("GET", _ACCEPT)
    except OutboundFailed as error:
        if error.failure is Failure.TOO_LARGE:
            raise DescriptionTooLarge(f"The description is over {max_bytes:,} bytes.") from None
        raise
    if not response.is_success:
        hint = " Redirects are not followed, so give the final URL." if response.is_redirect else ""
        raise UpstreamFailed(f"Could not fetch the description: its URL answered HTTP {response.status_code}.{hint}")
    try:
        return response.content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Invalid("The description is not UTF-8 text.") from None


def _declared_url(outbound: Outbound, source: Source, declared: str) -> str:
    try:
        url = urljoin(source.spec_url or "https:", declared)
        outbound.check(url)
    except (Invalid, ValueError) as error:
        reason = error if isinstance(error, Invalid) else "The URL is malformed."
        advice = "Give the API's base URL as `url`, beside `spec` or `spec_url`."
        raise Invalid(f"The description names no usable server. {reason} {advice}") from None
    return url


def _supplied(credential: Credential) -> set[tuple[str, str]]:
    """The parameters that the credential fills, so that an agent is not asked for them."""
    in_query = {("query", credential.auth.name.lower())} if isinstance(credential.auth, QueryKey) else set()
    return in_query | {("header", name) for name in credential.headers}
