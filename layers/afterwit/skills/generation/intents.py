"""Reads the recent calls whose members said what they were for."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from afterwit.db.transaction import Transaction

RECENT = timedelta(days=30)
MAX_CALLS_PER_CONNECTOR = 150
MAX_CALLS_PER_MEMBER = 50
"""So that one busy member does not crowd out the others."""

_STATED = "learnable and intent is not null and outcome <> 'blocked' and created_at > now() - %(recent)s"


@dataclass(frozen=True)
class StatedCall:
    id: UUID
    member_id: UUID | None
    tool_name: str
    outcome: str
    error_code: str | None
    intent: str


def activity(tx: Transaction) -> dict[UUID, str]:
    """For each connector with at least two such calls, a mark that changes when they do."""
    return dict(
        tx.rows(
            f"""select connector_id, concat(count(*), ' ', max(created_at)) from calls
                where {_STATED} and connector_id in (select id from connectors)
                group by connector_id having count(*) > 1 order by connector_id""",
            {"recent": RECENT},
        )
    )


def latest(tx: Transaction, connector_id: UUID) -> list[StatedCall]:
    """Oldest first."""
    return tx.all(
        StatedCall,
        f"""select id, member_id, tool_name, outcome, error_code, intent from (
                select id, member_id, tool_name, outcome, error_code, intent, created_at,
                       row_number() over (partition by member_id order by created_at desc) as place
                from calls where {_STATED} and connector_id = %(connector_id)s
            ) stated
            where place <= {MAX_CALLS_PER_MEMBER} order by created_at desc, id limit {MAX_CALLS_PER_CONNECTOR}""",
        {"recent": RECENT, "connector_id": connector_id},
    )[::-1]


def all_kept(tx: Transaction, call_ids: list[str]) -> bool:
    """False if a member has had one of these calls erased, as may happen while the model reads them."""
    kept: int = tx.value("select count(*) from calls where id = any(%s::uuid[]) and intent is not null", [call_ids])
    return kept == len(call_ids)
