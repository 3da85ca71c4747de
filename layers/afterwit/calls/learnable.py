"""Streams the calls that may be learned from, one tool at a time. A blocked call was never sent, so it is none."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.lessons.history import Call
from afterwit.lessons.shapes import Shape

WINDOW = timedelta(days=30)
MAX_MINED_CALLS = 1_000_000  # of one tool, the latest, so that it is mined within one invocation
MAX_MEASURED_CALLS = 20_000  # on each side of the moment, so that an effect is measured within one request

_END_OF_TIME = datetime(9999, 1, 1, tzinfo=UTC)


def tools_that_failed(tx: Transaction) -> list[UUID]:
    return tx.column(
        """select tool_id from calls
           where created_at > now() - %s and learnable and outcome = 'failed' and tool_id is not null
           group by tool_id having count(*) > 1""",
        [WINDOW],
    )


def by_session(tx: Transaction, tool_id: UUID) -> Iterator[Call]:
    order = 'session_id, member collate "C", created_at'
    return _stream(tx, tool_id, datetime.now(UTC) - WINDOW, _END_OF_TIME, MAX_MINED_CALLS, order)


def before(tx: Transaction, tool_id: UUID, moment: datetime) -> Iterator[Call]:
    return _stream(tx, tool_id, moment - WINDOW, moment, MAX_MEASURED_CALLS, "created_at")


def since(tx: Transaction, tool_id: UUID, moment: datetime) -> Iterator[Call]:
    return _stream(tx, tool_id, moment, _END_OF_TIME, MAX_MEASURED_CALLS, "created_at")


def blocked_since(tx: Transaction, tool_id: UUID, moment: datetime) -> int:
    sql = "select count(*) from calls where tool_id = %s and created_at >= %s and outcome = 'blocked'"
    return int(tx.value(sql, [tool_id, moment]))


def _stream(tx: Transaction, tool_id: UUID, start: datetime, end: datetime, limit: int, order: str) -> Iterator[Call]:
    rows = tx.stream(
        f"""select * from (
                select session_id, coalesce(member_id::text, imported_member, '') as member,
                       shape::text, kept_values::text, earlier, outcome = 'ok', error_code, created_at
                from calls where tool_id = %s and created_at >= %s and created_at < %s
                    and learnable and shape is not null and outcome <> 'blocked'
                order by created_at desc limit %s
            ) latest order by {order}""",
        [tool_id, start, end, limit],
    )
    for session_id, member, shape, values, earlier, ok, error_code, at in rows:
        yield Call(session_id.hex, member, partial(_shape, shape, values), earlier or (), ok, error_code, at)


def _shape(stored: str, values: str | None) -> Shape:
    shape: Shape = json.loads(stored)
    if values is not None:
        shape["values"] = json.loads(values)
    return shape
