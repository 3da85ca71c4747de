from afterwit.runs.job import Job, Outcome
from afterwit.skills.from_errors.mining import mine_workspace


def run(job: Job) -> Outcome:
    return mine_workspace(job)
