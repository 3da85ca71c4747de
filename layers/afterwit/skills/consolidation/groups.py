"""Sorts applied skills into groups that share an audience, each small enough for one model call."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from afterwit.db.transaction import Transaction
from afterwit.skills.library import SELECT_SKILLS
from afterwit.skills.skill import Skill
from afterwit.text.terms import terms

MAX_GROUP_SKILLS = 60
MAX_GROUP_CHARACTERS = 24_000


def load(tx: Transaction) -> dict[str, list[Skill]]:
    """Groups by name. A skill with a procedure is in none, since no short rule could replace it."""
    audiences = defaultdict(list)
    for skill in tx.all(
        Skill,
        f"""{SELECT_SKILLS} where s.status = 'applied' and s.kind <> 'retirement' and s.procedure is null
            order by s.created_at, s.id""",
    ):
        owner = f"connector {skill.connector_id}" if skill.connector_id else f"server {skill.server_id}"
        audiences[f"{owner}, folder {skill.folder_id}" if skill.folder_id else owner].append(skill)
    return {
        f"{audience}, part {number}": part
        for audience, skills in audiences.items()
        for number, part in enumerate(_parts(skills), start=1)
        if len(part) > 1
    }


def _parts(skills: list[Skill]) -> Iterator[list[Skill]]:
    if len(skills) > MAX_GROUP_SKILLS or sum(map(_size, skills)) > MAX_GROUP_CHARACTERS:
        skills = _alike_together(skills)
    part: list[Skill] = []
    size = 0
    for skill in skills:
        if len(part) == MAX_GROUP_SKILLS or size + _size(skill) > MAX_GROUP_CHARACTERS:
            yield part
            part, size = [], 0
        part.append(skill)
        size += _size(skill)
    yield part


def _alike_together(skills: list[Skill]) -> list[Skill]:
    """Skills on one subject share their rarest words, so sorting by those seldom lets a cut part them."""
    words = {skill.id: set(terms(skill.instruction)) for skill in skills}
    counts = Counter(word for each in words.values() for word in each)

    def subject(skill: Skill) -> tuple[str, list[tuple[int, str]]]:
        return str(skill.tool_id), sorted((counts[word], word) for word in words[skill.id] if counts[word] > 1)

    return sorted(skills, key=subject)


def _size(skill: Skill) -> int:
    return len(skill.title) + len(skill.when_to_use) + len(skill.instruction)
