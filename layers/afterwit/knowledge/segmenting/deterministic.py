"""The segmenter that needs no model. The same messages always give the same units."""

import re
from collections.abc import Sequence

from afterwit.knowledge import prose
from afterwit.knowledge.segmenting import boundaries
from afterwit.knowledge.segmenting.conclusions import Conclusions, find_conclusions
from afterwit.knowledge.segmenting.drafts import Draft, Turn, sentences_of, steps_of
from afterwit.knowledge.segmenting.excerpts import excerpt, is_overcome
from afterwit.knowledge.segmenting.mentions import find_mentions
from afterwit.knowledge.segmenting.topics import name_topic
from afterwit.knowledge.segmenting.vocabulary import subject_terms

_SETTLED = 8  # a decision or a fix: enough, by default, to be promoted at once
_OVERCOME = 6  # a failed call that later worked, with nobody saying why
_TERMS_PER_POINT = 15
_TERMS_OF_A_UNIT = 2

_WRITES = re.compile(r"write|edit|patch|create_file", re.IGNORECASE)
_CATEGORY_CUES = {
    category: re.compile(rf"\b(?:{cues})", re.IGNORECASE)
    for category, cues in {
        "bug/investigation": "bug|crash|exception|traceback|broken|fails|failing|flaky|regression|timing out|times out",
        "architecture/design": "architect|schema|data model|microservice|scalab|design",
        "feature/implementation": "feature|implement|endpoint|user stor",
        "project/dependency": "dependenc|package|upgrade",
        "project/config": "config|environment variable|setting|deploy",
        "code/review": "code review|pull request|refactor",
    }.items()
}


def segment(turns: Sequence[Turn]) -> list[Draft]:
    return [_draft(piece) for piece in boundaries.cut(turns) if _has_substance(piece)]


def _has_substance(turns: list[Turn]) -> bool:
    return len(subject_terms(" ".join(turn.text for turn in turns))) >= _TERMS_OF_A_UNIT or bool(steps_of(turns))


def _draft(turns: list[Turn]) -> Draft:
    entities, concluded = find_mentions(turns), find_conclusions(turns)
    topic = name_topic(turns, concluded.decisions, entities)
    return Draft(turns, topic, _category(turns, concluded), _relevance(turns, concluded), entities, excerpt(turns))


def _relevance(turns: list[Turn], concluded: Conclusions) -> float:
    sentences, steps = sentences_of(turns), steps_of(turns)
    if any(concluded):
        return _SETTLED + any(map(prose.gives_reason, sentences)) + all(concluded)
    wrote = any(_WRITES.search(step.tool) for step in steps)
    if any(step.error and is_overcome(steps, index) for index, step in enumerate(steps)):
        return _OVERCOME + wrote
    breadth = len(set(subject_terms(" ".join(sentences)))) // _TERMS_PER_POINT
    return 1 + min(breadth, 3) + bool(steps) + wrote


def _category(turns: list[Turn], concluded: Conclusions) -> str:
    if any(concluded):
        return "decision/technical" if len(concluded.decisions) >= len(concluded.fixes) else "bug/fix"
    text = " ".join(sentences_of([turn for turn in turns if turn.is_prompt]))  # an answer ranges wider than its task
    count, category = max((len(cues.findall(text)), category) for category, cues in _CATEGORY_CUES.items())
    if count:
        return category
    if any(_WRITES.search(step.tool) for step in steps_of(turns)):
        return "code/implementation"
    return "code/snippet" if any("```" in turn.text for turn in turns) else "topic/explanation"
