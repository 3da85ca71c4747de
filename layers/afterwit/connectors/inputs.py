"""What an admin says to create, change or refresh a connector."""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, StringConstraints, model_validator

from afterwit.connectors.credentials import Auth, Headers
from afterwit.connectors.failure_rule import FailureRule
from afterwit.tenancy.inputs import Input, Name

MAX_SPEC_BYTES = 5_000_000  # What one request reads. A larger description comes by URL, in a run.

ConnectorKind = Literal["mcp", "openapi"]
MemberCredentials = Literal["off", "optional", "required"]

_Url = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_Spec = Annotated[str, StringConstraints(max_length=MAX_SPEC_BYTES)]
_Prefix = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,19}$")]


class _Options(Input):
    model_config = ConfigDict(hide_input_in_errors=True)

    headers: Headers | None = None
    """Sent with every request. Write-only."""
    auth: Auth | None = None
    """A bearer token, basic credentials, a query key or an OAuth client. Write-only."""
    member_credentials: MemberCredentials = "optional"
    """Whether a member may, or must, use their own credential in place of the connector's."""
    refuse_invalid: bool = False
    """Refuse arguments that do not fit a tool's schema, without calling the upstream."""
    failure_rule: FailureRule = FailureRule()
    """Which successful replies are logged as failures."""
    auto_refresh: bool = True
    """Read the tools again each day."""


class NewConnector(_Options):
    name: Name
    kind: ConnectorKind
    url: _Url | None = None
    """An MCP endpoint. For OpenAPI: the API's base URL if `spec` or `spec_url` is given, else the description's URL."""
    spec: _Spec | None = None
    """The text of an OpenAPI description, as JSON or YAML."""
    spec_url: _Url | None = None
    """Where to fetch the OpenAPI description."""
    tool_prefix: _Prefix | None = None
    """Put before the name of each of its tools."""

    @model_validator(mode="after")
    def _name_each_address(self) -> Self:
        """From here on, `url` only ever means where calls go."""
        described = [self.spec is not None, self.spec_url is not None]
        if all(described) or (self.kind == "mcp" and any(described)):
            raise ValueError("only an openapi connector takes spec or spec_url, and only one of them")
        if not any(described):
            if self.url is None:
                raise ValueError("url is required")
            if self.kind == "openapi":
                self.url, self.spec_url = None, self.url
        return self


class ConnectorChange(_Options):
    name: Name | None = None
    url: _Url | None = None
    """Where calls go: the MCP endpoint, or the API's base URL."""
    spec_url: _Url | None = None


class RefreshRequest(Input):
    spec: _Spec | None = None
    """A new description. From then on the connector has no `spec_url`."""
