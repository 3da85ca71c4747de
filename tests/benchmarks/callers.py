"""Two clients that call the echo tool and check its answer: the official one, and plain HTTP, which hides less."""

import itertools
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support import rpc

TEXT = "Where is order A-10482?"
ARGUMENTS = {"text": TEXT, "_intent": "Find out where the customer's order is."}


@dataclass(frozen=True)
class Endpoint:
    url: str
    headers: dict = field(default_factory=dict)
    tool: str = "echo"

    def http(self):
        """For loopback, so it loads no certificates."""
        return httpx2.AsyncClient(headers=self.headers, verify=False, trust_env=False, timeout=60)


@asynccontextmanager
async def official(endpoint, era):
    mode = "legacy" if era == rpc.HANDSHAKE else era
    async with (
        endpoint.http() as http,
        Client(streamable_http_client(endpoint.url, http_client=http), mode=mode) as client,
    ):
        await client.list_tools()

        async def call():
            result = await client.call_tool(endpoint.tool, ARGUMENTS)
            assert [block.text for block in result.content] == [TEXT], result

        yield call


@asynccontextmanager
async def plain(endpoint, era):
    ids = itertools.count(1)
    async with endpoint.http() as http:

        async def ask(method, params):
            message, headers = rpc.request(method, params, era)
            return (await http.post(endpoint.url, json=message | {"id": next(ids)}, headers=headers)).raise_for_status()

        async def call():
            reply = (await ask("tools/call", {"name": endpoint.tool, "arguments": ARGUMENTS})).json()
            assert [block["text"] for block in reply.get("result", {}).get("content", ())] == [TEXT], reply

        if era == rpc.HANDSHAKE:
            client = {"name": "scorecard", "version": "1"}
            opened = await ask("initialize", {"protocolVersion": era, "capabilities": {}, "clientInfo": client})
            if session := opened.headers.get("mcp-session-id"):
                http.headers["mcp-session-id"] = session
            _, headers = rpc.request("notifications/initialized", {}, era)
            await http.post(
                endpoint.url, json={"jsonrpc": "2.0", "method": "notifications/initialized"}, headers=headers
            )
        yield call
