"""Passes a reviewer's decision to the feature that the item belongs to, which checks the reviewer's rights."""

from enum import StrEnum
from uuid import UUID

from pydantic import BaseModel, Field

from afterwit.db.database import Database
from afterwit.db.transaction import Transaction
from afterwit.errors import AfterwitError, Invalid, NotFound, TryLater
from afterwit.graph import pairs
from afterwit.graph.nodes import Reach
from afterwit.knowledge.curating import Edit
from afterwit.knowledge.sharing import deciding as documents
from afterwit.memory import review as memories
from afterwit.memory.items import Changes
from afterwit.review.items import ItemKind
from afterwit.skills import decisions as skills
from afterwit.skills import editing, library
from afterwit.skills.skill import Status
from afterwit.tenancy.callers import Caller, Role
from afterwit.tenancy.inputs import Input, validated

MAX_BULK_ITEMS = 200


class Decision(StrEnum):
    APPLY = "apply"
    DISMISS = "dismiss"
    UNDO = "undo"


class Approval(Input):
    edits: dict[str, str] = Field({}, examples=[{"instruction": "Send the country as two letters."}])
    """New values for the item's `editable` fields."""
    version: int | None = None
    """The item's version as you read it. If it has changed since, the answer is 409."""


class Bulk(Input):
    decision: Decision
    ids: list[UUID] = Field(min_length=1, max_length=MAX_BULK_ITEMS)
    versions: dict[UUID, int] = Field({}, fail_fast=True)
    """As `version` for one item."""


class Decided(BaseModel):
    id: UUID
    status: str | None = Field(description="Pending, applied or dismissed. Null if the decision was refused.")
    error: str | None = None


def decide(
    tx: Transaction, caller: Caller, reach: Reach, item_id: UUID, decision: Decision, approval: Approval
) -> Decided:
    caller.require(Role.EDITOR)
    kind = tx.value("select kind from reviewables where id = %s", [item_id])
    try:
        status = _DECIDERS[ItemKind(kind)](tx, caller, reach, item_id, decision, approval) if kind else None
    except NotFound:
        status = None  # A hidden item must look just like a missing one.
    if status is None:
        raise NotFound("No such item.")
    return Decided(id=item_id, status=status)


def decide_each(db: Database, caller: Caller, reach: Reach, bulk: Bulk) -> list[Decided]:
    """Each in a transaction of its own, so that one that is refused does not hold back the rest."""
    caller.require(Role.EDITOR)
    decided = []
    for item_id in bulk.ids:
        approval = Approval(version=bulk.versions.get(item_id))
        try:
            with db.transaction(caller.workspace_id) as tx:
                result = decide(tx, caller, reach, item_id, bulk.decision, approval)
        except TryLater:
            raise  # An outage is no refusal, and waiting for it at each item would outlast the request.
        except AfterwitError as error:
            result = Decided(id=item_id, status=None, error=str(error))
        decided.append(result)
    return decided


def _skill(tx: Transaction, caller: Caller, _: Reach, item_id: UUID, decision: Decision, approval: Approval) -> str:
    if not caller.has(Role.ADMIN):
        library.get(tx, caller, item_id)  # Or a refusal would show that a skill in a hidden folder exists.
    if decision is Decision.APPLY:
        fields = {**approval.edits, "status": Status.APPLIED, "version": approval.version}
        return editing.edit(tx, caller, item_id, validated(editing.SkillChanges, fields)).status
    return (
        skills.dismiss(tx, caller, item_id) if decision is Decision.DISMISS else skills.undo(tx, caller, item_id)
    ).status


def _memory(tx: Transaction, caller: Caller, _: Reach, item_id: UUID, decision: Decision, approval: Approval) -> str:
    if decision is Decision.APPLY:
        return memories.apply(
            tx, caller, item_id, validated(Changes, approval.edits) if approval.edits else None
        ).status
    return (memories.dismiss if decision is Decision.DISMISS else memories.undo)(tx, caller, item_id).status


def _document(tx: Transaction, caller: Caller, _: Reach, item_id: UUID, decision: Decision, approval: Approval) -> str:
    if decision is Decision.APPLY:
        return documents.apply(tx, caller, item_id, validated(Edit, approval.edits)).status
    return (documents.dismiss if decision is Decision.DISMISS else documents.undo)(tx, caller, item_id).status


def _pair(tx: Transaction, caller: Caller, reach: Reach, item_id: UUID, decision: Decision, approval: Approval) -> str:
    if approval.edits:
        raise Invalid("edits: a pair of entities has nothing to edit.")
    if decision is Decision.APPLY:
        return pairs.apply(tx, caller, reach, item_id).status
    return (pairs.dismiss if decision is Decision.DISMISS else pairs.undo)(tx, caller, reach, item_id).status


_DECIDERS = {
    ItemKind.SKILL: _skill,
    ItemKind.MERGE: _skill,
    ItemKind.RETIREMENT: _skill,
    ItemKind.MEMORY: _memory,
    ItemKind.DOCUMENT: _document,
    ItemKind.ENTITY_PAIR: _pair,
}
