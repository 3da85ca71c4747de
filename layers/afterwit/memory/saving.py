"""Saving a memory: once only, with its near-duplicates pointed out."""

from uuid import UUID

from pydantic import BaseModel, Field

from afterwit.db.transaction import Transaction
from afterwit.errors import Conflict, Invalid
from afterwit.memory import _rows, access, editing, finding, review, screening
from afterwit.memory.items import Changes, Draft, Memory, Scope, Status
from afterwit.tenancy import audit, folders
from afterwit.tenancy.callers import Caller, MemoryAccess


class Saved(Memory):
    created: bool = Field(description="False if the same thing had been saved before. This is then that item.")
    similar: list[Memory] = Field(description="Near-duplicates, which this item may have been meant to replace.")


def save(tx: Transaction, caller: Caller, draft: Draft, *, by_agent: bool) -> Saved:
    """A company item waits for review, unless a reviewer saves it in person."""
    is_reviewed = draft.scope is Scope.COMPANY and not by_agent and access.may_review(caller)
    if not is_reviewed:
        access.require(caller, MemoryAccess.PERSONAL if draft.scope is Scope.PERSONAL else MemoryAccess.CONTRIBUTE)
    draft = draft.model_copy(update={"content": draft.content.strip()})
    screening.check(draft)
    _rows.lock(tx)
    old = access.get(tx, caller, draft.replaces) if draft.replaces else None
    folder_id = _folder_id(tx, caller, draft, old)
    owner_id = caller.member_id if draft.scope is Scope.PERSONAL else None
    twins = _rows.twins(tx, owner_id, folder_id, draft.content)
    if twin := next((twin for twin in twins if draft.replaces in (None, twin.replaces)), None):
        return _reply(tx, caller, _save_again(tx, caller, twin, draft, is_reviewed=is_reviewed), created=False)
    if old:
        draft = _as_successor(draft, old)
        _withdraw(tx, caller, twins)
    status = Status.APPLIED if owner_id or is_reviewed else Status.PENDING
    memory = _insert(tx, caller, draft, _Place(owner_id=owner_id, folder_id=folder_id, status=status))
    if is_reviewed:
        audit.record(tx, caller, "memory.created", memory.id)
    return _reply(tx, caller, memory, created=True)


class _Place(BaseModel):
    owner_id: UUID | None
    folder_id: UUID | None
    status: Status


def _folder_id(tx: Transaction, caller: Caller, draft: Draft, old: Memory | None) -> UUID | None:
    if draft.folder and draft.scope is Scope.PERSONAL:
        raise Invalid("folder: only a company memory can sit in a folder.")
    if not draft.folder:
        return old.folder_id if old else None
    folder_id = folders.resolve(tx, caller, draft.folder).id
    if old:
        folders.check_move(tx, caller, old.folder_id, folder_id)
    return folder_id


def _save_again(tx: Transaction, caller: Caller, twin: Memory, draft: Draft, *, is_reviewed: bool) -> Memory:
    """Add the new tags, names and expiry to the item that exists, where that needs no review."""
    if twin.scope is Scope.COMPANY and not is_reviewed:
        # The item may be someone else's proposal, of which the caller should learn only that it exists.
        return (
            twin
            if twin.status is Status.APPLIED
            else twin.model_copy(update=draft.model_dump(include={"tags", "about"}))
        )
    changes = Changes(
        tags=twin.tags + draft.tags, about=twin.about + draft.about, expires_at=draft.expires_at or twin.expires_at
    )
    if is_reviewed:
        return review.apply(tx, caller, twin.id, changes)
    return editing.edit(tx, caller, twin.id, changes)


def _as_successor(draft: Draft, old: Memory) -> Draft:
    """A replacement keeps the kind, tags and names of the old item, unless it gives its own."""
    if old.scope is not draft.scope:
        raise Invalid(f"replaces: a {old.scope} memory can be replaced only by another. Set scope to '{old.scope}'.")
    if old.status is not Status.APPLIED:
        raise Conflict(f"replaces: that memory is {old.status}, and only one in use can be replaced.")
    return draft.model_copy(update=old.model_dump(include={"kind", "tags", "about"} - draft.model_fields_set))


def _withdraw(tx: Transaction, caller: Caller, twins: list[Memory]) -> None:
    """An agent that is shown a near-duplicate saves its proposal again as a replacement. One of the two should wait."""
    own = [twin.id for twin in twins if twin.status is Status.PENDING and twin.author_id == caller.member_id]
    tx.execute("delete from memories where id = any(%s)", [own])


def _insert(tx: Transaction, caller: Caller, draft: Draft, place: _Place) -> Memory:
    memory = tx.one(
        Memory,
        """insert into memories (
               owner_id, author_id, kind, content, digest, tags, about, folder_id, status, replaces, expires_at
           ) values (
               %(owner_id)s, %(author_id)s, %(kind)s, %(content)s, %(digest)s, %(tags)s, %(about)s, %(folder_id)s,
               %(status)s, %(replaces)s, %(expires_at)s
           ) returning *""",
        {**dict(draft), **dict(place), "author_id": caller.member_id, "digest": _rows.digest(draft.content)},
    )
    if memory.status is Status.APPLIED:
        _rows.take_effect(tx, memory)
    _rows.check_limits(tx, memory)
    _rows.publish(tx, memory)
    return memory


def _reply(tx: Transaction, caller: Caller, memory: Memory, *, created: bool) -> Saved:
    return Saved(**dict(memory), created=created, similar=finding.similar(tx, caller, memory))
