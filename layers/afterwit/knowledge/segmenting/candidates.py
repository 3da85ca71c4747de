"""What in a turn could be an entity, told from spelling and position alone."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import PureWindowsPath
from typing import NamedTuple

from afterwit.graph.entities import Name
from afterwit.knowledge.segmenting.drafts import Step, Turn
from afterwit.knowledge.segmenting.vocabulary import subject_terms

_LONGEST_LABEL = 60
_LONGEST_TOKEN = 200

_NOISE = re.compile(r"https?://\S+|\[secret\]|(?<!\S)[^\s@]+@\S+")
_LETTER = r"[^\W\u2e80-\ud7ff]"  # of the scripts that put spaces between words
_UNSPACED_WORD = re.compile("[\u4e00-\u9fff]{2,}|[\u30a1-\u30fc]{3,}")
_TOKEN = re.compile(rf"`([^`\s]{{2,200}})`|{_LETTER}+(?:[./'’-]{_LETTER}+)*(?:\+\+|#)?|\S")
_FILE = re.compile(
    r"[\w.-]+\.(?:py|tsx?|jsx?|go|rs|java|kt|rb|php|cs|cpp|c|h|sql|sh|md|json|ya?ml|toml|ini|tf|html|css|csv|txt|lock)"
)
_BRAND = re.compile(r"[A-Z]\w*[A-Z]\w*|[A-Z][a-z]*\d\w*|[A-Z](?:\+\+|#)|[A-Z]\w+\.js")
_IDENTIFIER = re.compile(r"(?:\w+/)?[A-Za-z]\w*_[A-Za-z]\w*|[a-z]{2,}[A-Z]\w+")
_QUOTED_IDENTIFIER = re.compile(r"[@A-Za-z][\w./-]*")
_SERIAL = re.compile(r"\d{3}")
_LABEL = re.compile(r"(?:[^\s:]{1,30} ){0,5}[^\s:]{1,30}:(?= |$)")
_RUNNING_TEXT = re.compile(r"\b[a-z]{3}")
_TIME_OR_UNIT = re.compile(
    r"[KMGT]i?B|AM|PM|[ECMP][SD]T|UTC|GMT|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?"
    r"|January|February|March|April|May|June|July|August|September|October|November|December"
)
_BEFORE_A_NOUN = re.compile(
    r"an?|the|th(?:is|ese|ose)|my|y?our|its|their|each|every|all|any|some"
    r"|of|for|in|on|with|about|from|per|use|install|:|\d+"
)
_PATH_ARGUMENTS = ("file_path", "path", "filename", "notebook_path")
_DOMAIN_TOOL = re.compile(r"[a-z0-9]+(?:[_-][a-z0-9]+)+")
_PLUMBING = ("shell_command", "exec_command", "apply_patch", "update_plan", "write_stdin", "read_file", "write_file")


class Candidate(NamedTuple):
    name: Name
    is_noun: bool = True
    """False for a plain word that nothing before it marks as a noun. It then only adds to one that is marked."""


class _Word(NamedTuple):
    text: str
    kind: str | None
    follows: str


def candidates_in(turn: Turn) -> Iterator[Candidate]:
    found = [each for sentence in turn.sentences for each in _in_sentence(_NOISE.sub(" ; ", sentence))]
    found += [Candidate(name) for step in turn.steps for name in _in_step(step)]
    return (each for each in found if len(each.name.label) <= _LONGEST_LABEL)


def _in_step(step: Step) -> Iterator[Name]:
    tool = step.tool[-_LONGEST_TOKEN:].rpartition("__")[2]
    if _DOMAIN_TOOL.fullmatch(tool) and tool not in _PLUMBING:
        yield Name(tool, "tool")
    names = (PureWindowsPath(str(step.arguments.get(key))[-_LONGEST_TOKEN:]).name for key in _PATH_ARGUMENTS)
    yield from (Name(name, "file") for name in names if _FILE.fullmatch(name))


def _in_sentence(sentence: str) -> Iterator[Candidate]:
    yield from (Candidate(Name(word)) for word in _UNSPACED_WORD.findall(sentence))
    for kind, group in groupby(_words(sentence), key=lambda word: word.kind):
        run = list(group)
        if kind == "proper":
            label = " ".join(word.text for word in run)
            if subject_terms(label):
                yield Candidate(Name(label, "name"))
        elif kind == "concept":
            yield from _phrases(run)
        elif kind:
            yield from (
                Candidate(Name(word.text.rpartition("/")[2] if kind == "file" else word.text, kind)) for word in run
            )


def _phrases(run: list[_Word]) -> Iterator[Candidate]:
    """Each word of a run such as "invoice exports", and each pair."""
    texts = [word.text for word in run]
    is_noun = bool(_BEFORE_A_NOUN.fullmatch(run[0].follows.lower()))
    for at, text in enumerate(texts):
        yield Candidate(Name(text), is_noun and (at == 1 or len(run) == 1))
        if at:
            yield Candidate(Name(f"{texts[at - 1]} {text}"), at == 1 and (is_noun or text.endswith("s")))


def _words(sentence: str) -> Iterator[_Word]:
    # A capital tells a name only in running text: a heading, a label or a sentence's start has one anyway.
    label = _LABEL.match(sentence)
    label_end = label.end() if label else -1
    is_running_text = bool(_RUNNING_TEXT.search(sentence))
    previous = ""
    for match in _TOKEN.finditer(sentence):
        text = (match[1] or match[0]).removesuffix("()").removesuffix("'s").removesuffix("’s")
        capital_counts = is_running_text and match.start() > label_end + 1 and previous[-1:] not in ':-–—"“'
        yield _Word(text, _kind(text, quoted=bool(match[1]), capital_counts=capital_counts), previous)
        previous = text
        if match[0].endswith(("'s", "’s")):  # the owner and the thing owned are two names
            previous = "its"
            yield _Word("", None, text)


def _kind(word: str, *, quoted: bool, capital_counts: bool) -> str | None:
    if len(word) > _LONGEST_TOKEN or _TIME_OR_UNIT.fullmatch(word):
        return None
    if _FILE.fullmatch(word.rpartition("/")[2]) and not _BRAND.fullmatch(word):
        return "file"
    if capital_counts and word.istitle() and word.isalpha() and len(word) > 1:
        return "proper"
    if _SERIAL.search(word) or not subject_terms(word.lower() if word.isupper() else word):
        return None
    if _BRAND.fullmatch(word):
        return "name"
    if _IDENTIFIER.fullmatch(word) or (quoted and _QUOTED_IDENTIFIER.fullmatch(word)):
        return "identifier"
    is_plain_word = word.replace("-", "").isalpha() and len(word) > 3
    return "concept" if is_plain_word and not word.endswith(("ly", "ed")) else None
