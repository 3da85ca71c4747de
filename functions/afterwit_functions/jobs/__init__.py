"""One module for each kind of run, named after it. Its `run(job)` hands the domain the services that it needs."""
