"""Reads an access token, and checks its signature, issuer, audience and expiry."""

from dataclasses import dataclass
from urllib.parse import urlencode

import jwt

from afterwit.errors import Unauthenticated
from afterwit.tenancy.oauth.issuers import Issuer, Resource
from afterwit.tenancy.oauth.signing_keys import SigningKeys
from afterwit.text.cleaning import clean

ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
CLOCK_SKEW_SECONDS = 5
MAX_CLAIM_LENGTH = 500


@dataclass(frozen=True)
class Claimed:
    """What a token says of itself. None of it is true until `verify` has passed."""

    issuer: str
    subject: str
    verified_email: str | None


def read(token: str) -> Claimed:
    try:
        claims = jwt.decode(token, options={"verify_signature": False})
    except (jwt.PyJWTError, UnicodeError):
        raise Unauthenticated("The bearer token is neither an API key nor a JWT.") from None
    issuer, subject, email = (_text(claims.get(name)) for name in ("iss", "sub", "email"))
    if not (issuer and subject):
        raise Unauthenticated("The access token needs the claims iss and sub.")
    is_verified = claims.get("email_verified") is True or claims.get("email_verified") == "true"
    return Claimed(issuer, subject, email.lower() if email and is_verified else None)


def verify(token: str, issuer: Issuer, resource: Resource, signing_keys: SigningKeys) -> None:
    reason = "it is not signed by a key of its issuer"
    for key in signing_keys.find(issuer.url, jwt.get_unverified_header(token).get("kid")):
        try:
            jwt.decode(
                token,
                key,
                ALGORITHMS,
                issuer=issuer.url,
                audience=_audiences(issuer, resource),
                leeway=CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "iss", "aud", "sub"]},
            )
        except jwt.InvalidSignatureError:
            continue
        except (jwt.PyJWTError, TypeError) as error:
            reason = str(error).lower().rstrip(".")
        else:
            return
    raise Unauthenticated(f"The access token was refused: {reason}.")


def _audiences(issuer: Issuer, resource: Resource) -> list[str]:
    """A client asks for the `resource` of whichever metadata document it found, or for the URL that it was given."""
    url = resource.base_url + resource.path
    given = f"{url}?{urlencode({'workspace': resource.workspace})}" if resource.workspace else url
    return [url, given, resource.base_url, f"{resource.base_url}/", issuer.audience or url]


def _text(claim: object) -> str | None:
    return claim if isinstance(claim, str) and len(claim) <= MAX_CLAIM_LENGTH and clean(claim) == claim else None
