"""The shape of a call's arguments: what is stored in place of their values.

A value that was not kept cannot be shaped again, so a shape is rich and carries a version. For
`{"country": "FRA", "items": [{"id": 7}]}` its paths are:

    ""          object, size 2, keys country and items
    country     string, mask AAA
    items       array, size 1
    items[]     object, size 1, keys id
    items[].id  integer

A path has a list of nodes, since the items of a list may differ. Kept values lie apart, under `values`, so that
they can be erased without touching the rest.
"""

import json
import re
import unicodedata
from typing import Any, NotRequired

from typing_extensions import TypedDict  # pydantic cannot read Python 3.11's own.

from afterwit.lessons import paths
from afterwit.lessons.schemas import NOTHING, Declared, Schema
from afterwit.lessons.values import Value, may_keep

VERSION = 1
MAX_DEPTH = 6
MAX_MASK = 40
MAX_PATHS = 200
MAX_ITEMS = 100  # of one list; its size is still exact
MAX_VARIANTS = 8  # different nodes, or kept values, at one path

# A top-level key is the agent's own text, and a lesson may repeat it, so one that is not a plain name is only counted.
_NAME = re.compile(r"[\w$@][\w$@.:\[\]-]{0,63}")
_TYPES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}
_CONTAINERS = (dict, list)


class Node(TypedDict):
    type: str
    mask: NotRequired[str]
    length: NotRequired[int]
    holds: NotRequired[str]  # a string that is JSON: "object" or "array"
    size: NotRequired[int]
    keys: NotRequired[list[str]]


class Shape(TypedDict):
    version: int
    paths: dict[str, list[Node]]
    values: NotRequired[dict[str, list[Value]]]


def describe(arguments: Any, schema: Schema | Declared | None = None, keep_values: bool = False) -> Shape:
    """Shape a call's arguments. Those that start with `_` are about the call, not part of it, and are left out."""
    shape: Shape = {"version": VERSION, "paths": {}}
    if keep_values:
        shape["values"] = {}
    if isinstance(arguments, dict):
        arguments = {key: value for key, value in arguments.items() if not key.startswith("_")}
    declared = schema if isinstance(schema, Declared) else Declared(schema)
    _visit(shape, paths.ROOT, {} if arguments is None else arguments, declared, 0)
    return shape


def opened(value: Any) -> Any:
    """The object or list that a string holds as JSON, or else the value itself."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value


def _visit(shape: Shape, path: str, value: Any, declared: Declared, depth: int) -> None:
    if path not in shape["paths"] and len(shape["paths"]) >= MAX_PATHS:
        return
    content = opened(value)
    if not isinstance(content, _CONTAINERS):
        _add(shape["paths"], path, _scalar(value))
        if "values" in shape and may_keep(path, value):
            _add(shape["values"], path, value)
        return
    node: Node = {"type": _TYPES[type(value)], "size": len(content)}
    if content is not value:
        node["holds"] = _TYPES[type(content)]
    if isinstance(content, dict) and depth < MAX_DEPTH:
        named = [key for key in content if (not path or key in declared.keys) and _NAME.fullmatch(key)]
        node["keys"] = sorted(named)[:MAX_PATHS]
    _add(shape["paths"], path, node)
    for key in node.get("keys", ()):
        _visit(shape, paths.child(path, key), content[key], declared.keys.get(key, NOTHING), depth + 1)
    if isinstance(content, list) and depth < MAX_DEPTH:
        for item in content[:MAX_ITEMS]:
            _visit(shape, path + paths.ITEM, item, declared.items, depth + 1)


def _scalar(value: Any) -> Node:
    if not isinstance(value, str):
        return {"type": _TYPES[type(value)]}
    if len(value) > MAX_MASK:
        return {"type": "string", "length": len(value)}
    return {"type": "string", "mask": _mask(value)}


def _add(found: dict[str, list[Any]], path: str, variant: object) -> None:
    variants = found.setdefault(path, [])
    if len(variants) < MAX_VARIANTS and variant not in variants:
        variants.append(variant)


def _mask(text: str) -> str:
    return text.translate(_ASCII_MASK) if text.isascii() else "".join(map(_mask_character, text))


def _mask_character(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] in "LM":
        return "A" if category in ("Lu", "Lt") else "a"
    if category[0] == "N":
        return "9"
    if character.isspace():
        return " "
    # An emoji says as much as a word does, and a control character cannot be stored.
    return character if category[0] == "P" or category in ("Sm", "Sc", "Sk") else "?"


_ASCII_MASK = "".join(_mask_character(chr(code)) for code in range(128))
