"""An admin's change to the workspace's settings."""

from pydantic import ConfigDict

from afterwit.db.transaction import Transaction
from afterwit.tenancy import audit, settings
from afterwit.tenancy.callers import Caller, Role
from afterwit.tenancy.inputs import Input, changed


class SettingsChange(Input, settings.WorkspaceSettings):
    """Only the settings that are sent change."""

    model_config = ConfigDict(frozen=True)


def update(tx: Transaction, caller: Caller, change: SettingsChange) -> settings.WorkspaceSettings:
    caller.require(Role.ADMIN)
    tx.lock("workspace")
    updated = changed(settings.load(tx), change)
    tx.execute("update workspaces set settings = settings || %s", [change.given()])
    audit.record(tx, caller, "settings.updated", tx.workspace_id, **change.given())
    return updated
