"""Calls one tool on its upstream. No transaction is open, and whatever the upstream does comes back as a reply."""

import json
from dataclasses import replace
from typing import Any

from afterwit.connectors import url_queries
from afterwit.connectors.channel import Channel
from afterwit.connectors.credentials import unseal
from afterwit.connectors.masking import mask
from afterwit.connectors.mcp.calls import call_mcp_tool
from afterwit.connectors.mcp.member_sessions import Batch
from afterwit.connectors.openapi.calls import call_operation
from afterwit.connectors.replies import INVALID_ARGUMENTS, Reply, failure
from afterwit.connectors.targets import Target
from afterwit.lessons.codes import error_code, is_curable, rpc_code
from afterwit.outbound.client import Outbound
from afterwit.outbound.deadline import Deadline
from afterwit.outbound.failures import Failure, OutboundFailed
from afterwit.tenancy.vault import Vault


def call_tool(outbound: Outbound, vault: Vault, target: Target, arguments: dict[str, Any], batch: Batch) -> Reply:
    if target.lacks_credential:
        route = f"PUT /api/connectors/{target.connector_id}/my-credential"
        return failure(
            f"This tool needs your own credential for its upstream. Set it with {route}.", Failure.NO_CREDENTIAL
        )
    if target.refuse_invalid and (problems := _problems(target, arguments)):
        return failure(f"The call was not sent. {problems}", INVALID_ARGUMENTS)

    credential = unseal(vault, target.workspace_id, target.sealed_credential)
    url = url_queries.put_back(vault, target.workspace_id, target.url, target.sealed_query)
    channel = Channel(outbound, url, credential, Deadline())
    try:
        if target.operation is None:
            reply = call_mcp_tool(batch, channel, target, arguments)
        else:
            reply = call_operation(channel, target, arguments)
    except OutboundFailed as error:
        return failure(str(error), error.failure)

    reply = _judge(reply, channel, target, arguments)
    if not reply.looks_successful and is_curable(reply.error_code) and (problems := _problems(target, arguments)):
        return reply.with_note(problems)
    if reply.ok and reply.unused:
        return reply.with_note(f"The tool has no such arguments, so these were not sent: {', '.join(reply.unused)}.")
    return reply


def _judge(reply: Reply, channel: Channel, target: Target, arguments: dict[str, Any]) -> Reply:
    """Decide the outcome, and read the error code only after masking, as a secret can look like one."""
    structured = (reply.result or {}).get("structuredContent")
    failed = not reply.looks_successful or target.failure_rule.matches(reply.text, structured)
    result, error = mask([reply.result, reply.error], channel, failed=failed)
    reply = replace(reply, result=result, error=error, ok=not failed)
    if not failed or reply.error_code:
        return reply
    details = error.get("data") if error else (result or {}).get("structuredContent")
    code = error_code(reply.text, arguments) or error_code(json.dumps(details), arguments)
    return replace(reply, error_code=code or (rpc_code(error["code"]) if error else None))


def _problems(target: Target, arguments: dict[str, Any]) -> str | None:
    from afterwit.connectors.validation import find_problems  # A call that succeeds never pays for jsonschema.

    problems = find_problems(target.input_schema, arguments)
    return "\n- ".join(["The arguments do not fit the tool's schema:", *problems]) if problems else None
