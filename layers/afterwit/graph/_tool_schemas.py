"""What a result's schema says about the things in it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from afterwit.graph._tool_names import thing_of, thing_of_title
from afterwit.graph.names import identifier_words

_MAX_STEPS = 50  # References, list levels and alternatives followed for one value.
_MAX_PROPERTIES = 500
_MAX_ENVELOPES = 3
_MAX_ENVELOPE_FIELDS = 4
_ENVELOPES = frozenset({"data", "result", "results", "items", "records", "value", "values", "nodes", "entries"})
_PAGING = frozenset(
    {"next", "previous", "cursor", "page", "total", "count", "more", "limit", "offset", "ok", "success"}
)


@dataclass(frozen=True)
class Payload:
    """The main thing in a result, taken out of any list or envelope."""

    things: list[str]
    """What its schema's title, or its place in the envelope, calls it."""
    fields: frozenset[str]
    nested: dict[str, frozenset[str]]
    """The fields of each thing inside it that has an id."""
    is_scalar: bool


@dataclass(frozen=True)
class _Value:
    title: str | None
    properties: dict[str, Any]
    is_list: bool
    is_scalar: bool


@lru_cache(maxsize=4096)
def field_name(name: str) -> str:
    """One spelling for `siteId`, `site_id` and `Site-ID`."""
    return "-".join(identifier_words(name[:200]))


def read_payload(schema: Any) -> Payload:
    value = _value(schema, schema)
    things = [value.title]
    for _ in range(_MAX_ENVELOPES):
        inner = _wrapped(schema, value)
        if inner is None:
            break
        name, value = inner
        things = [value.title, None if name in _ENVELOPES else thing_of(identifier_words(name[:200]))]
    nested = {}
    for name, part in value.properties.items():
        child = _value(schema, part)
        if "id" in _fields(child) and (thing := child.title or thing_of(identifier_words(name[:200]))):
            nested[thing] = _fields(child)
    return Payload([thing for thing in things if thing], _fields(value), nested, value.is_scalar)


def _fields(value: _Value) -> frozenset[str]:
    return frozenset(map(field_name, value.properties))


def _wrapped(root: Any, value: _Value) -> tuple[str, _Value] | None:
    """The content of an envelope such as {"data": [...], "next": ...}, which has no id of its own."""
    if value.is_list or "id" in _fields(value):
        return None
    parts = {name: _value(root, part) for name, part in value.properties.items()}
    rest = [name for name in parts if _PAGING.isdisjoint(identifier_words(name[:200]))]
    named = [name for name in rest if name in _ENVELOPES and (name == "result" or not parts[name].is_scalar)]
    lists = [name for name in rest if parts[name].is_list and parts[name].properties]
    sole = [name for name in rest if parts[name].properties] if len(rest) == 1 else []
    found = (
        (named if len(rest) <= _MAX_ENVELOPE_FIELDS else [])
        or sole
        or (lists if len(lists) == 1 and len(rest) <= 2 else [])
    )
    return (found[0], parts[found[0]]) if found else None


def _value(root: Any, schema: Any) -> _Value:
    titles: list[str] = []
    properties: dict[str, Any] = {}
    types: set[str] = set()
    waiting = [schema]
    for _ in range(_MAX_STEPS):
        if not waiting:
            break
        part = waiting.pop(0)
        if not isinstance(part, dict):
            continue
        types.add(str(part.get("type")))
        if isinstance(own := part.get("properties"), dict) and len(own) <= _MAX_PROPERTIES:
            properties = own | properties
        if isinstance(title := part.get("title"), str) and "items" not in part:
            titles.append(title)
        if isinstance(reference := part.get("$ref"), str):
            titles.append(reference.rpartition("/")[2].rpartition(".")[2])
            waiting.append(_follow(root, reference))
        waiting.append(part.get("items"))
        waiting += [
            each for key in ("allOf", "oneOf", "anyOf") if isinstance(part.get(key), list) for each in part[key]
        ]
    is_scalar = not properties and not types.isdisjoint({"string", "integer", "number", "boolean"})
    thing = thing_of_title(titles[0]) if titles and properties else None
    return _Value(thing, properties, "array" in types, is_scalar)


def _follow(root: Any, reference: str) -> Any:
    for step in reference.removeprefix("#").split("/")[1:]:
        root = root.get(step) if isinstance(root, dict) else None
    return root
