"""Argument paths, such as `items[].id`: keys joined by dots, with every index of a list folded into `[]`."""

import re
from functools import lru_cache

ROOT = ""
ITEM = "[]"

_STEP = re.compile(r"\[\]|(?:\\.|[^.\[\\])+")


def child(path: str, key: str) -> str:
    step = key.replace(".", "\\.").replace("[", "\\[")
    return f"{path}.{step}" if path else step


@lru_cache(maxsize=4096)
def split(path: str) -> tuple[str, str]:
    """The path of the container, and the key (or `ITEM`) within it."""
    last = _STEP.findall(path)[-1]
    return path.removesuffix(last).removesuffix("."), plain(last)


def argument(path: str) -> str | None:
    """The top-level argument that a path lies in."""
    first = _STEP.match(path)
    return plain(first[0]) if first else None


def plain(path: str) -> str:
    """The path as a person would write it."""
    return path.replace("\\", "")
