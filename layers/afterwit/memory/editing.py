"""Editing a memory in place. Its earlier wording stays in its history."""

from typing import Any
from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.errors import Conflict, Invalid
from afterwit.memory import _rows, access, screening
from afterwit.memory.items import Changes, Memory, Scope, Status
from afterwit.tenancy import audit, folders
from afterwit.tenancy.callers import Caller, MemoryAccess


def edit(tx: Transaction, caller: Caller, memory_id: UUID, changes: Changes) -> Memory:
    _rows.lock(tx)
    old = access.get(tx, caller, memory_id)
    _check_editable(caller, old)
    new = old.model_copy(update=_updates(tx, caller, old, changes))
    if new == old:
        return old
    screening.check(new)
    twins = _rows.twins(tx, old.owner_id, new.folder_id, new.content)
    if any(twin.id != old.id and twin.status is old.status is Status.APPLIED for twin in twins):
        raise Conflict("Another memory already says this.")
    # What a reviewer takes out of a proposal was never approved, so readers must not find it in the history.
    if new.content != old.content and old.status is Status.APPLIED:
        _keep_version(tx, old.id)
    memory = tx.one(
        Memory,
        """update memories
           set content = %(content)s, digest = %(digest)s, kind = %(kind)s, tags = %(tags)s, about = %(about)s,
               folder_id = %(folder_id)s, expires_at = %(expires_at)s, updated_at = clock_timestamp()
           where id = %(id)s returning *""",
        {**dict(new), "digest": _rows.digest(new.content)},
    )
    if new.folder_id != old.folder_id:
        sql = f"update memories set folder_id = %(new)s where id in ({_rows.EARLIER_VERSIONS})"
        tx.execute(
            f"{sql} and folder_id is not distinct from %(old)s",
            {"id": old.id, "old": old.folder_id, "new": new.folder_id},
        )
    _rows.publish(tx, memory, relink=new.about != old.about)
    if memory.scope is Scope.COMPANY:
        audit.record(tx, caller, "memory.edited", memory.id)
    return memory


def _check_editable(caller: Caller, memory: Memory) -> None:
    access.require_author(caller, memory)
    if memory.scope is Scope.PERSONAL:
        access.require(caller, MemoryAccess.PERSONAL)
    elif not access.may_review(caller):
        access.require(caller, MemoryAccess.CONTRIBUTE)
    if memory.replaced_by:
        raise Conflict("This is an earlier version, which cannot be edited.")


def _updates(tx: Transaction, caller: Caller, old: Memory, changes: Changes) -> dict[str, Any]:
    updates = changes.model_dump(include={"tags", "about", "expires_at"}, exclude_unset=True)
    updates["content"] = old.content if changes.content is None else changes.content.strip()
    updates["kind"] = changes.kind or old.kind
    if changes.folder and old.scope is Scope.PERSONAL:
        raise Invalid("folder: only a company memory can sit in a folder.")
    if "folder" in changes.model_fields_set:
        updates["folder_id"] = folders.resolve(tx, caller, changes.folder).id if changes.folder else None
        folders.check_move(tx, caller, old.folder_id, updates["folder_id"])
    return updates


def _keep_version(tx: Transaction, memory_id: UUID) -> None:
    columns = "owner_id, author_id, kind, content, digest, tags, about, folder_id, expires_at, created_at, updated_at"
    tx.execute(
        f"""insert into memories ({columns}, status, replaced_by)
            select {columns}, 'edited', id from memories where id = %s""",
        [memory_id],
    )
    _rows.trim_history(tx, memory_id)
