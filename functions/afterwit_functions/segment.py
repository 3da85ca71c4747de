"""The state machine's first stage: dense sessions become units."""

from typing import Any

from afterwit.knowledge.pipeline import segment
from afterwit_functions.observability import observed
from afterwit_functions.stage_events import run_stage


@observed
def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    return run_stage(segment.run_pass, event, context)
