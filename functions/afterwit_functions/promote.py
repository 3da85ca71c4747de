"""The state machine's second stage: units that have proved their worth become documents."""

from typing import Any

from afterwit.knowledge.pipeline import promote
from afterwit_functions.observability import observed
from afterwit_functions.stage_events import run_stage


@observed
def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    return run_stage(promote.run_pass, event, context)
