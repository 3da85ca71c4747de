"""Proof that each schedule fires, which runs cannot give when no work is due."""

from afterwit.db.database import Database
from afterwit.runs.kinds import Function


def record(db: Database, function: Function) -> None:
    sql = "insert into schedule_ticks (function) values (%s) on conflict (function) do update set last_at = now()"
    db.batch((sql, [function]))


def minutes_since(db: Database) -> dict[Function, int | None]:
    """How long ago each schedule last fired, or None if it never has."""
    (rows,) = db.batch(
        ("select function, extract(epoch from now() - last_at)::int / 60 as age from schedule_ticks", [])
    )
    ages = {row["function"]: row["age"] for row in rows}
    return {function: ages.get(function) for function in Function}
