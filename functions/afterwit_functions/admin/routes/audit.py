from aws_lambda_powertools.event_handler.router import APIGatewayHttpRouter

from afterwit.db.paging import DEFAULT_PAGE_SIZE, Page, PageRequest
from afterwit.tenancy import audit
from afterwit.tenancy.audit import AuditEntry
from afterwit_functions.admin.common import Cursor, Limit, SignedIn, transaction

router = APIGatewayHttpRouter()


@router.get("/api/audit")
def list_audit_entries(
    caller: SignedIn, action: str | None = None, limit: Limit = DEFAULT_PAGE_SIZE, cursor: Cursor = None
) -> Page[AuditEntry]:
    """Read the audit log, newest first."""
    with transaction(caller) as tx:
        return audit.list_entries(tx, caller, action, PageRequest(limit, cursor))
