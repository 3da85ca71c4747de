"""Sends an operation's request, and gives the response to the agent as a tool result."""

import json
from base64 import b64encode
from typing import Any
from urllib.parse import parse_qs

import httpx2

from afterwit.connectors.channel import Channel
from afterwit.connectors.openapi.operation import Operation
from afterwit.connectors.openapi.requests import build_request
from afterwit.connectors.replies import INVALID_ARGUMENTS, Reply, failure, text_block
from afterwit.connectors.targets import Target
from afterwit.errors import Invalid
from afterwit.lessons.codes import http_code

_TEXT_TYPES = ("text/", "json", "xml", "yaml", "javascript", "x-www-form-urlencoded")


def call_operation(channel: Channel, target: Target, arguments: dict[str, Any]) -> Reply:
    operation = Operation.model_validate(target.operation)
    try:
        request = build_request(operation, channel.url, channel.credential, arguments)
    except Invalid as error:
        return failure(f"The call was not sent. {error}", INVALID_ARGUMENTS)
    response = channel.request(operation.method, request.headers, request.content, request.url)
    status = f"{http_code(response.status_code)} {httpx2.codes.get_reason_phrase(response.status_code)}".strip()
    if not response.is_success:
        detail = "Redirects are not followed." if response.is_redirect else _text(response)
        wait = response.headers.get("retry-after", "")
        lines = [status, detail, f"Try again in {wait} s." if wait.isdecimal() else None]
        return failure("\n".join(filter(None, lines)).strip(), http_code(response.status_code))
    block = _block(response, target.name) if response.content else text_block(status)
    return Reply({"content": [block, *_next_page(response, operation)], "isError": False}, unused=request.unused)


def _next_page(response: httpx2.Response, operation: Operation) -> list[dict[str, Any]]:
    """A Link header as arguments. An agent could not follow its URL, which may also hold the credential."""
    query = parse_qs(response.links.get("next", {}).get("url", "").partition("?")[2])
    arguments = {
        each.argument: values if len(values) > 1 else values[0]
        for each in operation.parameters
        if each.location == "query" and (values := query.get(each.name))
    }
    return [text_block(f"There is more. For the next page, send {json.dumps(arguments)}.")] if arguments else []


def _block(response: httpx2.Response, tool_name: str) -> dict[str, Any]:
    if (text := _text(response)) is not None:
        return text_block(text)
    media_type, data = _media_type(response) or "application/octet-stream", b64encode(response.content).decode()
    if media_type.startswith(("image/", "audio/")):
        return {"type": media_type.partition("/")[0], "data": data, "mimeType": media_type}
    return {
        "type": "resource",
        "resource": {"uri": f"afterwit://reply/{tool_name}", "mimeType": media_type, "blob": data},
    }


def _text(response: httpx2.Response) -> str | None:
    media_type = _media_type(response)
    if media_type and ("openxml" in media_type or not any(mark in media_type for mark in _TEXT_TYPES)):
        return None
    try:
        return response.content.decode(response.charset_encoding or "utf-8-sig", "replace").removeprefix("\ufeff")
    except (LookupError, ValueError):
        return None


def _media_type(response: httpx2.Response) -> str:
    return str(response.headers.get("content-type", "")).partition(";")[0].strip().lower()
