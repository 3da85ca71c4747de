"""What must hold for every table, including those that later migrations add."""

from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

import psycopg
import pytest

from afterwit.db.migrate import known_migrations, migrate

INSTALLATION_WIDE = {"migrations", "schedule_ticks"}


def test_every_table_with_tenants_rows_has_row_level_security(afterwit):
    open_tables = afterwit.sql("select tablename from pg_tables where schemaname = 'public' and not rowsecurity")

    assert {row["tablename"] for row in open_tables} == INSTALLATION_WIDE


def test_every_foreign_key_includes_the_workspace(afterwit):
    keys = afterwit.sql("select pg_get_constraintdef(oid) as definition from pg_constraint where contype = 'f'")

    assert len(keys) > 20
    assert [key for key in keys if not key["definition"].startswith("FOREIGN KEY (workspace_id")] == []


def test_a_query_with_no_filter_sees_one_workspace_or_none(afterwit, admin, outsider):
    db = afterwit.services.db

    with db.transaction(UUID(admin.workspace_id)) as tx:
        assert tx.column("select email from members") == [admin.email]
    assert db.batch(("select email from members", None)) == [[]]


def test_a_row_cannot_be_written_into_another_workspace(afterwit, admin, outsider):
    with (
        pytest.raises(psycopg.errors.InsufficientPrivilege),
        afterwit.services.db.transaction(UUID(admin.workspace_id)) as tx,
    ):
        tx.execute("insert into roles (workspace_id, name) values (%s, 'Planted')", [outsider.workspace_id])


def test_migrations_pass_as_a_plain_owner_at_once_and_again(new_database):
    address = new_database()

    def run(_):
        with psycopg.connect(address) as connection:
            assert connection.execute("select current_setting('is_superuser')").fetchone() == ("off",)
            return migrate(connection)

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(run, range(2))) == [[], known_migrations()]
    assert run(None) == []
