"""Merges that need no model: lessons on the same tool, and near-duplicates."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from uuid import UUID

from pydantic import ValidationError

from afterwit.skills import proposals
from afterwit.skills.likeness import MIN_SHARED_TERMS, Gist
from afterwit.skills.proposals import Proposal
from afterwit.skills.skill import Skill, SkillText, Source

_SENTENCE_END = re.compile(r"(?<=[.!?。])(?<!\be\.g\.)(?<!\bi\.e\.) +(?![(\[])")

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
    for alike in _near_duplicates([skill for skill in skills if not skill.lessons]):
        for originals, text in _fitting(alike, _duplicates_text):
            found.append(proposals.merge(originals, text, {"reason": "These say nearly the same."}))
    return found


def _near_duplicates(skills: Sequence[Skill]) -> list[list[Skill]]:
    # Each is compared with the fullest of a set, so that a chain of small differences cannot drift to another subject.
    gists = {skill.id: _gists(skill.instruction) for skill in skills}
    sets: list[list[Skill]] = []
    for skill in sorted(skills, key=lambda skill: (-len(gists[skill.id][0].terms), len(skill.instruction))):
        if alike := next((each for each in sets if _repeats(gists[skill.id], gists[each[0].id])), None):
            alike.append(skill)
        else:
            sets.append([skill])
    return sets


def _gists(text: str) -> list[Gist]:
    """Of the whole text, and then of each sentence."""
    return list(dict.fromkeys(map(Gist.of, [text, *_SENTENCE_END.split(text)])))


def _repeats(gists: list[Gist], fullest: list[Gist]) -> bool:
    """Whether the sentences that two texts share make up most of the fuller one."""
    needed = max(1, MIN_SHARED_TERMS * len(fullest[0].terms))
    if len(gists[0].terms & fullest[0].terms) < needed:
        return False
    shared = (gist.terms & each.terms for gist in gists for each in fullest if each.covers(gist) or gist.covers(each))
    return len(frozenset().union(*shared)) >= needed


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


def _duplicates_text(skills: Sequence[Skill]) -> SkillText:
    return SkillText(
        title=skills[0].title,
        when_to_use=_union(skill.when_to_use for skill in skills),
        instruction=_union(skill.instruction for skill in skills),
    )


def _union(texts: Iterable[str]) -> str:
    """The first text as it is, then each sentence of the others that says something new."""
    merged, *others = dict.fromkeys(texts)
    said = _gists(merged)
    for sentence in (sentence for text in others for sentence in _SENTENCE_END.split(text)):
        gist = Gist.of(sentence)
        if not any(each.covers(gist) for each in said):
            merged += (" " if merged.endswith((".", "!", "?")) else "; ") + sentence
            said.append(gist)
    return merged
