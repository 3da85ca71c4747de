from afterwit.calls import expiry
from afterwit.runs.job import Job, Outcome, Unfinished

_MARGIN_SECONDS = 15


def run(job: Job) -> Outcome:
    deleted = (job.run.result or {}).get("deleted", 0)
    while True:
        with job.transaction() as tx:
            batch = expiry.delete_batch(tx)
            deleted += batch
            if batch < expiry.BATCH_SIZE:
                expiry.schedule_next(tx)
                return {"deleted": deleted}
        if job.seconds_left() < _MARGIN_SECONDS:
            return Unfinished({"deleted": deleted})
