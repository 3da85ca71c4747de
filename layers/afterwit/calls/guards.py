"""Decides which of the calls that a guard meets are sent anyway, so that a changed upstream is noticed."""

from uuid import UUID

from afterwit.db.database import Statement

ONE_IN = 20


def count(tool_id: UUID, lesson_key: str) -> Statement:
    """Counts a call against a guard. The one row that it gives says whether to `let_through` this call."""
    return (
        f"""insert into guard_counts as g (tool_id, lesson_key) select id, %s from tools where id = %s
            on conflict (workspace_id, tool_id, lesson_key) do update set calls = g.calls + 1
            returning mod(calls, {ONE_IN}) = 0 as let_through""",
        [lesson_key, tool_id],
    )
