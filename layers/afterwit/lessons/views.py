"""Views of a shape: the coarser readings of one path, in which rules are stated."""

import re
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import lru_cache

from afterwit.lessons import paths
from afterwit.lessons.shapes import Node, Shape
from afterwit.lessons.values import Value

PRESENT, EMPTY, ABSENT = "present", "empty", "absent"
UNDECLARED = "undeclared"
LONG = "long"  # the mask of a string that is too long to have one
NOT_KEPT = "(not kept)"  # the value of a string that is no token

_PREFIX = re.compile(r"^[aA]*(?:://|[^aA9 ])")  # as in #general, /tmp, cus_ and https://


class View(StrEnum):
    PRESENCE = "presence"
    KEYS = "keys"  # whether an object has keys that its schema does not declare
    TYPE = "type"
    SIZE = "size"  # of a list
    LENGTH = "length"  # of a string
    MASK = "mask"  # Aaaa-99
    PATTERN = "pattern"  # Aa-9
    PREFIX = "prefix"  # Aaaa-, or nothing
    CHARACTERS = "characters"  # -, 9, A and a
    VALUE = "value"
    NUMBER = "number"


def read(view: View, shape: Shape, path: str) -> Sequence[Value]:
    """What a call shows at one path. That is nothing where the view does not apply, as with the mask of a number."""
    nodes = shape["paths"].get(path, ())
    if of_node := _OF_NODE.get(view):
        return [reading for node in nodes for reading in of_node(node)]
    if view is View.PRESENCE:
        container, key = paths.split(path)
        absent = [ABSENT for node in shape["paths"].get(container, ()) if "keys" in node and key not in node["keys"]]
        return absent + [EMPTY if _is_empty(node) else PRESENT for node in nodes]
    if "values" not in shape:
        return ()
    kept = shape["values"].get(path, [])
    if view is View.NUMBER:
        return [value for value in kept if not isinstance(value, str | bool)]
    tokens: list[Value] = [value for value in kept if isinstance(value, str | bool)]
    return tokens or [NOT_KEPT for node in nodes if node.get("mask") or "length" in node]


def _is_empty(node: Node) -> bool:
    return node["type"] == "null" or node.get("mask") == "" or (node["type"] == "array" and node["size"] == 0)


def _length(node: Node) -> Sequence[Value]:
    if "mask" in node:
        return (len(node["mask"]),)
    return (node["length"],) if "length" in node else ()


def _of_mask(reader: Callable[[str], Sequence[Value]], long: Sequence[Value] = ()) -> Callable[[Node], Sequence[Value]]:
    cached = lru_cache(maxsize=4096)(reader)
    return lambda node: cached(node["mask"]) if "mask" in node else long if "length" in node else ()


_OF_NODE: dict[View, Callable[[Node], Sequence[Value]]] = {
    View.KEYS: lambda node: (UNDECLARED,) if "keys" in node and node["size"] > len(node["keys"]) else (),
    View.TYPE: lambda node: (f"{node['holds']} as text" if "holds" in node else node["type"],),
    View.SIZE: lambda node: (node["size"],) if node["type"] == "array" else (),
    View.LENGTH: _length,
    View.MASK: _of_mask(lambda mask: (mask,), long=(LONG,)),
    View.PATTERN: _of_mask(lambda mask: (re.sub(r"([aA9])\1+", r"\1", mask),)),
    View.PREFIX: _of_mask(lambda mask: _PREFIX.findall(mask) or [""]),
    View.CHARACTERS: _of_mask(lambda mask: sorted(set(mask))),
}
