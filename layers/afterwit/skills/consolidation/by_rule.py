"""Merges that need no model: lessons on the same tool, and near-duplicates."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from uuid import UUID

from pydantic import ValidationError

from afterwit.skills import proposals
from afterwit.skills.consolidation import duplicates
from afterwit.skills.proposals import Proposal
from afterwit.skills.skill import Skill, SkillText, Source

_Wording = Callable[[Sequence[Skill]], SkillText]


def propose(skills: Sequence[Skill], tool_names: Mapping[UUID, str]) -> list[Proposal]:
    by_tool = defaultdict(list)
    for skill in skills:
        if skill.tool_id:
            by_tool[skill.tool_id].append(skill)
    found: list[Proposal] = []
    for tool_id, taught in by_tool.items():
        for originals, text in _fitting(taught, partial(_lessons_text, tool_names[tool_id])):
            found.append(proposals.merge(originals, text, {"reason": "These are lessons on the same tool."}))
    for alike in duplicates.find([skill for skill in skills if not skill.lessons]):
        for originals, text in _fitting(alike, duplicates.merged_text):
            found.append(proposals.merge(originals, text, {"reason": "These say nearly the same."}))
    return found


def _fitting(skills: Sequence[Skill], wording: _Wording) -> Iterator[tuple[Sequence[Skill], SkillText]]:
    """Runs of two or more skills whose merged text keeps within the limits, since text is never cut."""
    start = 0
    while start < len(skills) - 1:
        end, text = start + 1, None
        try:
            while end < len(skills):
                text = wording(skills[start : end + 1])
                end += 1
        except ValidationError:
            pass
        if text:
            yield skills[start:end], text
        start = end


def _lessons_text(tool: str, skills: Sequence[Skill]) -> SkillText:
    opening = f"For `{tool}`:"
    lines = (line for skill in skills for line in _lesson_lines(skill, opening))
    return SkillText(
        title=f"{tool}: how to call it",
        when_to_use=" ".join(dict.fromkeys(skill.when_to_use for skill in skills)),
        instruction="\n".join([opening, *dict.fromkeys(lines)]),
    )


def _lesson_lines(skill: Skill, opening: str) -> list[str]:
    """A mined lesson shrinks to its one sentence. What an admin worded, or an earlier merge, is kept whole."""
    if skill.source is Source.ERRORS and skill.version == 1:
        return [f"- {carried.sentence}" for carried in skill.lessons]
    text = skill.instruction.removeprefix(opening).strip()
    return [text if text.startswith("- ") else f"- {text}"]
