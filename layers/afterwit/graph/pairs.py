"""Proposed pairs of entities, and their review. A pair is shown only to an admin who can see both of its names."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from pydantic import BaseModel

from afterwit.db.paging import Page, PageRequest, fetch_page
from afterwit.db.transaction import Transaction
from afterwit.errors import Conflict, Invalid, NotFound
from afterwit.graph import aliases, entities, likeness
from afterwit.graph.nodes import Reach
from afterwit.tenancy import audit
from afterwit.tenancy.callers import Caller, Role

MAX_PENDING = 200


class Status(StrEnum):
    PENDING = "pending"
    APPLIED = "applied"
    DISMISSED = "dismissed"


class Pair(BaseModel):
    """Applying it makes the first entity an alias of the second."""

    id: UUID
    created_at: datetime
    alias_id: str
    alias_label: str
    entity_id: str
    entity_label: str
    reason: str
    status: Status


def propose(tx: Transaction, shared: Reach) -> int:
    """Bring the waiting pairs up to date, and count them. `shared` must hold nothing personal."""
    entities.lock(tx)
    ids = tx.column(
        f"select id from entities where id = canonical_id and {shared.sees_entity('entities.id')}", shared.params
    )
    stored = {frozenset(row[2:]): row for row in tx.rows("select id, status, alias_id, entity_id from entity_pairs")}
    settled = {names for names, row in stored.items() if row[1] != Status.PENDING}
    likely = [each for each in likeness.find(ids) if frozenset(each[:2]) not in settled][:MAX_PENDING]
    kept = settled | {frozenset(each[:2]) for each in likely}
    tx.execute(
        "delete from entity_pairs where id = any(%s)", [[row[0] for names, row in stored.items() if names not in kept]]
    )
    with tx.connection.cursor() as cursor:
        cursor.executemany(
            "insert into entity_pairs (alias_id, entity_id, reason) values (%s, %s, %s)",
            [each for each in likely if frozenset(each[:2]) not in stored],
        )
    return len(likely)


def listed(tx: Transaction, caller: Caller, reach: Reach, status: Status, page: PageRequest) -> Page[Pair]:
    caller.require(Role.ADMIN)
    sql = f"{_select(reach)} and pair.status = %(status)s"
    return fetch_page(tx, Pair, sql, {**reach.params, "status": status}, page)


def apply(tx: Transaction, caller: Caller, reach: Reach, pair_id: UUID, keep: str | None = None) -> Pair:
    """Merge the two. `keep` turns the pair round, by naming the entity that is to stay."""
    pair = _lock(tx, caller, reach, pair_id)
    if keep not in (None, pair.entity_id, pair.alias_id):
        raise Invalid(f"keep: give '{pair.entity_id}' or '{pair.alias_id}'.")
    if pair.status is Status.APPLIED:
        return pair
    if keep == pair.alias_id:
        tx.execute("update entity_pairs set alias_id = entity_id, entity_id = alias_id where id = %s", [pair_id])
        pair = _lock(tx, caller, reach, pair_id)
    aliases.merge(tx, pair.alias_id, pair.entity_id)
    tx.execute("update entities set curated = true where id = %s", [pair.alias_id])
    return _set_status(tx, caller, pair, Status.APPLIED, "entity_pair.applied")


def dismiss(tx: Transaction, caller: Caller, reach: Reach, pair_id: UUID) -> Pair:
    """Keep the two apart. The pair is not proposed again."""
    pair = _lock(tx, caller, reach, pair_id)
    if pair.status is Status.APPLIED:
        raise Conflict("This pair has been merged. Undo that first.")
    return _set_status(tx, caller, pair, Status.DISMISSED, "entity_pair.dismissed")


def undo(tx: Transaction, caller: Caller, reach: Reach, pair_id: UUID) -> Pair:
    """Put a pair back among those that wait, parting its entities if it had merged them."""
    pair = _lock(tx, caller, reach, pair_id)
    if tx.value("select merged_into from entities where id = %s", [pair.alias_id]) == pair.entity_id:
        aliases.split(tx, pair.alias_id)
    return _set_status(tx, caller, pair, Status.PENDING, "entity_pair.reopened")


def _select(reach: Reach) -> str:
    return f"""
        select pair.*, one.label as alias_label, other.label as entity_label
        from entity_pairs pair
        join entities one on one.id = pair.alias_id join entities other on other.id = pair.entity_id
        where {reach.sees_entity("one.canonical_id")} and {reach.sees_entity("other.canonical_id")}
    """


def _lock(tx: Transaction, caller: Caller, reach: Reach, pair_id: UUID) -> Pair:
    caller.require(Role.ADMIN)
    entities.lock(tx)
    pair = tx.maybe(Pair, f"{_select(reach)} and pair.id = %(id)s", {**reach.params, "id": pair_id})
    if pair is None:
        raise NotFound("There is no such pair.")
    return pair


def _set_status(tx: Transaction, caller: Caller, pair: Pair, status: Status, action: str) -> Pair:
    if pair.status is not status:
        tx.execute("update entity_pairs set status = %s where id = %s", [status, pair.id])
        audit.record(tx, caller, action, pair.id)
    return pair.model_copy(update={"status": status})
