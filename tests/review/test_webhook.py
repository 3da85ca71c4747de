import base64
import hashlib
import hmac

import pytest

from tests.support.upstreams import Sent

WEBHOOK = "/api/review/webhook"


@pytest.fixture
def propose(admin):
    member = admin.add_member(memory_access="contribute")
    return lambda content: member.post("/api/memories", {"content": content, "scope": "company"})


def test_new_items_are_announced_once_with_a_signature_and_no_content(afterwit, admin, http_upstream, propose):
    secret = admin.put(WEBHOOK, {"url": f"{http_upstream.url}/secret-path"})["secret"]
    propose("Parcels leave at four.")
    propose("Invoices are due in 30 days.")
    admin.post(f"/api/review/{propose('Decided at once.')['id']}/dismiss")

    afterwit.tick("upkeep")
    afterwit.tick("upkeep")

    (request,) = http_upstream.requests
    assert request.json["new"] == {"memory": 2}
    assert request.json["text"] == f"Afterwit has 2 new items for review. {afterwit.url}/console#/review"
    signed = f"{request.headers['webhook-id']}.{request.headers['webhook-timestamp']}.".encode() + request.body
    expected = hmac.new(base64.b64decode(secret.removeprefix("whsec_")), signed, hashlib.sha256).digest()
    assert request.headers["webhook-signature"] == f"v1,{base64.b64encode(expected).decode()}"
    assert afterwit.tables_holding("secret-path") == afterwit.tables_holding(secret) == []


def test_a_failed_delivery_shows_and_is_tried_again_later(afterwit, admin, http_upstream, propose):
    admin.put(WEBHOOK, {"url": http_upstream.url})
    http_upstream.respond = lambda request: Sent(status=500 if len(http_upstream.requests) == 1 else 200)
    propose("Parcels leave at four.")

    afterwit.tick("upkeep")
    afterwit.tick("upkeep")
    assert (len(http_upstream.requests), admin.get(WEBHOOK)["last_error"]) == (1, "The webhook answered HTTP 500.")

    afterwit.sql("update due_work set due_at = now()")
    afterwit.tick("upkeep")
    first, second = http_upstream.requests
    assert first.headers["webhook-id"] == second.headers["webhook-id"]
    assert admin.get(WEBHOOK)["last_error"] is None


def test_only_an_admin_sets_it_and_only_to_an_address_that_the_guard_passes(afterwit, admin, editor, http_upstream):
    editor.put(WEBHOOK, {"url": http_upstream.url}, expect=403)
    admin.put(WEBHOOK, {"url": http_upstream.url})
    admin.delete(WEBHOOK)
    afterwit.configure(allow_private_upstreams=False)

    admin.put(WEBHOOK, {"url": http_upstream.url}, expect=422)
    admin.get(WEBHOOK, expect=404)
