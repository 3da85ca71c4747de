"""A line of an export, and the columns that it may have."""

from typing import Any, Literal

from pydantic import Field

from afterwit.db.transaction import Transaction
from afterwit.lifecycle.transfer.parts import Part
from afterwit.tenancy.inputs import Input

SETTINGS = "settings"
WITHHELD = "withheld"
"""Says which secrets a connector had, so that whoever imports it knows what to set again."""


class Record(Input):
    table: str = Field(max_length=63, examples=["roles"])
    kind: Literal["row", "links"] = "row"
    row: dict[str, Any] = Field(examples=[{"id": "3f2b8c1e-6d54-4a0b-9c7e-5a1d2e8f4b60", "name": "Finance"}])


def column_types(tx: Transaction, part: Part) -> dict[str, str]:
    """The columns that travel, with their SQL types. They come from the catalogue, so a new one is not forgotten."""
    columns = tx.rows(
        """select attname, format_type(atttypid, null) from pg_attribute
           where attrelid = %s::regclass and attnum > 0 and not attisdropped and attgenerated = '' order by attnum""",
        [part.table],
    )
    return {name: type_ for name, type_ in columns if name not in ("workspace_id", *part.left_out)}
