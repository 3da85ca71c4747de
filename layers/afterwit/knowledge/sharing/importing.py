"""Takes in documents from a shared folder. An editor's or admin's apply at once, and anyone else's wait for review."""

from collections import Counter
from uuid import UUID

from pydantic import BaseModel, Field

from afterwit.db.transaction import Transaction
from afterwit.graph.names import canonical_id
from afterwit.knowledge import categories, units
from afterwit.knowledge.categories import MAX_CUSTOM_CATEGORIES, Category
from afterwit.knowledge.sharing import deciding, proposals
from afterwit.knowledge.sharing.document import Document
from afterwit.knowledge.sharing.exporting import as_document
from afterwit.tenancy.callers import Caller, Role
from afterwit.tenancy.inputs import Input

MAX_DOCUMENTS_PER_IMPORT = 50
_CONTENT = {"topic", "text", "category", "project", "banner"}


class Import(Input):
    documents: list[Document] = Field([], max_length=MAX_DOCUMENTS_PER_IMPORT)
    categories: list[Category] = Field([], max_length=MAX_CUSTOM_CATEGORIES)
    """Added at once for an editor or admin. For anyone else, a category comes only with an applied document."""


class Imported(BaseModel):
    created: int = 0
    updated: int = 0
    pending: int = 0
    unchanged: int = 0
    categories_added: int = 0


def take_in(tx: Transaction, caller: Caller, batch: Import) -> Imported:
    units.lock(tx)
    added = categories.adopt(tx, batch.categories) if caller.has(Role.EDITOR) else 0
    outcomes = Counter(_take_in(tx, caller, document.made_safe()) for document in batch.documents)
    return Imported(**outcomes, categories_added=added)


def _take_in(tx: Transaction, caller: Caller, document: Document) -> str:
    is_closed = tx.value(
        """select exists (select from unit_tombstones where id = %(id)s)
               or exists (select from units where id = %(id)s and (owner_id is not null or hidden))""",
        {"id": document.id},
    )
    if is_closed:
        return "unchanged"
    present = [as_document(tx, unit) for unit in units.load(tx, [document.id])]
    if present and not _improves(document, present[0]):
        return "unchanged"
    earlier = proposals.seen(tx, document)
    if earlier and not (caller.has(Role.EDITOR) and _waits_for(tx, caller, earlier)):
        return "unchanged"
    proposal_id = earlier or proposals.propose(tx, caller, "import", document)
    if not caller.has(Role.EDITOR):
        return "pending"
    deciding.apply(tx, caller, proposal_id)
    return "updated" if present else "created"


def _waits_for(tx: Transaction, caller: Caller, proposal_id: UUID) -> bool:
    """A reviewer's own import is pending only if it was undone, and then it must stay so."""
    sql = "select status = 'pending' and proposer_id is distinct from %s from document_proposals where id = %s"
    return bool(tx.value(sql, [caller.member_id, proposal_id]))


def _improves(incoming: Document, present: Document) -> bool:
    if incoming.shared_at and present.shared_at and incoming.shared_at < present.shared_at:
        return False
    is_reworded = incoming.model_dump(include=_CONTENT) != present.made_safe().model_dump(include=_CONTENT)
    return is_reworded or not _links(incoming) <= _links(present)


def _links(document: Document) -> set[tuple[str, object]]:
    names = {("entity", canonical_id(name)) for each in document.entities for name in (each.label, *each.aliases)}
    return {*names, *((relation, other) for relation, others in document.relations.items() for other in others)}
