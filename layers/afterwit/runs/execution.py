"""Executes the run that a ticket points to, and records how it ended."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from uuid import UUID, uuid4

from afterwit.db.database import Database
from afterwit.db.transaction import Transaction
from afterwit.errors import AfterwitError, Unavailable
from afterwit.runs import leases, ledger, schedule
from afterwit.runs.job import HandedOver, Job, Outcome, Unfinished
from afterwit.runs.ledger import Run, Ticket

MAX_ATTEMPTS = 5
POSTPONEMENT = timedelta(hours=1)
SECONDS_TO_RECORD = 5

Send = Callable[[list[Ticket]], None]


def execute(db: Database, ticket: Ticket, work: Callable[[Job], Outcome], seconds: float, send: Send) -> None:
    """Raises if the ticket should be delivered again, or if the job has a bug that an operator should hear of."""
    deadline = time.monotonic() + seconds - SECONDS_TO_RECORD
    lease_id = uuid4()
    with db.transaction(ticket.workspace_id) as tx:
        run = leases.acquire(tx, ticket, lease_id, seconds)
        if run is None:
            return
        attempts = leases.attempts(tx, run.id)

    def end(outcome: Outcome | AfterwitError) -> None:
        with db.transaction(run.workspace_id) as tx:
            tickets = _record(tx, run, lease_id, outcome)
        send(tickets)

    try:
        if attempts > MAX_ATTEMPTS:
            raise AfterwitError(f"The run was interrupted {MAX_ATTEMPTS} times, and was given up.")
        end(work(Job(db, run, deadline)))
    except Unavailable as error:
        end(error)
        raise
    except AfterwitError as error:
        end(error)
    except Exception:
        end(AfterwitError("The run met an internal error. The operator's log has the details."))
        raise


def _record(tx: Transaction, run: Run, lease_id: UUID, outcome: Outcome | AfterwitError) -> list[Ticket]:
    if not leases.is_held(tx, run.id, lease_id):
        return []
    match outcome:
        case HandedOver(lease_seconds):
            leases.renew(tx, run.id, lease_seconds)
            return []
        case Unfinished(result):
            ledger.report(tx, run.id, result)
            leases.release(tx, run.id, made_progress=True)
            return [run.ticket]
        case Unavailable():
            leases.release(tx, run.id, made_progress=False)
            return []
        case AfterwitError():
            if run.scheduled:  # Claiming the work took its due time away, and it is still not done.
                schedule.mark_due(tx, run.kind, datetime.now(UTC) + POSTPONEMENT)
            return ledger.finish(tx, run.id, error=str(outcome))
        case _:
            return ledger.finish(tx, run.id, outcome)
