"""Picks a segment's entities: the identifiers and names in it, and the terms that it keeps returning to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from afterwit.graph.entities import DEFAULT_TYPE, Name
from afterwit.graph.names import canonical_id
from afterwit.knowledge.segmenting.candidates import candidates_in
from afterwit.knowledge.segmenting.drafts import MAX_ENTITIES, Turn

_WEIGHTS = {"file": 3.0, "identifier": 2.5, "name": 2.5, "tool": 2.0, DEFAULT_TYPE: 1.0}
_PHRASE_WEIGHT = 1.6
_PROMPT_WEIGHT = 1.5
_ENOUGH = 1.75
_TURNS_THAT_COUNT = 4
_REPEATS_THAT_COUNT = 4
_MAX_CONCEPTS = 3


@dataclass
class _Tally:
    spellings: Counter[Name] = field(default_factory=Counter)
    by_turn: Counter[int] = field(default_factory=Counter)
    is_noun: bool = False

    @property
    def name(self) -> Name:
        """A word that is mostly written in lower case is no name, though a heading may give it a capital."""
        name = max(self.spellings, key=lambda each: _WEIGHTS[each.type])
        in_lower_case = sum(times for each, times in self.spellings.items() if each.label.islower())
        is_plain = name.type == DEFAULT_TYPE or (name.type == "name" and in_lower_case > self.spellings[name])
        return Name(name.label.lower()) if is_plain else name

    def score(self, prompts: set[int]) -> float:
        """Saying a thing in several turns counts for more than repeating it in one."""
        name = self.name
        is_concept = name.type == DEFAULT_TYPE
        if is_concept and not self.is_noun:
            return 0
        in_turns = [
            (_PROMPT_WEIGHT if position in prompts else 1) + min(times - 1, _REPEATS_THAT_COUNT) / _REPEATS_THAT_COUNT
            for position, times in self.by_turn.most_common(_TURNS_THAT_COUNT)
        ]
        return sum(in_turns) * (_PHRASE_WEIGHT if is_concept and " " in name.label else _WEIGHTS[name.type])


def find_mentions(turns: Sequence[Turn]) -> list[Name]:
    """The strongest first."""
    tallies: dict[str, _Tally] = {}
    for turn in turns:
        for name, is_noun in candidates_in(turn):
            tally = tallies.setdefault(canonical_id(name.label), _Tally())
            tally.spellings[name] += 1
            tally.by_turn[turn.position] += 1
            tally.is_noun |= is_noun
    prompts = {turn.position for turn in turns if turn.is_prompt}
    scores = {tally.name: tally.score(prompts) for tally in tallies.values()}
    scored = sorted(filter(scores.get, scores), key=lambda name: -scores[name])
    ranked = [name for name in scored if scores[name] >= _ENOUGH] or scored[:1]
    concepts = _distinct([name for name in ranked if name.type == DEFAULT_TYPE])
    named = [name for name in ranked if name.type != DEFAULT_TYPE][: MAX_ENTITIES - len(concepts)]
    return [name for name in ranked if name in concepts or name in named]


def _distinct(concepts: list[Name]) -> list[Name]:
    """Of "invoice exports" and "exports", only the stronger is kept."""
    kept: list[Name] = []
    taken: set[str] = set()
    for name in concepts:
        words = set(map(canonical_id, name.label.split()))
        if len(kept) < _MAX_CONCEPTS and not words & taken:
            kept.append(name)
            taken |= words
    return kept
