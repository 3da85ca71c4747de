"""fastmcp's proxy in its quickest mode, with one client for all callers. Takes a port and the upstream's URL."""

import asyncio
import sys

from fastmcp import Client
from fastmcp.server import create_proxy


async def serve(port, upstream):
    async with Client(upstream) as shared:
        await create_proxy(shared).run_http_async(
            host="127.0.0.1", port=int(port), json_response=True, log_level="error", show_banner=False
        )


if __name__ == "__main__":
    asyncio.run(serve(*sys.argv[1:]))
