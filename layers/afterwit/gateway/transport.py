"""Runs one HTTP exchange through the SDK's Streamable HTTP transport, which speaks both protocol eras."""

import asyncio
import threading
from collections.abc import Mapping
from contextvars import copy_context
from typing import Any

from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Message

from afterwit.gateway.messages import Response


class _Loop(threading.local):
    """Each thread has its own event loop and serves one request at a time, so handlers may block."""

    def __init__(self) -> None:
        self.runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)


_loop = _Loop()


def post(server: Server[Any], headers: Mapping[str, str], body: bytes) -> Response:
    """Every task ends with the exchange, so none is left in a frozen sandbox."""
    response = Response(0)
    unread = [{"type": "http.request", "body": body}]
    scope = {
        "type": "http",
        "method": "POST",
        "path": "/mcp",
        "headers": [
            (name.encode("latin-1", "replace"), value.encode("latin-1", "replace"))
            for name, value in headers.items()
            if name in ("accept", "content-type") or name.startswith("mcp-")
        ],
    }

    async def receive() -> Message:
        if not unread:
            await asyncio.Event().wait()  # Lambda never hears of a client that leaves.
        return unread.pop()

    async def send(message: Message) -> None:
        if message["type"] == "http.response.start":
            response.status = message["status"]
            response.headers = {name.decode(): value.decode("latin-1") for name, value in message["headers"]}
        else:
            response.body += message.get("body", b"")

    async def exchange() -> None:
        manager = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=len(body) + 1
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    _loop.runner.run(exchange(), context=copy_context())
    return response
