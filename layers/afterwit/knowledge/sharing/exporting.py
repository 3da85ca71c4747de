"""Reads units as documents that can travel."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from pydantic import BaseModel

from afterwit.db.paging import Page, PageRequest, fetch_page
from afterwit.db.transaction import Transaction
from afterwit.graph import entities
from afterwit.knowledge import archive, units
from afterwit.knowledge.categories import Category
from afterwit.knowledge.relations import RELATIONS
from afterwit.knowledge.sharing.document import MAX_LINKS, Document, SharedEntity
from afterwit.knowledge.units import Unit

MAX_DOCUMENTS_PER_PAGE = 10
"""Ten of the longest documents fit one reply."""

_SHARED = "owner_id is null and tier <> 'segmented' and not hidden"


class Tombstone(BaseModel):
    id: UUID
    created_at: datetime


def list_shared(tx: Transaction, page: PageRequest) -> Page[Document]:
    """The workspace-wide documents, archived ones too."""
    page = PageRequest(min(page.limit, MAX_DOCUMENTS_PER_PAGE), page.cursor)
    found = fetch_page(tx, Unit, f"{units.SELECT} where {_SHARED}", None, page, newest_first=False)
    return Page(items=[as_document(tx, unit) for unit in found.items], next_cursor=found.next_cursor)


def list_deleted(tx: Transaction, page: PageRequest) -> Page[Tombstone]:
    return fetch_page(tx, Tombstone, "select * from unit_tombstones", None, page)


def as_document(tx: Transaction, unit: Unit) -> Document:
    ((author, origin_session),) = tx.rows("select author, origin_session from units where id = %s", [unit.id])
    links = _links(tx, unit.id)
    banner, text = archive.split_banner(unit)
    return Document(
        **unit.model_dump(
            include={"id", "topic", "category", "relevance", "project", "agent", "occurred_at", "superseded_by"}
        ),
        text=text,
        banner=banner,
        custom_category=tx.maybe(Category, "select * from categories where id = %s", [unit.category]),
        entities=_entities(tx, links["mentions"]),
        relations={relation: [UUID(other) for other in links[relation]] for relation in RELATIONS if links[relation]},
        author=author,
        session_id=unit.session_id or origin_session,
        shared_at=unit.revised_at,
    )


def _links(tx: Transaction, unit_id: UUID) -> defaultdict[str, list[str]]:
    """Its entities, and its relations to other shared documents."""
    rows = tx.rows(
        f"""select predicate, (array_agg(distinct object_id))[:{MAX_LINKS}] from edges
            where subject_id = %s and not rejected and case when object_type = 'unit'
                then exists (select from units where id = object_id::uuid and {_SHARED}) else true end
            group by predicate""",
        [str(unit_id)],
    )
    return defaultdict(list, rows)


def _entities(tx: Transaction, entity_ids: Sequence[str]) -> list[SharedEntity]:
    return [
        SharedEntity(label=entity.label, entity_type=entity.type, aliases=entity.aliases[:MAX_LINKS])
        for entity in entities.get_many(tx, entity_ids)
    ]
