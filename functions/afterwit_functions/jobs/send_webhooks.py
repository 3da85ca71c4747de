from afterwit.review import announcing
from afterwit.runs.job import Job, Outcome
from afterwit_functions.wiring import services


def run(job: Job) -> Outcome:
    return announcing.announce(job, services().outbound, services().vault, services().settings.public_url)
