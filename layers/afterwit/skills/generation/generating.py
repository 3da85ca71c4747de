"""The run that mines fixed errors and, with a model, proposes skills from intents."""

from functools import partial
from typing import Any
from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.llm.client import Model
from afterwit.runs.job import Job, Unfinished
from afterwit.skills import storing, turns
from afterwit.skills.from_errors.mining import mine_workspace
from afterwit.skills.generation import corrections, intents
from afterwit.skills.library import SELECT_SKILLS
from afterwit.skills.proposals import Proposal
from afterwit.skills.skill import Skill, Source
from afterwit.skills.turns import Turn
from afterwit.tenancy.meter import Meter


def generate(job: Job, model: Model | None) -> dict[str, Any] | Unfinished:
    # On the schedule the miner has a run of its own.
    mined = None if job.run.scheduled else mine_workspace(job)
    if isinstance(mined, Unfinished):
        return mined
    with job.transaction() as tx:
        _withdraw_erased(tx)
    meter = Meter(job.db, job.run.workspace_id, job.run.id, job.seconds_left)
    if model is None or not meter.allowed():
        why = "This workspace does not allow the model" if model else "No model is configured"
        outcome = "only the error miner ran" if mined else "intents were not read"
        return {"from_errors": mined, "from_intents": None, "model": None, "notice": f"{why}, so {outcome}."}
    with job.transaction() as tx:
        activity = intents.activity(tx)
    waiting = [
        Turn(f"connector {each}", f"{model.name} {mark}", partial(_propose, job, meter, model, each), _still_holds)
        for each, mark in activity.items()
    ]
    from_intents = turns.take(job, Source.LLM, waiting)
    return {"from_errors": mined, "from_intents": from_intents, "model": model.name, "notice": None}


def _propose(job: Job, meter: Meter, model: Model, connector_id: UUID) -> list[Proposal]:
    with job.transaction() as tx:
        calls = intents.latest(tx, connector_id)
        decided = tx.all(
            Skill,
            f"""{SELECT_SKILLS} where s.connector_id = %s and s.status <> 'pending' and s.kind <> 'retirement'
                order by s.created_at desc, s.id""",
            [connector_id],
        )
    return corrections.propose(meter, model, connector_id, calls, decided)


def _still_holds(tx: Transaction, proposal: Proposal) -> bool:
    return intents.all_kept(tx, proposal.evidence["call_ids"])


def _withdraw_erased(tx: Transaction) -> None:
    """What was drawn from intents that are now erased goes too, whether or not there is a model to ask again."""
    storing.lock_library(tx)
    waiting = tx.rows("select id, evidence->'call_ids' from skills where source = 'llm' and status = 'pending'")
    erased = [skill_id for skill_id, call_ids in waiting if not intents.all_kept(tx, call_ids)]
    tx.execute("delete from skills where id = any(%s)", [erased])
