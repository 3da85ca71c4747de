from uuid import UUID

from aws_lambda_powertools.event_handler.router import APIGatewayHttpRouter
from pydantic import BaseModel

from afterwit.errors import NotFound
from afterwit.tenancy.oauth import issuers
from afterwit_functions import mcp_access
from afterwit_functions.mcp_access import METADATA_PATH
from afterwit_functions.wiring import services

router = APIGatewayHttpRouter()


class ProtectedResource(BaseModel):
    """RFC 9728 metadata, which tells an MCP client where a person signs in."""

    resource: str
    authorization_servers: list[str]
    resource_name: str = "Afterwit"
    scopes_supported: list[str] = ["openid", "email"]
    bearer_methods_supported: list[str] = ["header"]


@router.get(f"{METADATA_PATH}/mcp/<server_id>")
def get_server_oauth_metadata(server_id: UUID) -> ProtectedResource:
    """Read the OAuth metadata of a server's endpoint."""
    return _describe(server_id)


@router.get(f"{METADATA_PATH}/mcp")
def get_shared_oauth_metadata(workspace: str | None = None) -> ProtectedResource:
    """Read the OAuth metadata of the shared endpoint. It names the workspace's own issuer if `workspace` has one."""
    return _describe(None)


@router.get(METADATA_PATH)
def get_oauth_metadata() -> ProtectedResource:
    """Read the installation's OAuth metadata, which clients try when API Gateway has renamed the 401's header."""
    return _describe(None, whole_installation=True)


def _describe(server_id: UUID | None, *, whole_installation: bool = False) -> ProtectedResource:
    resource = mcp_access.resource(router.current_event.raw_event, server_id)
    issuer = issuers.for_resource(services().db, services().settings, resource)
    if issuer is None:
        raise NotFound("No OAuth issuer is set for this URL. Use an API key.")
    url = resource.base_url if whole_installation else resource.base_url + resource.path
    return ProtectedResource(resource=url, authorization_servers=[issuer.url])
