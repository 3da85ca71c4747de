from aws_lambda_powertools.event_handler.router import APIGatewayHttpRouter

from afterwit.lifecycle import consent
from afterwit.tenancy.configuring import SettingsChange
from afterwit.tenancy.settings import WorkspaceSettings
from afterwit_functions.admin.common import SignedIn, transaction

router = APIGatewayHttpRouter()


@router.get("/api/settings")
def get_settings(caller: SignedIn) -> WorkspaceSettings:
    """Read the workspace's settings. Every member may, since they say what is kept of their calls."""
    return caller.settings


@router.patch("/api/settings")
def update_settings(caller: SignedIn, body: SettingsChange) -> WorkspaceSettings:
    """Change the workspace's settings."""
    with transaction(caller) as tx:
        return consent.update_settings(tx, caller, body)
