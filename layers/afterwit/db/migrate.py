"""Applies the numbered SQL files in `migrations/`. A released file is never edited, and migrations only add."""

from importlib.resources import files
from typing import Any

from psycopg import Connection

APP_ROLE = "afterwit_app"

_FOLDER = files("afterwit.db") / "migrations"


def known_migrations() -> list[str]:
    return sorted(file.name.removesuffix(".sql") for file in _FOLDER.iterdir() if file.name.endswith(".sql"))


def migrate(connection: Connection[Any]) -> list[str]:
    """As the database's owner, apply what is missing, all or nothing, and give the names of what was applied."""
    with connection.transaction():
        connection.execute("select pg_advisory_xact_lock(hashtextextended('afterwit migrations', 0))")
        # Functions with the owner's rights keep this path, in which a temporary table cannot stand in for a real one.
        connection.execute("set local search_path = public, pg_temp")
        connection.execute(
            "create table if not exists migrations (name text primary key, applied_at timestamptz default now())"
        )
        applied = {name for (name,) in connection.execute("select name from migrations")}
        missing = [name for name in known_migrations() if name not in applied]
        for name in missing:
            connection.execute((_FOLDER / f"{name}.sql").read_bytes())
            connection.execute("insert into migrations (name) values (%s)", [name])
    return missing
