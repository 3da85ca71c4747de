"""The workspace's webhook, which is told when new items wait."""

import secrets
from base64 import b64encode
from datetime import datetime
from urllib.parse import urlsplit

from pydantic import BaseModel, Field

from afterwit.db.transaction import Transaction
from afterwit.errors import NotFound
from afterwit.tenancy import audit
from afterwit.tenancy.callers import Caller, Role
from afterwit.tenancy.inputs import Input
from afterwit.tenancy.vault import Vault

SECRET_PREFIX = "whsec_"


class NewWebhook(Input):
    url: str = Field(examples=["https://hooks.example.com/afterwit"])
    """Write-only."""


class Destination(BaseModel):
    url: str
    secret: str


class Webhook(BaseModel):
    host: str
    last_sent_at: datetime | None
    last_error: str | None


class CreatedWebhook(Webhook):
    secret: str = Field(description="Signs each request. Shown only this once.")


def replace(tx: Transaction, caller: Caller, vault: Vault, checked_url: str) -> CreatedWebhook:
    caller.require(Role.ADMIN)
    destination = Destination(url=checked_url, secret=SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode())
    webhook = tx.one(
        Webhook,
        """insert into webhooks (host, sealed) values (%s, %s) on conflict (workspace_id)
           do update set host = excluded.host, sealed = excluded.sealed, failures = 0, last_error = null returning *""",
        [urlsplit(checked_url).hostname, vault.seal(tx.workspace_id, destination.model_dump_json().encode())],
    )
    audit.record(tx, caller, "webhook.set", host=webhook.host)
    return CreatedWebhook(**dict(webhook), secret=destination.secret)


def get(tx: Transaction, caller: Caller) -> Webhook:
    caller.require(Role.ADMIN)
    webhook = tx.maybe(Webhook, "select * from webhooks")
    if webhook is None:
        raise NotFound("This workspace has no webhook.")
    return webhook


def delete(tx: Transaction, caller: Caller) -> None:
    audit.record(tx, caller, "webhook.deleted", host=get(tx, caller).host)
    tx.execute("delete from webhooks")
