"""What reaches the client of what an upstream answers."""

import pytest

from tests.support import rpc
from tests.support.people import text_of
from tests.support.rpc import both_eras
from tests.support.upstreams import tool_error

WHOLE = {
    "content": [
        {"type": "audio", "data": "AAAA", "mimeType": "audio/wav", "annotations": {"priority": 1}},
        {"type": "text", "text": "née \x00", "vendorField": None},
    ],
    "structuredContent": {"nothing": None, "big": 2**70},
    "isError": False,
    "_meta": {"example.com/trace": "t1"},
    "vendorField": [1],
}


@both_eras
def test_a_result_passes_through_whole(admin, mcp_upstream, era):
    shop = mcp_upstream.tool("play", lambda _: WHOLE).connect(admin)

    result = rpc.call(admin, shop.server_id, "play", era=era)["result"]

    if era == rpc.STATELESS:
        assert result.pop("resultType") == "complete"
        assert result["_meta"].pop("io.modelcontextprotocol/serverInfo")["name"] == "afterwit"
    assert result == WHOLE


@both_eras
def test_a_json_rpc_error_passes_through_with_its_data(admin, mcp_upstream, era):
    shop = mcp_upstream.tool("ship").connect(admin)
    error = {"code": -32050, "message": "No carrier", "data": {"try": ["later"]}}
    mcp_upstream.intercept = lambda request: "ship" in str(request.body) and mcp_upstream.answer(request, error=error)

    assert rpc.call(admin, shop.server_id, "ship", era=era)["error"] == error
    assert [(call["outcome"], call["error_code"]) for call in admin.items("/api/calls")] == [
        ("failed", "JSON-RPC -32050")
    ]


def test_a_structured_result_that_is_no_object_reaches_both_eras(admin, start_upstream):
    upstream = start_upstream(stateless=True)
    upstream.tool("primes", lambda _: {"content": [], "structuredContent": [2, 3]}, outputSchema={"type": "array"})
    shop = upstream.connect(admin)

    assert admin.call_tool(shop.server_id, "primes").structured_content == [2, 3]
    assert text_of(admin.call_tool(shop.server_id, "primes", mode="legacy")) == "[2, 3]"


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_lone_surrogate_in_a_result_does_not_cost_the_client_the_rest(admin, mcp_upstream, mode):
    shop = mcp_upstream.tool("cut", lambda _: "half \ud83d, whole \U0001f600").connect(admin)

    assert text_of(admin.call_tool(shop.server_id, "cut", mode=mode)) == "half \ufffd, whole \U0001f600"


@both_eras
def test_unstorable_arguments_reach_the_upstream_unchanged_and_are_logged(admin, mcp_upstream, era):
    shop = mcp_upstream.tool("echo").connect(admin)
    arguments = {"id": "a\x001\ud83d", "k\x00\ud83d": [{"\ud83d": "\x00"}]}

    reply = rpc.call(admin, shop.server_id, "echo", arguments | {"_intent": "find\x00 it \ud83d"}, era=era)

    assert "error" not in reply
    assert mcp_upstream.calls[0]["arguments"] == arguments
    assert admin.items("/api/calls")[0]["intent"] == "find it \ufffd"


def test_a_large_result_arrives_and_one_past_the_limit_is_an_error(admin, mcp_upstream):
    shop = mcp_upstream.tool("dump", lambda arguments: "x" * arguments["size"]).connect(admin)

    large, too_large = (rpc.call(admin, shop.server_id, "dump", {"size": size}) for size in (3_500_000, 5_000_000))

    assert len(large["result"]["content"][0]["text"]) == 3_500_000
    assert too_large["result"]["isError"]
    assert admin.items("/api/calls")[0]["error_code"] == "UPSTREAM_REPLY_TOO_LARGE"


def test_a_result_that_grows_past_the_limit_when_escaped_is_an_error(admin, mcp_upstream):
    shop = mcp_upstream.tool("dump").connect(admin)

    def in_utf8(request):
        reply = '{"jsonrpc":"2.0","id":%r,"result":{"content":[{"type":"text","text":"%s"}]}}'
        return "dump" in str(request.body) and (reply % (request.json["id"], "é" * 1_000_000)).replace("'", '"')

    mcp_upstream.intercept = in_utf8

    assert "larger than 4,500,000 bytes" in text_of(shop.call("dump"))
    assert admin.items("/api/calls")[0]["outcome"] == "failed"


def test_a_failure_names_the_argument_that_does_not_fit(admin, mcp_upstream):
    schema = {"type": "object", "properties": {"count": {"type": "integer"}}, "additionalProperties": False}
    shop = mcp_upstream.tool("order", lambda _: tool_error("Bad request"), schema).connect(admin)

    result = shop.call("order", {"count": "two", "_intent": "order two"})

    assert result.is_error
    assert result.content[0].text == "Bad request"
    assert "count" in result.content[1].text
    assert "_intent" not in result.content[1].text


def test_a_built_in_tool_names_the_argument_that_is_wrong(admin):
    result = admin.call_tool(None, "search_tools", {"query": "orders", "limit": 0})

    assert result.is_error
    assert "limit: Input should be greater than or equal to 1" in text_of(result)


@both_eras
def test_an_oddly_described_tool_does_not_cost_the_listing_its_others(admin, mcp_upstream, era):
    odd = [
        {"schema": {"type": "object", "properties": {"anything": True}}},
        {"schema": {"type": "object", "properties": None, "required": None}},
        {"schema": {"properties": ["a"], "required": True, "$schema": 7}},
        {"schema": {"type": "object", "properties": {"a": "string"}, "required": [1]}},
        {"annotations": {"title": 5, "readOnlyHint": "perhaps", "idempotentHint": []}, "title": 5},
        {"outputSchema": {"type": "object", "properties": {"a": 1}, "required": "a"}},
        {"description": "half \ud83d \x00", "schema": {"type": "object", "properties": {"\ud83d\x00": {}}}},
    ]
    for number, definition in enumerate(odd):
        mcp_upstream.tool(f"odd_{number}", **definition)
    shop = mcp_upstream.tool("plain").connect(admin)

    assert set(shop.tool_ids) <= set(rpc.listed(admin, shop.server_id, era=era))
    assert "plain" in shop.tool_ids


def test_whatever_a_string_holds_as_json_its_call_is_logged(admin, mcp_upstream):
    admin.patch("/api/settings", {"keep_values": True})
    shop = mcp_upstream.tool("echo", lambda arguments: arguments["text"]).connect(admin)
    texts = ["[NaN, 1e999]", '["\\u0000", "\\ud83d", {"id": "\\ud83d1"}]', "[" * 900 + "]" * 900, f"[{'9' * 4000}]"]

    for text in texts:
        assert rpc.call(admin, shop.server_id, "echo", {"text": text})["result"]["content"][0]["text"] == text

    assert [call["learnable"] for call in admin.items("/api/calls")] == [True] * len(texts)
