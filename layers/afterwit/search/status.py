"""How much the index holds."""

from pydantic import BaseModel

from afterwit.db.transaction import Transaction
from afterwit.search.kinds import Kind
from afterwit.tenancy.callers import Caller, Role


class Shelf(BaseModel):
    kind: Kind
    documents: int
    passages: int
    embedded_passages: int
    embedded_with: str | None
    """The model, then the width of its vectors."""


def describe(tx: Transaction, caller: Caller) -> list[Shelf]:
    caller.require(Role.ADMIN)
    return tx.all(
        Shelf,
        """select kind, count(id) as documents, shelf.passages, embedded_with,
                  coalesce(sum(embedded), 0) as embedded_passages
           from search_shelves shelf left join search_documents using (kind)
           group by kind, shelf.passages, embedded_with order by kind""",
    )
