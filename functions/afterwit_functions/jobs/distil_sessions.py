"""Hands the run to the state machine, under the run's id, so that a second delivery starts nothing."""

from afterwit.runs.job import HandedOver, Job
from afterwit_functions.stage_events import LEASE_SECONDS
from afterwit_functions.wiring import services


def run(job: Job) -> HandedOver:
    state = {"workspace_id": str(job.run.workspace_id), "run_id": str(job.run.id)}
    services().platform.start_pipeline(str(job.run.id), state)
    return HandedOver(LEASE_SECONDS)
