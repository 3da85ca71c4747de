"""An editor's or admin's word on a proposed document. Each decision can be undone."""

from typing import Any
from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.errors import Conflict
from afterwit.knowledge import archive, units
from afterwit.knowledge.curating import Edit
from afterwit.knowledge.sharing import proposals, publishing
from afterwit.knowledge.sharing.document import Document
from afterwit.knowledge.sharing.exporting import as_document
from afterwit.knowledge.sharing.proposals import Proposal, Status
from afterwit.tenancy import audit
from afterwit.tenancy.callers import Caller, Role


def apply(tx: Transaction, caller: Caller, proposal_id: UUID, edit: Edit | None = None) -> Proposal:
    """Publish it to the workspace, with the reviewer's changes if there are any."""
    proposal = _lock(tx, caller, proposal_id)
    document = proposal.document
    is_edited = bool(edit and edit.given())
    if proposal.status is Status.APPLIED and not is_edited:
        return proposal
    _require_pending(proposal)
    if edit and is_edited:
        changes = edit.over(document.topic, document.text, document.category)
        document = document.model_copy(update={**changes, "shared_at": None})
    present = [as_document(tx, unit).model_dump(mode="json") for unit in units.load(tx, [document.id])]
    publishing.publish(tx, document, proposal.kind)
    return _decide(tx, caller, proposal, Status.APPLIED, replaced=next(iter(present), None))


def dismiss(tx: Transaction, caller: Caller, proposal_id: UUID) -> Proposal:
    proposal = _lock(tx, caller, proposal_id)
    if proposal.status is Status.DISMISSED:
        return proposal
    _require_pending(proposal)
    return _decide(tx, caller, proposal, Status.DISMISSED)


def undo(tx: Transaction, caller: Caller, proposal_id: UUID) -> Proposal:
    """Make it pending again. If it was applied, the workspace gets back what it had before."""
    proposal = _lock(tx, caller, proposal_id)
    if proposal.status is Status.PENDING:
        return proposal
    if proposal.status is Status.APPLIED:
        later = "select true from document_proposals where unit_id = %s and status = 'applied' and decided_at > %s"
        if tx.value(later, [proposal.unit_id, proposal.decided_at]):
            raise Conflict("A later version of this document has been applied. Undo that one first.")
        if replaced := tx.value("select replaced from document_proposals where id = %s", [proposal_id]):
            publishing.revert(tx, Document.model_validate(replaced), proposal.kind)
        else:
            archive.delete(tx, [proposal.unit_id])
    return _decide(tx, caller, proposal, Status.PENDING)


def _lock(tx: Transaction, caller: Caller, proposal_id: UUID) -> Proposal:
    caller.require(Role.EDITOR)
    units.lock(tx)
    return proposals.get(tx, caller, proposal_id)


def _require_pending(proposal: Proposal) -> None:
    if proposal.status is not Status.PENDING:
        raise Conflict(f"This proposal is {proposal.status}. Undo that first.")


def _decide(
    tx: Transaction, caller: Caller, proposal: Proposal, status: Status, replaced: dict[str, Any] | None = None
) -> Proposal:
    tx.execute(
        """update document_proposals
           set status = %s, replaced = %s, decided_at = case when %s then clock_timestamp() end where id = %s""",
        [status, replaced, status is not Status.PENDING, proposal.id],
    )
    audit.record(
        tx, caller, f"document.{'undone' if status is Status.PENDING else status}", proposal.id, kind=proposal.kind
    )
    return proposals.get(tx, caller, proposal.id)
