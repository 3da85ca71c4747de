"""Merging entities. Only people do it, since a wrong merge mixes what is known of two things."""

from afterwit.db.transaction import Transaction
from afterwit.errors import Conflict
from afterwit.graph import entities
from afterwit.graph.names import canonical_id


def merge(tx: Transaction, alias_id: str, entity_id: str) -> None:
    """Make one entity an alias of another. Both must exist; a repeat is harmless."""
    entities.lock(tx)
    canonical: dict[str, str] = dict(
        tx.rows("select id, canonical_id from entities where id in (%s, %s)", [alias_id, entity_id])
    )
    if canonical[alias_id] == canonical[entity_id]:
        return
    if canonical[alias_id] != alias_id:
        raise Conflict(f"'{alias_id}' is already an alias of another entity. Remove that alias first.")
    _point(tx, alias_id, entity_id, canonical[entity_id])


def split(tx: Transaction, alias_id: str) -> None:
    """Undo a merge: the alias is an entity again, with the edges and aliases that it brought."""
    entities.lock(tx)
    _point(tx, alias_id, None, alias_id)


def adopt(tx: Transaction, entity_id: str, names: list[str]) -> None:
    """Take over aliases from another installation, but for names that already mean something here."""
    entities.lock(tx)
    for name in names:
        if not tx.value("select exists (select from entities where id = %s)", [canonical_id(name)]):
            merge(tx, entities.ensure(tx, [entities.Name(name)])[0], entity_id)


def _point(tx: Transaction, alias_id: str, merged_into: str | None, canonical: str) -> None:
    before = tx.value("select canonical_id from entities where id = %s", [alias_id])
    tx.execute("update entities set merged_into = %s where id = %s", [merged_into, alias_id])
    family = tx.column(
        """
        with recursive family (id) as (
            select %s::text union select entities.id from entities join family on entities.merged_into = family.id
        )
        update entities set canonical_id = %s where id in (select id from family) returning id
        """,
        [alias_id, canonical],
    )
    for end in ("subject", "object"):
        tx.execute(
            f"update edges set {end}_id = %s where {end}_id = %s and {end}_type = 'entity' and {end}_origin = any(%s)",
            [canonical, before, family],
        )
