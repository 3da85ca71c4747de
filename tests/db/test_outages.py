import pytest

from afterwit.db.database import Database

DROP_THE_HANDLERS_CONNECTIONS = """
    select pg_terminate_backend(pid, 5000) from pg_stat_activity
    where datname = current_database() and usename = current_user and pid <> pg_backend_pid()
"""


@pytest.fixture
def connect_to(afterwit, monkeypatch):
    return lambda address: monkeypatch.setattr(afterwit.services, "db", Database(address))


def test_a_dropped_connection_is_replaced_unnoticed(afterwit, admin):
    assert afterwit.sql(DROP_THE_HANDLERS_CONNECTIONS)

    admin.get("/api/me", expect=200)


def test_a_database_that_is_down_gives_503_until_it_is_back(afterwit, admin, connect_to, tmp_path):
    addresses = [f"host={tmp_path}"]
    connect_to(lambda refresh=False: addresses[-1])

    for path in ("/health", "/api/me"):
        reply = admin.request("GET", path)
        assert (reply.status_code, reply.headers["retry-after"]) == (503, "5")

    addresses.append(afterwit.platform.database_address())
    admin.get("/api/me", expect=200)


def test_a_failed_login_reads_the_secret_again(afterwit, admin, connect_to):
    address = afterwit.platform.database_address()
    connect_to(lambda refresh=False: address if refresh else f"{address} user=rotated_away")

    admin.get("/api/me", expect=200)


def test_a_writer_that_became_a_reader_is_left_for_the_new_one(afterwit, admin, connect_to):
    address = afterwit.platform.database_address()
    addresses = iter([f"{address} options='-c role=afterwit_app -c default_transaction_read_only=on'", address])
    connect_to(lambda refresh=False: next(addresses))

    admin.get("/api/me", expect=503)
    admin.get("/api/me", expect=200)
