"""Asks the model which skills of a group one rule could replace."""

from collections.abc import Sequence

from pydantic import BaseModel

from afterwit.llm.client import Model
from afterwit.llm.failures import UnusableReply
from afterwit.skills import proposals
from afterwit.skills.drafts import Draft
from afterwit.skills.proposals import Proposal
from afterwit.skills.skill import Skill
from afterwit.tenancy.meter import Meter
from afterwit.text.redaction import redact

MAX_REPLY_TOKENS = 6_000

_PROMPT = """\
You keep a library of skills tidy. A skill is a short rule that tells AI agents how to use a company's tools.
Find skills that overlap, so that one concise rule could replace them with no loss.
For each merge, write a title, when to use it, and the instruction, and list in `replaces` the refs of its skills.
- A merge replaces at least two skills. Use only the refs that you were given, and each at most once in your reply.
- Keep every name, number, format and exception of the originals. Add nothing of your own.
- Leave alone skills that contradict each other, or that only share a topic.
- Write in the language of the originals: a title of a few words, and an instruction under 1,500 characters.
If nothing overlaps, give an empty list."""


class _Merge(Draft):
    replaces: list[str]


class _Merges(BaseModel):
    merges: list[_Merge]


def propose(meter: Meter, model: Model, skills: Sequence[Skill]) -> list[Proposal]:
    # The model would see only a mask, so its rule would lose what the mask hides.
    readable = [skill for skill in skills if all(redact(text) == text for text in _shown(skill).values())]
    if len(readable) < 2:
        return []
    refs = {f"s{number}": skill for number, skill in enumerate(readable, start=1)}
    data = {"skills": [{"ref": ref, **_shown(skill)} for ref, skill in refs.items()]}
    reply = meter.ask(model, _PROMPT, data, _Merges, lambda reply: _check(reply, refs), MAX_REPLY_TOKENS)
    evidence = {"reason": "The model found that these overlap.", "model": model.name}
    return [proposals.merge([refs[ref] for ref in each.replaces], each.checked(), evidence) for each in reply.merges]


def _shown(skill: Skill) -> dict[str, str]:
    return skill.model_dump(include=set(Draft.model_fields))


def _check(reply: _Merges, refs: dict[str, Skill]) -> None:
    used = [ref for merge in reply.merges for ref in merge.replaces]
    if not set(used) <= refs.keys():
        raise UnusableReply("The model named a skill that it was not given.")
    if len(set(used)) < len(used):
        raise UnusableReply("The model used a skill more than once.")
    for merge in reply.merges:
        if len(merge.replaces) < 2:
            raise UnusableReply("The model proposed a merge of fewer than two skills.")
        merge.checked()
