"""Removes what was kept by consent. Who called which tool, when and with what outcome stays in the log."""

from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.runs.kinds import Kind
from afterwit.runs.schedule import mark_due


def erase_member(tx: Transaction, member_id: UUID) -> int:
    """Erase a member's intents, marks, shapes, values and hashes, and return the number of calls that had any."""
    erased = tx.execute(
        """update calls
           set learnable = false, intent = null, shape = null, earlier = null, kept_values = null, identifiers = null
           where member_id = %s and learnable""",
        [member_id],
    )
    return _mine_again_if(tx, erased)


def erase_values(tx: Transaction) -> int:
    """Erase the tokens and numbers that `keep_values` allowed."""
    return _mine_again_if(tx, tx.execute("update calls set kept_values = null where kept_values is not null"))


def _mine_again_if(tx: Transaction, erased: int) -> int:
    if erased:
        mark_due(tx, Kind.MINE_LESSONS)  # The miner withdraws the proposals that rested on them.
    return erased
