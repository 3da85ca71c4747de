"""What deleting a folder asks of memory."""

from uuid import UUID

from afterwit.db.transaction import Transaction


def move_all(tx: Transaction, from_id: UUID, to_id: UUID | None) -> int:
    """Move every item, whatever its status. The caller has checked that this widens no audience."""
    return tx.execute("update memories set folder_id = %s where folder_id = %s", [to_id, from_id])
