"""Documents that wait for an editor or admin: a member's offer of their own, or an import."""

from datetime import datetime
from enum import StrEnum
from typing import Literal
from uuid import UUID, uuid5

from pydantic import BaseModel, computed_field

from afterwit.db.paging import Page, PageRequest, fetch_page
from afterwit.db.transaction import Transaction
from afterwit.errors import Conflict, NotFound
from afterwit.knowledge import units
from afterwit.knowledge.sharing.document import Document
from afterwit.knowledge.sharing.exporting import as_document
from afterwit.knowledge.units import Tier
from afterwit.tenancy.callers import Caller, Role
from afterwit.text.orders import find_order

MAX_PENDING = 1000
"""Of one member."""

ProposalKind = Literal["offer", "import"]

_SELECT = """
    select proposal.*, members.email as proposer, exists (select from units where units.id = unit_id) as is_published
    from document_proposals proposal left join members on members.id = proposer_id
    where (%(is_reviewer)s or proposer_id = %(member_id)s)
        and not exists (select from units where units.id in (unit_id, offered_id) and hidden)
"""


class Status(StrEnum):
    PENDING = "pending"
    APPLIED = "applied"
    DISMISSED = "dismissed"


class Proposal(BaseModel):
    id: UUID
    kind: ProposalKind
    status: Status
    unit_id: UUID
    is_published: bool
    """Whether the workspace has a version of this document, which applying replaces."""
    document: Document
    proposer: str | None
    decided_at: datetime | None
    created_at: datetime

    @computed_field  # type: ignore[prop-decorator]
    @property
    def warning(self) -> str | None:
        """Why the text reads like an order aimed at an assistant, if it does."""
        return find_order(self.document.text)


def list_proposals(tx: Transaction, caller: Caller, status: Status | None, page: PageRequest) -> Page[Proposal]:
    """Editors and admins see all of them, and others their own."""
    params = {"status": status, "is_reviewer": caller.has(Role.EDITOR), "member_id": caller.member_id}
    return fetch_page(tx, Proposal, f"{_SELECT} and status = coalesce(%(status)s, status)", params, page)


def get(tx: Transaction, caller: Caller, proposal_id: UUID) -> Proposal:
    params = {"id": proposal_id, "is_reviewer": caller.has(Role.EDITOR), "member_id": caller.member_id}
    proposal = tx.maybe(Proposal, f"{_SELECT} and proposal.id = %(id)s", params)
    if proposal is None:
        raise NotFound("No such proposal.")
    return proposal


def offer(tx: Transaction, caller: Caller, unit_id: UUID) -> Proposal:
    """Propose a copy of a personal document. It names neither the session nor any other personal unit."""
    units.lock(tx)
    unit = units.get(tx, caller, unit_id)
    if unit.owner_id is None or unit.tier is not Tier.CANONICAL:
        raise Conflict("Only a personal, canonical document can be offered.")
    copy = as_document(tx, unit).model_copy(update={"id": uuid5(unit.id, "offer"), "session_id": None, "relations": {}})
    tx.execute("delete from unit_tombstones where id = %s", [copy.id])
    proposal_id = seen(tx, copy) or propose(tx, caller, "offer", copy, offered_id=unit.id)
    return get(tx, caller, proposal_id)


def seen(tx: Transaction, document: Document) -> UUID | None:
    """The proposal of this very version, whatever became of it."""
    found: UUID | None = tx.value(
        "select id from document_proposals where unit_id = %s and digest = %s", [document.id, document.digest()]
    )
    return found


def propose(
    tx: Transaction, caller: Caller, kind: ProposalKind, document: Document, offered_id: UUID | None = None
) -> UUID:
    """It takes the place of an earlier version from this member that still waits."""
    mine = "document_proposals where proposer_id = %s and status = 'pending'"
    tx.execute(f"delete from {mine} and unit_id = %s", [caller.member_id, document.id])
    if tx.value(f"select count(*) from {mine}", [caller.member_id]) >= MAX_PENDING:
        raise Conflict(f"{MAX_PENDING:,} of your documents wait for review already. Ask an editor to go through them.")
    proposal_id: UUID = tx.value(
        """insert into document_proposals (kind, unit_id, digest, document, offered_id, proposer_id)
           values (%s, %s, %s, %s, %s, %s) returning id""",
        [kind, document.id, document.digest(), document.model_dump(mode="json"), offered_id, caller.member_id],
    )
    return proposal_id


def withdraw(tx: Transaction, caller: Caller, proposal_id: UUID) -> None:
    units.lock(tx)
    get(tx, caller, proposal_id)
    sql = "delete from document_proposals where id = %s and proposer_id = %s and status <> 'applied'"
    if not tx.execute(sql, [proposal_id, caller.member_id]):
        raise Conflict("Only whoever proposed a document can withdraw it, and only while it is not applied.")
