"""One transaction inside one workspace. Row-level security hides every other workspace's rows from it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID, uuid4

from psycopg import Connection
from psycopg.abc import QueryNoTemplate
from psycopg.rows import TupleRow, class_row

Row = TypeVar("Row")
Query = QueryNoTemplate
Params = Sequence[Any] | Mapping[str, Any] | None


@dataclass(frozen=True)
class Transaction:
    connection: Connection[TupleRow]
    workspace_id: UUID

    def all(self, row_type: type[Row], sql: Query, params: Params = None) -> list[Row]:
        with self.connection.cursor(row_factory=class_row(row_type)) as cursor:
            return cursor.execute(sql, params).fetchall()

    def maybe(self, row_type: type[Row], sql: Query, params: Params = None) -> Row | None:
        rows = self.all(row_type, sql, params)
        return rows[0] if rows else None

    def one(self, row_type: type[Row], sql: Query, params: Params = None) -> Row:
        (row,) = self.all(row_type, sql, params)
        return row

    def rows(self, sql: Query, params: Params = None) -> list[TupleRow]:
        return self.connection.execute(sql, params).fetchall()

    def column(self, sql: Query, params: Params = None) -> list[Any]:
        return [row[0] for row in self.rows(sql, params)]

    def value(self, sql: Query, params: Params = None) -> Any:
        """The first column of the first row, or None if there is no row."""
        row = self.connection.execute(sql, params).fetchone()
        return row[0] if row else None

    def execute(self, sql: Query, params: Params = None) -> int:
        """Run a statement, and give the number of rows that it changed."""
        return self.connection.execute(sql, params).rowcount

    def stream(self, sql: Query, params: Params = None, *, batch_size: int = 2000) -> Iterator[TupleRow]:
        """Give the rows from a server-side cursor, so that memory does not follow their number."""
        with self.connection.cursor(f"stream_{uuid4().hex}") as cursor:
            cursor.itersize = batch_size
            yield from cursor.execute(sql, params)

    def lock(self, name: str) -> None:
        """Wait for this workspace's lock of that name, and hold it until the transaction ends."""
        self.execute("select pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"{self.workspace_id} {name}"])
