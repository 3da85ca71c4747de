"""The official SDK's server with one tool, answering in JSON, which is its quickest mode. Takes a port."""

import sys

import uvicorn
from mcp.server.mcpserver import MCPServer
from starlette.responses import JSONResponse

server = MCPServer("Echo", log_level="ERROR")


@server.tool()
async def echo(text: str) -> str:
    """Give the text back."""
    return text


class Counting:
    """`GET /requests` gives the number of other requests so far."""

    def __init__(self, application):
        self._application, self._requests = application, 0

    async def __call__(self, scope, receive, send):
        if scope.get("path") == "/requests":
            return await JSONResponse(self._requests)(scope, receive, send)
        self._requests += scope["type"] == "http"
        return await self._application(scope, receive, send)


if __name__ == "__main__":
    application = Counting(server.streamable_http_app(json_response=True))
    uvicorn.run(application, host="127.0.0.1", port=int(sys.argv[1]), log_level="error", timeout_keep_alive=600)
