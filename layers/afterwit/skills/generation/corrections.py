"""Asks the model for corrections that recur in members' intents and outcomes."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from pydantic import BaseModel

from afterwit.llm.client import Model
from afterwit.llm.failures import UnusableReply
from afterwit.skills.drafts import Draft
from afterwit.skills.generation.intents import StatedCall
from afterwit.skills.likeness import Gist
from afterwit.skills.proposals import Proposal
from afterwit.skills.skill import Skill, SkillText, Source
from afterwit.tenancy.meter import Meter

MAX_SKILLS_PER_REPLY = 10
MAX_KNOWN_SHOWN = 50
MAX_REPLY_TOKENS = 4_000

_PROMPT = f"""\
AI agents called a company's tools. Each list under `histories` holds one person's calls in order, with the intent
that the agent stated and how the call ended.
Find corrections that recur: an agent did one thing, had to do another instead, and this happened at least twice.
For each, write a skill that would let the next agent get it right the first time: a title of a few words, when to
use it, and an instruction of one to three sentences. List in `calls` the refs of the calls that show it, at least two.
- State only what the calls show. Timeouts, outages and rate limits teach nothing.
- Write a general rule, with no names of people or customers and no details of a single task.
- Do not repeat anything under `known`: those are decided already.
Give at most {MAX_SKILLS_PER_REPLY} skills. If nothing recurs, give an empty list."""


class _Correction(Draft):
    calls: list[str]


class _Corrections(BaseModel):
    skills: list[_Correction]


def propose(
    meter: Meter, model: Model, connector_id: UUID, calls: Sequence[StatedCall], decided: Sequence[Skill]
) -> list[Proposal]:
    """`decided` holds the connector's applied and dismissed skills, newest first. None of them is proposed again."""
    refs = {f"c{number}": call for number, call in enumerate(calls, start=1)}
    histories = defaultdict(list)
    for ref, call in refs.items():
        shown = {"tool": call.tool_name, "intent": call.intent, "outcome": call.outcome, "error": call.error_code}
        histories[call.member_id].append({"ref": ref, **shown})
    # A proposal is in no folder, so the model must not be able to quote a skill that is in one.
    known = [skill.title for skill in decided if skill.folder_id is None][:MAX_KNOWN_SHOWN]
    data = {"histories": list(histories.values()), "known": known}
    reply = meter.ask(model, _PROMPT, data, _Corrections, lambda reply: _check(reply, refs), MAX_REPLY_TOKENS)
    found = [_proposal(each.checked(), [refs[ref] for ref in each.calls], connector_id, model) for each in reply.skills]
    gists = [Gist.of(skill.instruction) for skill in decided]
    return [each for each in found if not _reworded(each, gists) and not _same_evidence(each, decided)]


def _check(reply: _Corrections, refs: dict[str, StatedCall]) -> None:
    if len(reply.skills) > MAX_SKILLS_PER_REPLY:
        raise UnusableReply("The model proposed more skills than it was asked for.")
    for skill in reply.skills:
        if not set(skill.calls) <= refs.keys():
            raise UnusableReply("The model named a call that it was not given.")
        if len(skill.calls) < 2 or len(set(skill.calls)) < len(skill.calls):
            raise UnusableReply("The model did not back a skill with two or more different calls.")
        skill.checked()


def _proposal(text: SkillText, calls: list[StatedCall], connector_id: UUID, model: Model) -> Proposal:
    # Ids and counts only: an intent copied here would outlive its member's erasure.
    evidence = {
        "times": len(calls),
        "people": len({call.member_id for call in calls}),
        "tools": sorted({call.tool_name for call in calls}),
        "call_ids": [str(call.id) for call in calls],
        "model": model.name,
    }
    return Proposal(f"{connector_id} {text.instruction.casefold()}", text, connector_id, evidence=evidence)


def _reworded(proposal: Proposal, decided: Sequence[Gist]) -> bool:
    return any(map(Gist.of(proposal.text.instruction).resembles, decided))


def _same_evidence(proposal: Proposal, decided: Sequence[Skill]) -> bool:
    """A model words one finding differently each time, but it points to the same calls."""
    cited = set(proposal.evidence["call_ids"])
    earlier = (skill.evidence["call_ids"] for skill in decided if skill.source is Source.LLM)
    return any(2 * len(cited.intersection(call_ids)) > min(len(cited), len(call_ids)) for call_ids in earlier)
