"""Picks a segment's entities: the identifiers and names in it, and the terms that it keeps returning to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath

from afterwit.graph.entities import Name
from afterwit.knowledge.segmenting.drafts import MAX_ENTITIES, Turn, steps_of
from afterwit.knowledge.segmenting.vocabulary import subject_terms
from afterwit.text.terms import terms

_LONGEST_LABEL = 60
_WEIGHTS = {"file": 3.0, "identifier": 2.5, "name": 2.5, "tool": 1.5, "concept": 1.0}
_PROMPT_WEIGHT = 1.5
_ENOUGH = 2.5
_TURNS_THAT_COUNT = 4
_MAX_CONCEPTS = 3

_NOISE = re.compile(r"https?://\S+|\[secret\]|(?<!\S)[^\s@]+@\S+")
_TOKEN = re.compile(r"`([^`\s]{2,200})`|([A-Za-zÀ-ɏ][0-9A-Za-zÀ-ɏ_./-]*(?:\+\+|#)?)", re.ASCII)
_FILE = re.compile(
    r"[\w.-]+\.(?:py|tsx?|jsx?|go|rs|java|kt|rb|php|cs|cpp|c|h|sql|sh|md|json|ya?ml|toml|ini|tf|html|css|csv|txt|lock)"
)
_LIBRARY = re.compile(r"[A-Z]\w+\.js")
_CODE_WORD = re.compile(r"[A-Za-z][\w.-]*")
_IDENTIFIER = re.compile(r"[A-Za-z]\w*_[A-Za-z]\w*|[a-z]{2,}[A-Z]\w+")
_BRAND = re.compile(r"[A-Z]\w*[A-Z]\w*|[A-Z][a-z]*\d\w*|[A-Z](?:\+\+|#)")
_SERIAL = re.compile(r"\d{3}")
_CALENDAR = frozenset(
    terms(
        "am pm est utc gmt monday tuesday wednesday thursday friday saturday sunday january february march april june "
        "july august september october november december"
    )
)
_PATH_ARGUMENTS = ("file_path", "path", "filename", "notebook_path")
_DOMAIN_TOOL = re.compile(r"(?:mcp__.+__)?([a-z0-9]+(?:[_-][a-z0-9]+)+)")
_PLUMBING = ("shell_command", "exec_command", "apply_patch", "update_plan", "write_stdin", "read_file", "write_file")


def find_mentions(turns: Sequence[Turn]) -> list[Name]:
    """The strongest first. Saying a thing in several turns counts for more than repeating it in one."""
    scores: defaultdict[str, float] = defaultdict(float)
    turns_seen: Counter[str] = Counter()
    best: dict[str, Name] = {}
    for turn in turns:
        found: defaultdict[str, list[Name]] = defaultdict(list)
        for mention in _candidates(turn):
            found[" ".join(terms(mention.label)) if mention.type == "concept" else _key(mention)].append(mention)
        for key, mentions in found.items():
            best[key] = max([best.get(key, mentions[0]), *mentions], key=lambda each: _WEIGHTS[each.type])
            turns_seen[key] += 1
            if turns_seen[key] <= _TURNS_THAT_COUNT:
                scores[key] += (_PROMPT_WEIGHT if turn.is_prompt else 1) + min(len(mentions) - 1, 4) / 4
    weighted = {key: score * _WEIGHTS[best[key].type] for key, score in scores.items()}
    ranked = [best[key] for key in sorted(weighted, key=lambda key: -weighted[key]) if weighted[key] >= _ENOUGH]
    named = [mention for mention in ranked if mention.type != "concept"]
    concepts = [mention for mention in ranked if mention.type == "concept"][:_MAX_CONCEPTS]
    return [mention for mention in ranked if mention in concepts or mention in named[: MAX_ENTITIES - len(concepts)]]


def _key(mention: Name) -> str:
    return " ".join(terms(mention.label.lower()))


def _candidates(turn: Turn) -> Iterator[Name]:
    for sentence in turn.sentences:
        found = _in_sentence(_NOISE.sub(" ; ", sentence))
        yield from (mention for mention in found if len(mention.label) <= _LONGEST_LABEL)
    for step in steps_of([turn]):
        if (tool := _DOMAIN_TOOL.fullmatch(step.tool[:200])) and tool[1] not in _PLUMBING:
            yield Name(tool[1], "tool")
        names = (PureWindowsPath(str(step.arguments.get(name))).name for name in _PATH_ARGUMENTS)
        yield from (Name(name, "file") for name in names if len(name) <= _LONGEST_LABEL and _FILE.fullmatch(name))


def _in_sentence(sentence: str) -> Iterator[Name]:
    # A capital tells a name only in running text: a heading or a label capitalises every word.
    label_end = sentence.find(":", 0, 40)
    is_heading = not re.search(r"\b[a-z]{3}", sentence)
    previous: tuple[int, str] | None = None
    for match in _TOKEN.finditer(sentence):
        word = (match[1] or match[2]).rstrip("./-").removesuffix("()")
        inside = not is_heading and match.start() > label_end + 2
        kind = _kind(word, quoted=bool(match[1]), inside=inside) if len(word) <= 200 else None
        joins = previous and previous[0] + 1 == match.start() and word.istitle() and word.isalpha()
        if previous and joins:
            previous = match.end(), f"{previous[1]} {word}"
            continue
        if previous and subject_terms(previous[1]):
            yield Name(previous[1], "name")
        previous = None
        if inside and word.istitle() and word.isalpha() and len(word) > 1 and terms(word)[0] not in _CALENDAR:
            previous = match.end(), word
        elif kind:
            label = word.rpartition("/")[2] if kind == "file" else word
            yield Name(label.lower() if kind == "concept" else label, kind)
    if previous and subject_terms(previous[1]):
        yield Name(previous[1], "name")


def _kind(word: str, *, quoted: bool, inside: bool) -> str | None:
    if _LIBRARY.fullmatch(word):
        return "name"
    if _FILE.fullmatch(word.rpartition("/")[2]):
        return "file"
    if _BRAND.fullmatch(word) and not _SERIAL.search(word) and (word[-1] in "+#" or subject_terms(word)):
        return None if terms(word)[0] in _CALENDAR else "name"
    if _SERIAL.search(word) or not subject_terms(word):
        return None
    if _IDENTIFIER.fullmatch(word) or (quoted and _CODE_WORD.fullmatch(word)):
        return "identifier"
    is_noun_like = word.isalpha() and len(word) > 3 and not word.endswith(("ly", "ed"))
    return "concept" if is_noun_like else None
