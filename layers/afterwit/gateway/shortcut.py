"""Lets a well-formed `tools/call` skip the SDK's transport, whose tasks and streams cost up to a third of its CPU.

The SDK's own checks say what is well-formed. Anything else goes through the transport, which words every refusal.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import mcp_types as types
from mcp.shared import inbound
from mcp_types.methods import validate_client_request
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from afterwit.gateway import results
from afterwit.gateway.messages import JSON, Message, Response


@dataclass(frozen=True)
class Call:
    id: types.RequestId
    version: str

    def respond(self, result: results.Result, server_info: Mapping[str, Any]) -> Response:
        stamp = {"resultType": "complete", "_meta": {types.SERVER_INFO_META_KEY: server_info}}
        envelope = {} if self.version in HANDSHAKE_PROTOCOL_VERSIONS else stamp
        reply = {"jsonrpc": "2.0", "id": self.id, "result": results.for_client(result, envelope, self.version)}
        return Response(200, {"content-type": JSON}, json.dumps(reply, separators=(",", ":")).encode())


def well_formed_call(message: Message, headers: Mapping[str, str], input_schema: dict[str, Any] | None) -> Call | None:
    if not _exchanges_json(headers):
        return None
    version = headers.get(inbound.MCP_PROTOCOL_VERSION_HEADER, types.DEFAULT_NEGOTIATED_VERSION)
    try:
        request = types.JSONRPCRequest.model_validate_json(message.body)
        validate_client_request("tools/call", version, request.params)
        params = types.CallToolRequestParams.model_validate(request.params, by_name=False)
    except ValueError:
        return None
    if version in HANDSHAKE_PROTOCOL_VERSIONS:
        return Call(request.id, version)
    route = inbound.classify_inbound_request(vars(request), headers=headers)
    if isinstance(route, inbound.InboundLadderRejection):
        return None
    if input_schema and inbound.validate_mcp_param_headers(input_schema, params.arguments or {}, headers):
        return None
    return Call(request.id, version)


def _exchanges_json(headers: Mapping[str, str]) -> bool:
    accepted = [media_type.strip() for media_type in headers.get("accept", "").split(",")]
    return JSON in accepted and headers.get("content-type", "").partition(";")[0] == JSON
