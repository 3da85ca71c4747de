from aws_lambda_powertools.event_handler.router import APIGatewayHttpRouter

from afterwit.lifecycle.transfer import exporting, importing
from afterwit.lifecycle.transfer.exporting import ExportPage, ExportScope
from afterwit.lifecycle.transfer.importing import ImportedPage, ImportPage
from afterwit_functions.admin.common import Cursor, SignedIn, transaction

router = APIGatewayHttpRouter()


@router.get("/api/export")
def export_workspace(caller: SignedIn, scope: ExportScope = ExportScope.WORKSPACE, cursor: Cursor = None) -> ExportPage:
    """Export the workspace, as an admin, or what is personal to you. It holds no credentials and no keys."""
    with transaction(caller) as tx:
        return exporting.export_page(tx, caller, scope, cursor)


@router.post("/api/import")
def import_workspace(caller: SignedIn, body: ImportPage) -> ImportedPage:
    """Import a page of an export into this workspace. Send the pages in order; sending one again is harmless."""
    with transaction(caller) as tx:
        return importing.import_page(tx, caller, body)
