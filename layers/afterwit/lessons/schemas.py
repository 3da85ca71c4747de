"""Which nested keys a tool's schema declares. Any other nested key may be data, so a shape only counts it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

Schema = Mapping[str, Any]


class Declared:
    """One place in a JSON Schema, seen through its references and alternatives. It unfolds only as far as asked."""

    def __init__(self, root: Schema | None, parts: list[Any] | None = None) -> None:
        self._root = root or {}
        self._start = [root] if parts is None else parts

    @cached_property
    def keys(self) -> dict[str, "Declared"]:
        found: dict[str, list[Any]] = {}
        for part in self._parts:
            if isinstance(properties := part.get("properties"), Mapping):
                for key, schema in properties.items():
                    found.setdefault(key, []).append(schema)
        return {key: Declared(self._root, schemas) for key, schemas in found.items()}

    @cached_property
    def items(self) -> "Declared":
        return Declared(self._root, [part.get(word) for part in self._parts for word in ("items", "prefixItems")])

    @cached_property
    def _parts(self) -> list[Schema]:
        parts: dict[int, Schema] = {}  # by identity, so that a cycle of references ends
        waiting = list(self._start)
        while waiting:
            part = waiting.pop()
            if isinstance(part, list):
                waiting += part
            elif isinstance(part, Mapping) and id(part) not in parts:
                parts[id(part)] = part
                waiting += [self._follow(part.get("$ref")), part.get("allOf"), part.get("anyOf"), part.get("oneOf")]
        return list(parts.values())

    def _follow(self, reference: object) -> object:
        if not isinstance(reference, str) or not reference.startswith("#"):
            return None
        target: object = self._root
        for step in reference.split("/")[1:]:
            target = target.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(target, Mapping) else None
        return target


NOTHING = Declared(None)
