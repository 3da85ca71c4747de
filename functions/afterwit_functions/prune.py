"""The state machine's last stage, which also ends the run: as succeeded or, when the catch calls it, as failed."""

from typing import Any

from afterwit.knowledge.pipeline import prune
from afterwit_functions.observability import observed
from afterwit_functions.stage_events import mark_failed, run_stage


@observed
def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    if "error" in event:
        return mark_failed(event)
    return run_stage(prune.run_pass, event, context, is_last=True)
