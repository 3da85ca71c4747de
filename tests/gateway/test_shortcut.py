"""A tool call gets the same answer by the shortcut as through the SDK's transport."""

import pytest

from afterwit.gateway import shortcut, transport
from tests.support import rpc

SCHEMA = {"type": "object", "properties": {"region": {"type": "string", "x-mcp-header": "Region"}}}
RICH = {"content": [], "structuredContent": [1, None, "é"], "_meta": {"trace": "t1"}, "unknown": None}

# Each is what to change in the message, in its params and in the headers.
ORDINARY = [
    ({}, {}, {}),
    ({"id": "a"}, {"name": "rich"}, {"Mcp-Name": "rich"}),
    ({}, {"arguments": {"region": "eu"}}, {"Mcp-Param-Region": "eu"}),
    ({}, {}, {"Content-Type": "application/json; charset=utf-8"}),
]
ODD = [
    *(({"id": id_}, {}, {}) for id_ in (None, True, 1.0, 1.5, [], 2**70)),
    ({"jsonrpc": "1.0"}, {}, {}),
    ({"result": {}}, {}, {}),
    ({}, {"name": "refuse"}, {"Mcp-Name": "refuse"}),
    *(({}, {"arguments": arguments}, {}) for arguments in (None, [], "{}", {"region": "eu"})),
    *(({}, {"_meta": meta}, {}) for meta in (None, 1, {}, {"progressToken": []})),
    *(({}, {}, {"Accept": accept}) for accept in ("text/event-stream", "*/*", "")),
    *(({}, {}, {"Content-Type": media_type}) for media_type in ("text/plain", "application/jsonl")),
    *(({}, {}, {"MCP-Protocol-Version": version}) for version in ("2025-03-26", "2024-11-05", "2099-01-01", "")),
    *(({}, {}, {name: "other"}) for name in ("Mcp-Name", "Mcp-Method", "Mcp-Param-Region", "Mcp-Session-Id")),
]


@pytest.fixture
def answers(admin, mcp_upstream):
    def refuse(request):
        if request.json["params"]["name"] == "refuse":
            return mcp_upstream.answer(request, error={"code": -32601, "message": "Not today."})
        return None

    mcp_upstream.on_call(refuse)
    shop = mcp_upstream.tool("echo", schema=SCHEMA).tool("rich", lambda _: RICH).tool("refuse").connect(admin)
    shop.call("echo")

    def answer(era, in_message, in_params, in_headers):
        message, headers = rpc.request("tools/call", {"name": "echo", "arguments": {}}, era)
        message |= {"params": message["params"] | in_params} | in_message
        mcp_upstream.requests.clear()
        response = admin.request("POST", rpc.path_of(shop.server_id), message, headers=headers | in_headers)
        is_json = response.headers.get("content-type") == "application/json" and response.content
        return response.status_code, response.json() if is_json else response.text, len(mcp_upstream.requests)

    return lambda era, cases: [answer(era, *case) for case in cases]


@rpc.both_eras
def test_answers_and_upstream_requests_are_those_of_the_sdk(answers, era, monkeypatch):
    with_shortcut = answers(era, ORDINARY + ODD)
    monkeypatch.setattr(shortcut, "well_formed_call", lambda *_: None)

    assert with_shortcut == answers(era, ORDINARY + ODD)


@rpc.both_eras
def test_ordinary_calls_do_not_need_the_transport(answers, era, monkeypatch):
    monkeypatch.delattr(transport, "post")

    assert [status for status, _, _ in answers(era, ORDINARY)] == [200] * len(ORDINARY)
