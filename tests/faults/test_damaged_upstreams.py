"""Whatever an upstream answers, the agent gets a reply and never an internal error."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp_types import INTERNAL_ERROR, ListToolsResult

from tests.faults.damage import damaged
from tests.support import rpc
from tests.support.graph import BILLING_API
from tests.support.upstreams import Sent, tool_error

pytestmark = pytest.mark.slow

SCHEMA = {
    "type": "object",
    "properties": {
        "code": {"type": "string", "pattern": "^a+$", "enum": ["a"]},
        "sizes": {"type": "array", "items": {"$ref": "#/$defs/size"}, "minItems": 1},
    },
    "required": ["code"],
    "$defs": {"size": {"type": "number", "multipleOf": 0.5, "maximum": 3}},
}
TOOL = {"name": "ship", "title": "Ship", "inputSchema": SCHEMA, "outputSchema": SCHEMA, "annotations": {"title": "S"}}
RESULT = {
    "content": [
        {"type": "text", "text": '{"id": "ord_7f3a91c2"}'},
        {"type": "image", "data": "AA==", "mimeType": "a/b"},
    ],
    "structuredContent": {"error": {"code": 1}, "status": "error"},
    "isError": False,
    "_meta": {"trace": 1},
}
ERROR = {"code": -32000, "message": "No such order.", "data": {"code": "NO_ORDER"}}
CHARSETS = ["utf-8", "utf-16", "utf-7", "idna", "hex", "zlib", "undefined", "unicode_escape", "unknown", '"']


def assert_answered(reply):
    assert "result" in reply or reply["error"]["code"] != INTERNAL_ERROR


@rpc.both_eras
def test_a_damaged_result(admin, mcp_upstream, era):
    shop = mcp_upstream.tool("ship", schema=SCHEMA).connect(admin)

    @given(damaged({"result": RESULT}) | damaged({"error": ERROR}), st.booleans())
    def check(outcome, as_stream):
        mcp_upstream.sse = as_stream
        parts = {name: outcome[name] for name in ("result", "error") if name in outcome}
        mcp_upstream.on_call(lambda request: mcp_upstream.answer(request, **parts))

        assert_answered(rpc.call(admin, shop.server_id, "ship", {"code": "a"}, era=era))

    check()


def test_a_damaged_catalogue(admin, mcp_upstream):
    shop = mcp_upstream.tool("ship", lambda _: tool_error("No.")).connect(admin)

    @given(damaged(TOOL))
    def check(tool):
        def answer_listing(request):
            is_listing = request.json.get("method") == "tools/list"
            return mcp_upstream.answer(request, result={"tools": [tool]}) if is_listing else None

        mcp_upstream.intercept = answer_listing

        assert admin.request("POST", f"{shop.path}/refresh").status_code != 500
        ListToolsResult.model_validate(rpc.ask(admin, shop.server_id, "tools/list")["result"])
        assert_answered(rpc.call(admin, shop.server_id, "ship", {"code": "b", "sizes": [1.3, "x"]}))

    check()


def test_an_apis_odd_reply(admin, http_upstream):
    billing = http_upstream.connect(admin, BILLING_API)
    bodies = st.sampled_from([b"\xff\xfe\\ud83d+2D0-", b"[1e999, NaN]"]) | st.binary()
    media_types = st.sampled_from(["text/plain", "application/json", "image/png", "/"])

    @given(bodies, st.sampled_from([200, 400, 503]), media_types, st.sampled_from(CHARSETS))
    def check(body, status, media_type, charset):
        http_upstream.respond = lambda _: Sent(body, status, {"content-type": f"{media_type}; charset={charset}"})

        assert rpc.call(admin, billing.server_id, billing.names["createExport"])["result"]["content"]

    check()
