"""Finds skills that say nearly the same, and words one that loses no sentence of theirs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from afterwit.skills.likeness import MIN_SHARED_TERMS, Gist
from afterwit.skills.skill import Skill, SkillText

MIN_SHARED_BY_COUNTERPARTS = 0.5

_SENTENCE_END = re.compile(r"(?<=[.!?。])(?<!\be\.g\.)(?<!\bi\.e\.) +(?![(\[])")


@dataclass(frozen=True)
class _Text:
    written: str
    whole: Gist
    sentences: dict[str, Gist]

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(text, Gist.of(text), {sentence: Gist.of(sentence) for sentence in _SENTENCE_END.split(text)})

    def beyond(self, other: "_Text") -> dict[str, Gist]:
        """The sentences that say something that `other` does not."""
        if other.whole.covers(self.whole):
            return {}
        said = other.sentences.values()
        return {text: gist for text, gist in self.sentences.items() if not any(each.covers(gist) for each in said)}


@dataclass(frozen=True)
class _Rule:
    skill: Skill
    when: Gist
    instruction: _Text


def find(skills: Sequence[Skill]) -> list[list[Skill]]:
    """Sets of skills, each with its fullest first."""
    rules = [_Rule(skill, Gist.of(skill.when_to_use), _Text.of(skill.instruction)) for skill in skills]
    sets: list[list[_Rule]] = []
    for rule in sorted(rules, key=lambda rule: _fullest_first(rule.instruction)):
        # It must repeat every one of a set, so that a chain of small differences cannot drift to another rule.
        if alike := next((each for each in sets if all(_repeats(rule, other) for other in each)), None):
            alike.append(rule)
        else:
            sets.append([rule])
    return [[rule.skill for rule in each] for each in sets]


def merged_text(skills: Sequence[Skill]) -> SkillText:
    return SkillText(
        title=skills[0].title,
        when_to_use=_broadest(skill.when_to_use for skill in skills),
        instruction=_union(skill.instruction for skill in skills),
    )


def _fullest_first(text: _Text) -> tuple[int, int]:
    return -len(text.whole.terms), len(text.written)


def _repeats(rule: _Rule, other: _Rule) -> bool:
    ours, theirs = rule.instruction, other.instruction
    if ours.whole.overlap(theirs.whole) < MIN_SHARED_TERMS:
        return False
    only_ours, only_theirs = ours.beyond(theirs).values(), theirs.beyond(ours).values()
    if not only_ours and not only_theirs:
        return True
    # What only one says would spread to the other's situation, so that must be the same one.
    if not _are_counterparts(rule.when, other.when) or rule.when.differs_from(other.when):
        return False
    return not any(_are_counterparts(a, b) and a.differs_from(b) for a in only_ours for b in only_theirs)


def _are_counterparts(first: Gist, second: Gist) -> bool:
    """Whether they speak of the same thing, whatever they say of it."""
    ours, theirs = set(first.terms) - first.particulars, set(second.terms) - second.particulars
    return len(ours & theirs) >= MIN_SHARED_BY_COUNTERPARTS * min(len(ours), len(theirs))


def _broadest(situations: Iterable[str]) -> str:
    """More words make a narrower situation: "Creating an order" takes in "Creating a large order"."""
    kept: dict[str, Gist] = {}
    for text in sorted(dict.fromkeys(situations), key=lambda text: len(Gist.of(text).terms)):
        gist = Gist.of(text)
        if not any(map(gist.covers, kept.values())):
            kept[text] = gist
    return "; ".join(kept)


def _union(texts: Iterable[str]) -> str:
    """The fullest text as it is, then each sentence of the others that says something new."""
    first, *others = sorted(map(_Text.of, dict.fromkeys(texts)), key=_fullest_first)
    merged, kept = first.written, [first]
    for text in others:
        new = [text.beyond(each) for each in kept]
        for sentence in (sentence for sentence in text.sentences if all(sentence in each for each in new)):
            merged += (" " if merged.endswith((".", "!", "?")) else "; ") + sentence
        if all(new):
            kept.append(text)
    return merged
