"""Runs during a deploy, as the database's owner: applies the migrations and sets up the runtime's login."""

import time
from typing import Any

import psycopg
from aws_lambda_powertools.utilities.typing import LambdaContext
from psycopg import sql

from afterwit.db.migrate import APP_ROLE, migrate
from afterwit.errors import Unavailable
from afterwit_functions.aws.secrets import Login, Secrets
from afterwit_functions.aws.settings import AwsSettings
from afterwit_functions.observability import logger, observed

CONNECT_ATTEMPTS = 6
CONNECT_SECONDS = 20
PAUSE_SECONDS = 10
LOCK_WAIT = "10s"  # Requests queue behind a migration that waits for a table, so it gives up first.


@observed
def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, list[str]]:
    settings, secrets = AwsSettings(), Secrets()
    with _connect_as_owner(settings, secrets) as connection:
        connection.execute("select pg_advisory_xact_lock(hashtextextended('afterwit deploy', 0))")
        connection.execute("select set_config('lock_timeout', %s, true)", [LOCK_WAIT])
        applied = migrate(connection)
        _admit(connection, Login.model_validate_json(secrets.read(settings.database_secret_arn)))
    logger.info("The database is up to date", applied=applied)
    return {"applied": applied}


def _connect_as_owner(settings: AwsSettings, secrets: Secrets) -> psycopg.Connection[Any]:
    """Wait for a cluster that is resuming, or whose password is being rotated."""
    for attempt in range(CONNECT_ATTEMPTS):
        time.sleep(PAUSE_SECONDS if attempt else 0)
        owner = Login.model_validate_json(secrets.read(settings.owner_secret_arn, refresh=True))
        try:
            return psycopg.connect(owner.address(settings), connect_timeout=CONNECT_SECONDS)
        except psycopg.OperationalError as error:
            reason = str(error)  # libpq names the host, the login and the cause, and never the password.
    raise Unavailable(f"The migration could not connect: {reason}")


def _admit(connection: psycopg.Connection[Any], login: Login) -> None:
    """The password is set each time, because a restored database has an older one."""
    exists = connection.execute("select true from pg_roles where rolname = %s", [login.username]).fetchone()
    role, password = sql.Identifier(login.username), login.password.get_secret_value()
    # Hashed here, so that the server's log cannot show it.
    verifier = connection.pgconn.encrypt_password(password.encode(), login.username.encode(), b"scram-sha-256")
    verb = sql.SQL("alter" if exists else "create")
    connection.execute(sql.SQL("{} role {} login password {}").format(verb, role, verifier.decode()))
    connection.execute(sql.SQL("grant {} to {}").format(sql.Identifier(APP_ROLE), role))
