"""What proves Afterwit, or one member, to an upstream. It is sealed for storage and never shown again."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from afterwit.tenancy.vault import Vault

MAX_HEADERS = 30
MAX_SECRET_LENGTH = 8_000

HEADER_NAME = r"^[!#$%&'*+.^_`|~0-9A-Za-z-]{1,100}$"
TRANSPORT_HEADERS = frozenset(
    {"connection", "content-length", "expect", "host", "mcp-session-id", "te", "transfer-encoding", "upgrade"}
)


def _settable(name: str) -> str:
    if name.lower() in TRANSPORT_HEADERS:
        raise ValueError(f"Afterwit sets the {name} header itself")
    return name.lower()


_HeaderName = Annotated[str, StringConstraints(strip_whitespace=True, pattern=HEADER_NAME), AfterValidator(_settable)]
_HeaderValue = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=MAX_SECRET_LENGTH, pattern="^[ -~]+$")
]
_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_SECRET_LENGTH)]


class _Secret(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class Bearer(_Secret):
    type: Literal["bearer"]
    token: _HeaderValue


class Basic(_Secret):
    type: Literal["basic"]
    username: str = Field(max_length=MAX_SECRET_LENGTH, pattern="^[^:]*$")
    password: str = Field("", max_length=MAX_SECRET_LENGTH)


class QueryKey(_Secret):
    type: Literal["query"]
    name: _Text
    value: _Text


class OAuthClient(_Secret):
    type: Literal["oauth_client"]
    token_url: _Text
    client_id: _Text
    client_secret: _Text
    scope: _Text | None = None
    audience: _Text | None = None
    client_auth: Literal["basic", "body"] = Field("basic", description="Where the token endpoint wants the secret.")


Headers = Annotated[dict[_HeaderName, _HeaderValue], Field(max_length=MAX_HEADERS)]
Auth = Annotated[Bearer | Basic | QueryKey | OAuthClient, Field(discriminator="type")]


class Credential(_Secret):
    headers: Headers = Field({}, description="Sent with every request. Write-only.")
    auth: Auth | None = Field(None, description="Write-only.")


def seal(vault: Vault, workspace_id: UUID, credential: Credential) -> bytes | None:
    if not credential.headers and credential.auth is None:
        return None
    return vault.seal(workspace_id, credential.model_dump_json().encode())


def unseal(vault: Vault, workspace_id: UUID, sealed: bytes | None) -> Credential:
    return Credential() if sealed is None else Credential.model_validate_json(vault.unseal(workspace_id, sealed))
