"""Which issuer an MCP URL trusts: its workspace's own, or else the deployment's."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from afterwit.db.database import Database
from afterwit.settings import Settings


@dataclass(frozen=True)
class Resource:
    """The MCP URL that a client asked for."""

    base_url: str
    server_id: UUID | None
    workspace: str | None = None
    """The `?workspace=` of the shared endpoint: an id or a name."""

    @property
    def path(self) -> str:
        return f"/mcp/{self.server_id}" if self.server_id else "/mcp"

    @property
    def workspace_id(self) -> UUID | None:
        try:
            return UUID(self.workspace or "")
        except ValueError:
            return None

    def allows(self, workspace_id: UUID, workspace_name: str) -> bool:
        """False if the URL names another workspace."""
        if self.workspace_id:
            return workspace_id == self.workspace_id
        return not self.workspace or workspace_name.casefold() == self.workspace.casefold()


@dataclass(frozen=True)
class Issuer:
    url: str
    audience: str | None


def chosen(row: dict[str, Any] | None, settings: Settings) -> Issuer | None:
    """`row` has a workspace's `issuer` and `audience` settings."""
    if row and row["issuer"]:
        return Issuer(row["issuer"], row["audience"])
    return Issuer(settings.oauth_issuer, settings.oauth_audience) if settings.oauth_issuer else None


def for_resource(db: Database, settings: Settings, resource: Resource) -> Issuer | None:
    (rows,) = db.batch(("select * from oauth_settings(%s, %s)", [resource.server_id, resource.workspace_id]))
    return chosen(rows[0] if rows else None, settings)
