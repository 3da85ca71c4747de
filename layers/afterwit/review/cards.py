"""Describes each feature's proposals as review items."""

from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID

from afterwit.db.transaction import Transaction
from afterwit.graph.pairs import Pair
from afterwit.knowledge.sharing.proposals import Proposal
from afterwit.lessons.phrases import counted
from afterwit.memory.items import Memory
from afterwit.review.items import ItemKind, Replaced, ReviewItem
from afterwit.skills import library
from afterwit.skills.skill import Skill, SkillKind, Source

Names = dict[UUID | None, str]


def of_skills(tx: Transaction, skills: Sequence[Skill]) -> list[ReviewItem]:
    originals = {each.id: each for each in library.get_many(tx, [id_ for skill in skills for id_ in skill.replaces])}
    ids = [id_ for s in skills for id_ in (s.connector_id, s.server_id, s.tool_id, s.folder_id, s.created_by)]
    names = _names(tx, ids)
    return [
        ReviewItem(
            id=skill.id,
            kind=ItemKind(skill.kind),
            source=skill.source,
            title=skill.title,
            text=skill.instruction,
            audience=_audience(
                f"Agents that use {names[skill.connector_id or skill.server_id]}", names, skill.folder_id
            ),
            evidence=[*_retirement_evidence(skill, originals), *_skill_evidence(skill, names)],
            warning=skill.warning,
            replaces=[
                Replaced(id=each.id, title=each.title, text=each.instruction)
                for each in map(originals.get, skill.replaces)
                if each
            ],
            editable={} if skill.kind is SkillKind.RETIREMENT else _text_fields(skill),
            version=skill.version,
            created_at=skill.created_at,
        )
        for skill in skills
    ]


def of_memories(tx: Transaction, memories: Sequence[Memory]) -> list[ReviewItem]:
    """`memories` are ones that the reviewer may see, and an item replaces only one in its own folder."""
    names = _names(tx, [id_ for memory in memories for id_ in (memory.author_id, memory.folder_id)])
    outdated = {
        row[0]: Replaced(id=row[1], title="Company memory", text=row[2])
        for row in tx.rows(
            """select new.id, old.id, old.content from memories new join memories old on old.id = new.replaces
               where new.id = any(%s) and old.owner_id is null
                 and (old.folder_id is null or old.folder_id = new.folder_id)""",
            [[memory.id for memory in memories]],
        )
    }
    return [
        ReviewItem(
            id=memory.id,
            kind=ItemKind.MEMORY,
            source="agent",
            title=f"A company {memory.kind}" + (f" about {', '.join(memory.about)}" if memory.about else ""),
            text=memory.content,
            audience=_audience("Members with memory access", names, memory.folder_id),
            evidence=[
                f"Saved for {names.get(memory.author_id, 'a former member')}.",
                *([f"Tagged {', '.join(memory.tags)}."] if memory.tags else []),
                *([f"It expires on {memory.expires_at:%Y-%m-%d}."] if memory.expires_at else []),
            ],
            replaces=[outdated[memory.id]] if memory.id in outdated else [],
            editable={"content": memory.content},
            created_at=memory.created_at,
        )
        for memory in memories
    ]


def of_document(proposal: Proposal) -> ReviewItem:
    document = proposal.document
    evidence = [
        f"{'Offered' if proposal.kind == 'offer' else 'Imported'} by {proposal.proposer or 'a former member'}.",
        f"Category {document.category}, relevance {document.relevance:g} of 10.",
    ]
    if proposal.is_published:
        evidence.append("It replaces the version that the workspace has now.")
    return ReviewItem(
        id=proposal.id,
        kind=ItemKind.DOCUMENT,
        source=proposal.kind,
        title=document.topic,
        text=document.text,
        audience="Everyone in the workspace",
        evidence=evidence,
        warning=proposal.warning,
        editable={"topic": document.topic, "text": document.text},
        created_at=proposal.created_at,
    )


def of_pair(pair: Pair) -> ReviewItem:
    return ReviewItem(
        id=pair.id,
        kind=ItemKind.ENTITY_PAIR,
        source="graph",
        title=f"Are “{pair.alias_label}” and “{pair.entity_label}” one thing?",
        text=f"Applying this makes “{pair.alias_label}” another name for “{pair.entity_label}”.",
        audience="Everyone in the workspace",
        evidence=[pair.reason],
        created_at=pair.created_at,
    )


def _retirement_evidence(skill: Skill, originals: dict[UUID, Skill]) -> Iterator[str]:
    for original in filter(None, map(originals.get, skill.replaces)):
        for lesson in original.lessons:
            if lesson.key == skill.evidence.get("lesson_key"):
                yield f"The lesson that no longer holds: {lesson.sentence}"


def _skill_evidence(skill: Skill, names: Names) -> Iterator[str]:
    facts: dict[str, Any] = skill.evidence
    if skill.source is Source.FINDER:
        yield f"Filed by the agent of {names.get(skill.created_by, 'a former member')}."
        yield f"Source: {skill.source_url or 'not given'}. Licence: {skill.license or 'not given'}."
    if "reason" in facts:
        yield facts["reason"]
    if facts.get("words_left_out"):
        yield f"Words that the merge leaves out: {', '.join(facts['words_left_out'])}."
    if facts.keys() >= {"times", "people"}:
        tools = ", ".join(facts.get("tools") or [names.get(skill.tool_id, "this tool")])
        codes = f" ({', '.join(facts['error_codes'])})" if facts.get("error_codes") else ""
        people = counted(facts["people"], "person", "people")
        yield f"Seen {counted(facts['times'], 'time')} with {tools}, from {people}{codes}."
    if facts.keys() >= {"failures_caught", "failures", "successes_flagged", "successes"}:
        yield f"It would have caught {facts['failures_caught']:,} of {counted(facts['failures'], 'failure')}."
        successes = counted(facts["successes"], "success", "successes")
        yield f"It would have flagged {facts['successes_flagged']:,} of {successes}."
    if "model" in facts:
        yield f"Written by the model {facts['model']}."


def _text_fields(skill: Skill) -> dict[str, str]:
    return skill.model_dump(include={"title", "when_to_use", "instruction", "procedure"}, exclude_none=True)


def _audience(who: str, names: Names, folder_id: UUID | None) -> str:
    return f"{who}, if they may see the folder {names[folder_id]}" if folder_id else who


def _names(tx: Transaction, ids: list[UUID | None]) -> Names:
    named = " union all ".join(
        f"select id, name from {table}" for table in ("connectors", "servers", "tools", "folders")
    )
    sql = f"select * from ({named} union all select id, email from members) named where id = any(%s)"
    return dict(tx.rows(sql, [[id_ for id_ in ids if id_]]))
