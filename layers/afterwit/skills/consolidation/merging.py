"""The run that proposes merges. Nothing that agents see changes until an admin applies one."""

from functools import partial
from typing import Any
from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.llm.client import Model
from afterwit.runs.job import Job
from afterwit.skills import storing, turns
from afterwit.skills.consolidation import by_model, by_rule, groups
from afterwit.skills.skill import Source
from afterwit.skills.turns import Turn
from afterwit.tenancy.meter import Meter

_NO_MODEL = "No model is in use, so only near-duplicates and lessons on the same tool were looked for."


def propose_merges(job: Job, model: Model | None) -> dict[str, Any]:
    meter = Meter(job.db, job.run.workspace_id, job.run.id, job.seconds_left)
    model = model if meter.allowed() else None
    with job.transaction() as tx:
        stale = _withdraw_stale(tx)
    with job.transaction() as tx:
        found = groups.load(tx)
        tool_names: dict[UUID, str] = dict(
            tx.rows("select id, name from tools where id in (select tool_id from skills)")
        )
    name = model.name if model else None
    propose = partial(by_model.propose, meter, model) if model else partial(by_rule.propose, tool_names=tool_names)
    waiting = [
        Turn(scope, f"{name} {[(skill.id, skill.version) for skill in skills]}", partial(propose, skills))
        for scope, skills in found.items()
    ]
    result = turns.take(job, Source.CONSOLIDATION, waiting)
    return result | {"withdrawn": result["withdrawn"] + stale, "model": name, "notice": None if model else _NO_MODEL}


def _withdraw_stale(tx: Transaction) -> int:
    """Drop merges that could no longer be applied, without waiting for their group's turn."""
    storing.lock_library(tx)
    return tx.execute(
        """delete from skills merge where source = 'consolidation' and status = 'pending' and exists (
               select from unnest(merge.replaces, merge.replaced_versions) as was (id, version)
               left join skills original on original.id = was.id
               where (original.status, original.version, original.folder_id, original.connector_id, original.server_id)
                   is distinct from ('applied', was.version, merge.folder_id, merge.connector_id, merge.server_id))"""
    )
