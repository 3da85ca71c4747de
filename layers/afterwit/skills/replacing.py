"""How a merge or a retirement takes skills out of service, and puts them back. The library's lock must be held."""

from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.errors import Conflict
from afterwit.skills import library, storing
from afterwit.skills.skill import Skill, SkillKind, Status


def dismiss_originals(tx: Transaction, proposal: Skill) -> None:
    originals = library.get_many(tx, proposal.replaces)
    versions = tx.value("select replaced_versions from skills where id = %s", [proposal.id])
    # A merge that was applied and later dismissed still holds its originals, so restoring it takes nothing more.
    if proposal.applied_at and all(original.replaced_by == proposal.id for original in originals):
        return
    if [original.version for original in originals] != versions or not all(
        original.status is Status.APPLIED or original.replaced_by == proposal.id for original in originals
    ):
        raise Conflict(f"A skill that this {proposal.kind} replaces has changed since it was proposed.")
    merged = proposal.kind is SkillKind.MERGE
    if merged and any(_audience(original) != _audience(proposal) for original in originals):
        raise Conflict("This merge no longer has the audience of what it replaces. Consolidate again.")
    tx.execute(
        """update skills set status = 'dismissed', replaced_by = %s, dismissed_reason = %s, updated_at = now()
           where id = any(%s)""",
        [proposal.id, f"Merged into {proposal.name}." if merged else proposal.instruction, proposal.replaces],
    )
    if merged:
        # Taken now, not when it was proposed, since a lesson may have become a guard meanwhile.
        storing.set_lessons(tx, proposal.id, [lesson for original in originals for lesson in original.lessons])
        storing.update(tx, proposal.id, use_count=sum(original.use_count for original in originals))


def restore_originals(tx: Transaction, proposal: Skill) -> None:
    tx.execute(
        """update skills set status = 'applied', replaced_by = null, dismissed_reason = null, updated_at = now()
           where replaced_by = %s""",
        [proposal.id],
    )


def _audience(skill: Skill) -> tuple[UUID | None, ...]:
    return skill.connector_id, skill.server_id, skill.folder_id
