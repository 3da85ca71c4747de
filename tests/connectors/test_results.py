import json

import pytest
from mcp import MCPError

from afterwit.connectors.failure_rule import FailureRule
from tests.support.people import text_of
from tests.support.upstreams import Sent, tool_error

COUNT = {"type": "object", "properties": {"count": {"type": "integer"}}, "required": ["count"]}
WHOLE_RESULTS = [
    tool_error("No such shelf."),
    {"content": [], "structuredContent": {"count": 3}},
    {"content": [], "structuredContent": {"count": 3, "note": None}, "_meta": {"example.com/trace": "t1"}},
    {"content": [{"type": "audio", "data": "AAAA", "mimeType": "audio/wav"}], "structuredContent": {"count": 1}},
    {"content": [{"type": "text", "text": "a\x00b"}], "structuredContent": {"count": 1}},
]


def test_results_pass_through_whole(admin, start_upstream):
    upstream = start_upstream(sse=True).tool(
        "read", lambda arguments: WHOLE_RESULTS[arguments["n"]], outputSchema=COUNT
    )
    shop = upstream.connect(admin)

    async def read_all(client):
        return [await client.call_tool("read", {"n": n}) for n in range(len(WHOLE_RESULTS))]

    for result, sent in zip(admin.mcp(shop.server_id, read_all, mode="legacy"), WHOLE_RESULTS, strict=True):
        received = result.model_dump(mode="json", by_alias=True, exclude_unset=True)
        assert {key: received[key] for key in sent} == sent


def test_a_json_rpc_error_passes_with_its_data_and_is_logged_as_a_failure(admin, mcp_upstream, logged):
    shop = mcp_upstream.tool("read").connect(admin)
    error = {"code": -32050, "message": "Shelf closed", "data": {"until": "Monday"}}
    mcp_upstream.on_call(lambda request: mcp_upstream.answer(request, error=error))

    with pytest.raises(MCPError) as raised:
        shop.call("read")

    assert raised.value.error.model_dump() == error
    assert logged() == [("failed", "JSON-RPC -32050")]


def test_unstorable_text_in_arguments_and_results_is_no_server_error(admin, mcp_upstream, logged):
    shop = mcp_upstream.tool("read", lambda arguments: tool_error("NOT_FOUND: \x00 \ud83d")).connect(admin)

    result = shop.call("read", {"k\x00": "v\x00"})

    assert text_of(result).startswith("NOT_FOUND: \x00 ")
    assert (mcp_upstream.calls[0]["arguments"], logged()) == ({"k\x00": "v\x00"}, [("failed", "NOT_FOUND")])


def test_a_reply_that_is_not_mcp_is_a_failed_call(admin, mcp_upstream, logged):
    replies = [
        lambda request: Sent("<html>"),
        lambda request: mcp_upstream.answer(request, headers={"mcp-session-id": "é"}, result={"content": []}),
        lambda request: Sent("[" * 5000 + "]" * 5000),
        lambda request: Sent({"jsonrpc": "2.0", "id": "another", "result": {"content": []}}),
        lambda request: mcp_upstream.answer(request, result={"content": "text"}),
        lambda request: mcp_upstream.answer(request, result={"resultType": "input_required", "requestState": "s"}),
    ]
    shop = mcp_upstream.tool("read").connect(admin)

    for reply in replies:
        mcp_upstream.on_call(reply)
        assert shop.call("read").is_error

    assert logged() == [("failed", "UPSTREAM_BAD_REPLY")] * len(replies)


def test_an_error_sent_as_a_success_is_logged_as_a_failure_and_left_unchanged(admin, mcp_upstream, logged):
    body = json.dumps({"error": {"code": "INVALID_INPUT", "message": "No."}})
    shop = mcp_upstream.tool("read", lambda arguments: body, COUNT).connect(admin)

    result = shop.call("read")
    admin.patch(shop.path, {"failure_rule": {"use_default": False}})
    shop.call("read")

    assert (result.is_error, text_of(result)) == (False, body)
    assert logged() == [("failed", "INVALID_INPUT"), ("ok", None)]


def test_a_connector_can_say_what_its_own_failures_look_like(admin, mcp_upstream, logged):
    rule = {"fields": ["fault.text"], "values": {"state": ["rejected"]}, "prefixes": ["Sorry"]}
    shop = mcp_upstream.tool("say", lambda arguments: arguments["text"]).connect(admin, failure_rule=rule)

    for text in ['{"fault": {"text": "no"}}', '{"id": 1, "state": "rejected"}', "Sorry, no.", '{"state": "done"}']:
        shop.call("say", {"text": text})

    assert [outcome for outcome, _ in logged()] == ["failed", "failed", "failed", "ok"]


@pytest.mark.parametrize(
    ("body", "failed"),
    [
        ({"error": "bad country", "hint": "two letters", "requestId": "r1"}, True),
        ({"errors": [{"message": "no"}], "data": None}, True),
        ({"ok": False, "error": "channel_not_found", "needed": "chat:write"}, True),
        ({"success": False, "message": "no"}, True),
        ({"status": "error", "message": "no"}, True),
        ({"status": "ERROR", "message": "no"}, True),
        ({"error_code": "BAD_COUNTRY", "error_message": "no"}, True),
        ({"isError": True, "message": "no"}, True),
        ("Error: no such file", True),
        ({"errorCode": 0, "errorMessage": "OK"}, False),
        ({"sid": "SM1", "error_code": 30003, "error_message": "Unreachable"}, False),
        ({"error": None, "items": []}, False),
        ({"error": {"code": 0, "message": "fine"}}, False),
        ({"error": 0.02}, False),
        ({"errors": [], "message": "saved"}, False),
        ({"errors": [{"message": "one field"}], "data": {"user": 1}}, False),
        ({"id": 7, "status": "failed", "error": "disk full"}, False),
        ({"id": 7, "success": False}, False),
        ([{"error": "a row of a log"}], False),
        ("Error rates fell this week.", False),
    ],
)
def test_the_default_rule_tells_an_error_from_data_about_errors(body, failed):
    assert FailureRule().matches(body if isinstance(body, str) else json.dumps(body), None) is failed
