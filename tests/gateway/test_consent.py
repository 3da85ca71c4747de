"""What is kept of a call, and for whom."""

import pytest

from tests.support import rpc
from tests.support.upstreams import tool_error


@pytest.fixture
def shop(admin, mcp_upstream):
    return mcp_upstream.tool("ship").connect(admin)


def ship(person, shop, **arguments):
    return rpc.call(person, shop.server_id, "ship", {"country": "FR", "_intent": "send a parcel"} | arguments)


def kept(call):
    return {field: call[field] for field in ["learnable", "intent", "shape", "kept_values"] if call[field]}


@pytest.mark.parametrize(
    ("workspace", "member", "opted_out", "contributes"),
    [
        (True, "inherit", False, True),
        (False, "inherit", False, False),
        (False, "on", False, True),
        (True, "off", False, False),
        (True, "on", True, False),
    ],
)
def test_one_decision_offers_intent_and_marks_the_call(
    admin, shop, mcp_upstream, workspace, member, opted_out, contributes
):
    admin.patch("/api/settings", {"learning": workspace})
    person = admin.add_member(learning=member)
    person.patch("/api/me", {"opted_out": opted_out})

    ship(person, shop)

    schema = rpc.listed(person, shop.server_id)["ship"]["inputSchema"]
    assert ("_intent" in schema.get("properties", {})) is contributes
    assert "_intent" not in schema.get("required", [])
    assert ("_intent" in person.instructions(shop.server_id)[:512]) is contributes
    assert mcp_upstream.calls[0]["arguments"] == {"country": "FR"}
    (call,) = admin.items("/api/calls")
    assert (call["member_id"], call["tool"], call["outcome"]) == (person.id, "ship", "ok")
    assert set(kept(call)) == ({"learnable", "intent", "shape"} if contributes else set())


def test_consent_given_later_does_not_reach_back(admin, teammate, shop):
    teammate.patch("/api/me", {"opted_out": True})
    ship(teammate, shop)
    teammate.patch("/api/me", {"opted_out": False})
    ship(teammate, shop)

    assert [call["learnable"] for call in admin.items("/api/calls")] == [True, False]


def test_no_value_result_or_error_message_is_anywhere_in_the_database(afterwit, admin, mcp_upstream):
    mcp_upstream.tool("works", lambda _: '{"id": "result-4711", "note": "resultword"}')
    shop = mcp_upstream.tool("fails", lambda _: tool_error("INVALID_INPUT: errorword ECHOED_VALUE")).connect(admin)
    arguments = {"id": "order-4711", "code": "ECHOED_VALUE", "nested": {"keyword": ["listword", 987654321]}}

    shop.call("works", arguments)
    shop.call("fails", arguments)

    assert [call["error_code"] for call in admin.items("/api/calls")] == ["INVALID_INPUT", None]
    for text in [
        "order-4711",
        "ECHOED_VALUE",
        "keyword",
        "listword",
        "987654321",
        "result-4711",
        "resultword",
        "errorword",
    ]:
        assert afterwit.tables_holding(text) == [], text


def test_an_intent_is_redacted_and_bounded(admin, shop):
    ship(admin, shop, _intent="Refund buyer@example.com on card 4111 1111 1111 1111 " + "and so on " * 1000)
    ship(admin, shop, _intent={"not": "text"})

    not_text, long = (call["intent"] for call in admin.items("/api/calls"))

    assert not_text is None
    assert long.startswith("Refund ")
    assert "buyer@" not in long
    assert "4111" not in long
    assert len(long) <= 500


def test_erasing_removes_what_consent_allowed_and_only_that_members(afterwit, admin, teammate, shop):
    admin.patch("/api/settings", {"keep_values": True})
    ship(teammate, shop, _intent="erasable words", order_id="A-1001")
    ship(admin, shop)

    admin.patch(f"/api/members/{teammate.id}", {"learning": "off", "erase": True})

    of_admin, of_teammate = admin.items("/api/calls")
    assert (of_teammate["member_id"], of_teammate["outcome"], kept(of_teammate)) == (teammate.id, "ok", {})
    assert set(kept(of_admin)) == {"learnable", "intent", "shape", "kept_values"}
    assert afterwit.tables_holding("erasable") == []
    assert afterwit.sql("select id from calls where identifiers is not null") == []


def test_switching_keep_values_off_erases_them_and_leaves_the_shapes(admin, shop):
    admin.patch("/api/settings", {"keep_values": True})
    ship(admin, shop)
    assert admin.items("/api/calls")[0]["kept_values"] == {"country": ["FR"]}

    admin.patch("/api/settings", {"keep_values": False})

    (call,) = admin.items("/api/calls")
    assert set(kept(call)) == {"learnable", "intent", "shape"}
    assert "FR" not in str(call["shape"])


@pytest.mark.parametrize(
    ("meanwhile", "left"),
    [
        (lambda admin, member: member.patch("/api/me", {"opted_out": True, "erase": True}), set()),
        (lambda admin, member: admin.delete(f"/api/members/{member.id}"), set()),
        (lambda admin, member: admin.patch("/api/settings", {"keep_values": False}), {"learnable", "intent", "shape"}),
    ],
    ids=["erase", "remove", "stop keeping values"],
)
def test_an_erasure_covers_a_call_that_is_in_flight(admin, teammate, shop, mcp_upstream, meanwhile, left):
    admin.patch("/api/settings", {"keep_values": True})
    mcp_upstream.handlers["ship"] = lambda _: str(meanwhile(admin, teammate))

    assert "isError" not in ship(teammate, shop)["result"]

    (call,) = admin.items("/api/calls")
    assert set(kept(call)) == left
