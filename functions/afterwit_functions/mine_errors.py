"""Mines lessons, proposes retirements and adds observed graph edges. It never uses a model."""

from typing import Any

from afterwit.runs.kinds import Function
from afterwit_functions import job_events
from afterwit_functions.observability import observed


@observed
def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    return job_events.handle(Function.MINE_ERRORS, event, context)
