"""Embeds, expires calls and memories, refreshes connectors, rebuilds the graph and sends webhooks."""

from typing import Any

from afterwit.runs.kinds import Function
from afterwit_functions import job_events
from afterwit_functions.observability import observed


@observed
def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    return job_events.handle(Function.UPKEEP, event, context)
