"""Adds the edges that recent learnable calls show."""

from afterwit.calls import observed_edges
from afterwit.runs.job import Job, Outcome


def run(job: Job) -> Outcome:
    with job.transaction() as tx:
        return observed_edges.observe(tx)
