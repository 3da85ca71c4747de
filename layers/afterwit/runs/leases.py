"""A worker holds a run by a lease. If the worker dies, the lease ends and the schedule sends the run again."""

from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.runs.ledger import Run, Ticket


def acquire(tx: Transaction, ticket: Ticket, lease_id: UUID, seconds: float) -> Run | None:
    """Give None if the run is over, or if a worker holds it or another run of its kind in this workspace."""
    tx.lock(f"runs {ticket.kind}")
    return tx.maybe(
        Run,
        """update runs set status = 'running', attempts = attempts + 1, started_at = coalesce(started_at, now()),
                           lease_id = %(lease)s, lease_until = now() + make_interval(secs => %(seconds)s)
           where id = %(run)s and kind = %(kind)s and status in ('queued', 'running')
             and not (select suspended from workspaces)
             and not exists (select from runs where kind = %(kind)s and status = 'running'
                                                and lease_id is not null and lease_until > now())
           returning *""",
        {"run": ticket.run_id, "kind": ticket.kind, "lease": lease_id, "seconds": seconds},
    )


def is_held(tx: Transaction, run_id: UUID, lease_id: UUID) -> bool:
    return bool(tx.value("select true from runs where id = %s and lease_id = %s for update", [run_id, lease_id]))


def attempts(tx: Transaction, run_id: UUID) -> int:
    """How many workers have taken the run since it last made progress."""
    return int(tx.value("select attempts from runs where id = %s", [run_id]))


def renew(tx: Transaction, run_id: UUID, seconds: float) -> None:
    tx.execute("update runs set lease_until = now() + make_interval(secs => %s) where id = %s", [seconds, run_id])


def release(tx: Transaction, run_id: UUID, *, made_progress: bool) -> None:
    sql = "update runs set lease_id = null, attempts = case when %s then 0 else attempts end where id = %s"
    tx.execute(sql, [made_progress, run_id])
