"""Lists what waits for a caller: whatever they may decide on, and nothing else."""

from afterwit.db.paging import Page, PageRequest, cursor_after
from afterwit.db.transaction import Transaction
from afterwit.graph import pairs
from afterwit.graph.nodes import Reach
from afterwit.knowledge.sharing import proposals
from afterwit.memory import access as memory_access
from afterwit.memory import review as memory_review
from afterwit.review import cards
from afterwit.review.items import ReviewItem
from afterwit.skills import library
from afterwit.skills.skill import Status
from afterwit.tenancy.callers import Caller, Role

MAX_PAGE_CHARACTERS = 1_000_000
"""Documents and procedures are long, so a page may end before its `limit`."""


def waiting(tx: Transaction, caller: Caller, reach: Reach, page: PageRequest) -> Page[ReviewItem]:
    """Newest first. Every feature pages in that order, so one cursor serves them all."""
    one_more = PageRequest(page.limit + 1, page.cursor)
    items: list[ReviewItem] = []
    if caller.has(Role.ADMIN):
        skills = library.browse(tx, caller, library.Selection(status=Status.PENDING), None, one_more)
        items += cards.of_skills(tx, skills.items)
        items += map(cards.of_pair, pairs.listed(tx, caller, reach, pairs.Status.PENDING, one_more).items)
    if memory_access.may_review(caller):
        items += cards.of_memories(tx, memory_review.waiting(tx, caller, one_more).items)
    if caller.has(Role.EDITOR):
        items += map(cards.of_document, proposals.list_proposals(tx, caller, proposals.Status.PENDING, one_more).items)
    items.sort(key=lambda item: (item.created_at, item.id), reverse=True)

    size = 0
    for count, item in enumerate(items[:-1], start=1):
        size += len(item.model_dump_json())
        if count == page.limit or size > MAX_PAGE_CHARACTERS:
            return Page(items=items[:count], next_cursor=cursor_after(item.created_at, item.id))
    return Page(items=items)
