"""Finds the member that an access token stands for. A verified address binds a member to a subject on first use."""

from typing import Any

from afterwit.db.database import Database, Statement
from afterwit.errors import Invalid, NotFound, Unauthenticated
from afterwit.settings import Settings
from afterwit.tenancy import audit
from afterwit.tenancy.oauth import issuers, tokens
from afterwit.tenancy.oauth.issuers import Issuer, Resource
from afterwit.tenancy.oauth.signing_keys import SigningKeys
from afterwit.tenancy.profile import IDENTITY_BOUND

Membership = dict[str, Any]


def with_token(
    db: Database, settings: Settings, signing_keys: SigningKeys, token: str, resource: Resource
) -> Statement:
    """The statement that signs the token's member in. Keys are fetched only from an issuer that someone configured."""
    claimed = tokens.read(token)
    (memberships,) = db.batch(
        (
            "select * from oauth_memberships(%s, %s, %s, %s)",
            [claimed.issuer, claimed.subject, claimed.verified_email, resource.server_id],
        )
    )

    def verify(issuer: Issuer | None) -> None:
        if issuer is None or issuer.url != claimed.issuer:
            raise Unauthenticated("The access token is not from the issuer that this URL trusts.")
        tokens.verify(token, issuer, resource, signing_keys)

    accepted, refusals = [], []
    for membership in memberships:
        if not resource.allows(membership["workspace_id"], membership["workspace_name"]):
            continue
        try:
            verify(issuers.chosen(membership, settings))
            accepted.append(membership)
        except Unauthenticated as refusal:
            refusals.append(refusal)
    if len(accepted) > 1:
        choices = ", ".join(f"{each['workspace_id']} ({each['workspace_name']})" for each in accepted)
        raise Invalid(f"You belong to several workspaces. Name one in the URL, as ?workspace=ID: {choices}.")
    if refusals and not accepted:
        raise refusals[0]
    if not accepted:
        verify(issuers.for_resource(db, settings, resource))
        raise NotFound("You are not a member here. An admin must add the address that your token gives as verified.")

    (membership,) = accepted
    if not membership["is_bound"]:
        _bind(db, membership, claimed)
    return "select enter_workspace(%s, %s)", [membership["workspace_id"], membership["member_id"]]


def _bind(db: Database, membership: Membership, claimed: tokens.Claimed) -> None:
    identity = [membership["member_id"], claimed.issuer, claimed.subject]
    with db.transaction(membership["workspace_id"]) as tx:
        sql = "insert into member_identities (member_id, issuer, subject) values (%s, %s, %s) on conflict do nothing"
        if tx.execute(sql, identity):
            audit.record_as(tx, str(claimed.verified_email), IDENTITY_BOUND, identity[0], {"issuer": claimed.issuer})
        elif not tx.value(
            "select 1 from member_identities where (member_id, issuer, subject) = (%s, %s, %s)", identity
        ):
            raise Unauthenticated("This address is bound to another identity. An admin can reset the member's key.")
