"""Runs a regular expression from an upstream's schema without letting it take unbounded time or memory."""

from functools import lru_cache

import regex

MAX_PATTERN_SIZE = 10_000  # Characters, once repeats are written out, as the compiler does.

_PIECE = regex.compile(r"\\.|\[(?:\\.|[^\]\\])*+\]|\{(\d+)(?:,\d*)?\}|.", regex.DOTALL)
# JSON Schema has none of this syntax, and in it a bracket could hide from the count below.
_FOREIGN_SYNTAX = regex.compile(r"\(\?(?![:=!<]|[ims]+[):])|\[\^?\]|\[:")


class Uncheckable(Exception):
    """The pattern is malformed, too large or too slow."""


def matches(pattern: str, text: str, seconds: float) -> bool:
    try:
        return _compile(pattern).search(text, timeout=seconds) is not None
    except (regex.error, ValueError, TimeoutError, RecursionError, MemoryError):
        raise Uncheckable from None


@lru_cache(maxsize=64)
def _compile(pattern: str) -> regex.Pattern[str]:
    if len(pattern) > MAX_PATTERN_SIZE or _FOREIGN_SYNTAX.search(pattern) or _written_out(pattern) > MAX_PATTERN_SIZE:
        raise Uncheckable
    return regex.compile(pattern, cache_pattern=False)


def _written_out(pattern: str) -> int:
    groups, last = [0], 0
    for piece in _PIECE.finditer(pattern):
        if piece[0] == "(":
            groups.append(0)
        elif piece[0] == ")" and len(groups) > 1:
            last = groups.pop()
            groups[-1] += last
        elif piece[0] == "+" or piece[1]:
            groups[-1] += last * int((piece[1] or "1")[:9])
        else:
            last = 1
            groups[-1] += 1
    return sum(groups)
