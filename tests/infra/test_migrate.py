import json
import multiprocessing

import psycopg
import pytest

from afterwit.db.migrate import known_migrations, migrate
from afterwit.errors import Unavailable
from afterwit_functions import migrate as migrate_function
from tests.infra.aurora import certificate_and_key


def runtime_login(aws):
    return json.loads(aws.secret("mcp", "AFTERWIT_DATABASE_SECRET_ARN"))


def migrate_when_both_are_ready(address, together, results):
    with psycopg.connect(address, autocommit=True) as connection:
        together.wait()
        results.put(migrate(connection))


def test_migrations_run_as_an_owner_who_is_no_superuser_and_a_second_run_applies_nothing(aws):
    assert aws.invoke("migrate", {}) == {"applied": []}
    assert [name for (name,) in aws.database.sql("select name from migrations order by name")] == known_migrations()
    owners = (
        "select distinct rolname, rolsuper from pg_tables join pg_roles on rolname = tableowner where schemaname = %s"
    )
    assert aws.database.sql(owners, ["public"]) == [("afterwit_owner", False)]


@pytest.mark.slow
def test_of_two_processes_that_migrate_at_once_one_applies_everything(new_database):
    spawn = multiprocessing.get_context("spawn")
    arguments = new_database(), spawn.Barrier(2), spawn.Queue()
    processes = [spawn.Process(target=migrate_when_both_are_ready, args=arguments) for _ in range(2)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()

    assert [process.exitcode for process in processes] == [0, 0]
    assert sorted(arguments[2].get() for _ in processes) == [[], known_migrations()]


def test_the_runtime_login_sees_no_workspace_and_cannot_change_the_schema(aws):
    aws.operator.create_workspace()
    login = runtime_login(aws)
    with psycopg.connect(user=login.pop("username"), **login | {"masterarn": None}, autocommit=True) as connection:
        assert connection.execute("select count(*) from workspaces").fetchone() == (0,)
        for statement in ("create table mine ()", "drop table runs", "create role another"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                connection.execute(statement)


def test_a_warm_function_follows_a_rotation_to_the_other_login(aws):
    admin = aws.operator.create_workspace()
    arn, login = aws.environment("mcp")["AFTERWIT_DATABASE_SECRET_ARN"], runtime_login(aws)
    # What the alternating-users rotation does, and then what its next turn does to the first login.
    aws.database.sql(
        """set role afterwit_owner; create role afterwit_runtime_clone login password 'second';
           grant afterwit_runtime to afterwit_runtime_clone"""
    )
    rotated = login | {"username": "afterwit_runtime_clone", "password": "second"}
    aws.resources.secrets.put_secret_value(SecretId=arn, SecretString=json.dumps(rotated))
    aws.database.sql("alter role afterwit_runtime password 'third'")
    aws.database.sql("select pg_terminate_backend(pid, 5000) from pg_stat_activity where usename = 'afterwit_runtime'")

    assert [member["email"] for member in admin.items("/api/members")] == [admin.email]
    assert aws.invoke("migrate", {}) == {"applied": []}


def test_a_restored_database_is_given_the_present_password(aws):
    aws.database.sql(f"alter role {runtime_login(aws)['username']} password 'from the snapshot'")
    aws.end_sandboxes()
    assert aws.operator.request("GET", "/health").headers["Retry-After"]

    aws.invoke("migrate", {})
    aws.operator.get("/health", expect=200)


def test_a_database_with_an_untrusted_certificate_is_refused_with_the_cause(aws, tmp_path, monkeypatch):
    (tmp_path / "other.pem").write_bytes(certificate_and_key()[0])
    monkeypatch.setitem(aws.local_environment, "AFTERWIT_DATABASE_CA_FILE", str(tmp_path / "other.pem"))
    monkeypatch.setattr(migrate_function, "PAUSE_SECONDS", 0)

    with pytest.raises(Unavailable, match="certificate verify failed") as failure:
        aws.invoke("migrate", {})
    assert json.loads(aws.secret("migrate", "AFTERWIT_OWNER_SECRET_ARN"))["password"] not in str(failure.value)
