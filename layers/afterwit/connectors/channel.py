"""Requests to one upstream, with one credential, under one deadline."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

import httpx2

from afterwit.connectors import tokens
from afterwit.connectors.credentials import Basic, Bearer, Credential, OAuthClient, QueryKey
from afterwit.outbound.client import MAX_REPLY_BYTES, Outbound
from afterwit.outbound.deadline import Deadline


@dataclass
class Channel:
    outbound: Outbound
    url: str
    credential: Credential
    deadline: Deadline
    max_bytes: int = MAX_REPLY_BYTES
    proofs: set[str] = field(default_factory=set)
    """The Authorization values that were derived from the credential and sent, for masking."""

    @contextmanager
    def stream(
        self, method: str, headers: Mapping[str, str], content: bytes | None = None, url: httpx2.URL | None = None
    ) -> Iterator[httpx2.Response]:
        """Header names are in lower case. `url` must be on the channel's own origin."""
        auth = self.credential.auth
        target = url or httpx2.URL(self.url)
        if isinstance(auth, QueryKey):
            target = with_query(target, urlencode({auth.name: auth.value}, quote_via=quote))
        for authorization, can_renew in self._authorizations():
            sent = {**self.credential.headers, **headers}
            if authorization:
                sent["authorization"] = authorization
                self.proofs.add(authorization)
            with self.outbound.stream(
                method, target, headers=sent, content=content, deadline=self.deadline, max_bytes=self.max_bytes
            ) as response:
                if response.status_code != 401 or not can_renew:
                    yield response
                    return

    def request(
        self, method: str, headers: Mapping[str, str], content: bytes | None = None, url: httpx2.URL | None = None
    ) -> httpx2.Response:
        with self.stream(method, headers, content, url) as response:
            response.read()
        return response

    def _authorizations(self) -> Iterator[tuple[str | None, bool]]:
        """What to send, and whether there is something newer to try if it is refused."""
        match self.credential.auth:
            case Bearer(token=token):
                yield f"Bearer {token.removeprefix('Bearer ')}", False
            case Basic(username=username, password=password):
                yield tokens.basic_header(username, password), False
            case OAuthClient() as client:
                if kept := tokens.kept_token(client):
                    yield f"Bearer {kept}", True
                yield f"Bearer {tokens.new_token(self.outbound, client, self.deadline)}", False
            case _:
                yield None, False


def with_query(url: httpx2.URL, query: str) -> httpx2.URL:
    """Append to the query as it is. httpx2's own methods would encode it again and lose its delimiters."""
    return url.copy_with(query=b"&".join(filter(None, [url.query, query.encode()]))) if query else url
