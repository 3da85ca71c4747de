"""Reviewing company memory. Every decision can be undone, and repeating one is harmless."""

from uuid import UUID

from afterwit.db.paging import Page, PageRequest
from afterwit.db.transaction import Transaction
from afterwit.errors import Conflict
from afterwit.memory import _rows, access, editing, finding
from afterwit.memory.items import Changes, Memory, Scope, Status
from afterwit.tenancy import audit
from afterwit.tenancy.callers import Caller


def waiting(tx: Transaction, caller: Caller, page: PageRequest) -> Page[Memory]:
    """The proposals in folders that this reviewer may see."""
    access.require_reviewer(caller)
    return finding.listed(tx, caller, finding.Criteria(scope=Scope.COMPANY), Status.PENDING, page)


def apply(tx: Transaction, caller: Caller, memory_id: UUID, changes: Changes | None = None) -> Memory:
    """Serve an item, in place of the one that it replaces. With `changes`, edit it first."""
    memory = _lock_reviewable(tx, caller, memory_id)
    if changes:
        memory = editing.edit(tx, caller, memory_id, changes)
    if memory.status is Status.APPLIED:
        return memory
    memory = _rows.set_status(tx, memory_id, Status.APPLIED)
    _rows.take_effect(tx, memory)
    _rows.check_limits(tx, memory)
    _rows.propose_pairs_soon(tx, memory)
    audit.record(tx, caller, "memory.applied", memory_id)
    return memory


def dismiss(tx: Transaction, caller: Caller, memory_id: UUID) -> Memory:
    """Decline a proposal, or stop serving an item. An agent that saves it again does not bring it back."""
    memory = _lock_reviewable(tx, caller, memory_id)
    if memory.status is Status.DISMISSED:
        return memory
    audit.record(tx, caller, "memory.dismissed", memory_id)
    return _rows.set_status(tx, memory_id, Status.DISMISSED)


def undo(tx: Transaction, caller: Caller, memory_id: UUID) -> Memory:
    """Put an item back among those that wait, and serve again what it had replaced."""
    memory = _lock_reviewable(tx, caller, memory_id)
    if memory.status is Status.PENDING:
        return memory
    tx.execute(
        "update memories set status = 'applied', replaced_by = null where replaced_by = %s and status = 'replaced'",
        [memory_id],
    )
    audit.record(tx, caller, "memory.reopened", memory_id)
    return _rows.set_status(tx, memory_id, Status.PENDING)


def _lock_reviewable(tx: Transaction, caller: Caller, memory_id: UUID) -> Memory:
    access.require_reviewer(caller)
    _rows.lock(tx)
    memory = access.get(tx, caller, memory_id)
    if memory.scope is Scope.PERSONAL:
        raise Conflict("A personal memory is not reviewed.")
    if memory.replaced_by:
        raise Conflict("This memory has since been replaced.")
    return memory
