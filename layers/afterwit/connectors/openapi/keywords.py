"""Rewrites the keywords of one OpenAPI schema, of any version, as valid JSON Schema 2020-12."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from afterwit.connectors.openapi.document import as_list, as_mapping, is_set

FILE_HINT = "The file's text, or a data URI such as data:image/png;name=a.png;base64,iVBORw0K."

_TYPES = ("array", "boolean", "integer", "null", "number", "object", "string")
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
_NUMERIC = frozenset({*_BOUNDS, *_COUNTS, "multipleOf"})
_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?(e[-+]?[0-9]{1,2})?")
_KEPT: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("title", "description", "format", "pattern", "contentEncoding", "contentMediaType"), (str,)),
    **dict.fromkeys(("uniqueItems", "deprecated", "readOnly"), (bool,)),
    **dict.fromkeys(("enum", "examples"), (list,)),
    **dict.fromkeys(("const", "default"), (str, int, float, bool, list, dict)),
}


def plain_keywords(source: dict[str, Any]) -> dict[str, Any]:
    """Those that hold no schema. One that is unknown or malformed is dropped, as model providers would refuse it."""
    schema = _type(source) | {key: value for key, value in source.items() if type(value) in _KEPT.get(key, ())}
    schema |= dict(_numbers(source))
    if required := _names(source.get("required")):
        schema["required"] = required
    if dependents := as_mapping(source.get("dependentRequired")):
        schema["dependentRequired"] = {name: _names(others) for name, others in dependents.items()}
    if isinstance(source.get("example"), str | int | float):
        schema.setdefault("examples", [source["example"]])
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if source.get(exclusive) is True and bound in schema:
            schema[exclusive] = schema.pop(bound)
    if "enum" in schema and source.get("type") == "string":  # YAML reads an unquoted 1 or true as something else.
        schema["enum"] = [str(item).lower() if isinstance(item, int | float) else item for item in schema["enum"]]
    if "enum" in schema and is_nullable(source) and None not in schema["enum"]:
        schema["enum"] = [*schema["enum"], None]
    if is_file(source):
        schema |= {"type": "string", "format": "binary"}
        schema["description"] = f"{schema.get('description', '')} {FILE_HINT}".strip()
    return schema


def is_nullable(source: dict[str, Any]) -> bool:
    return is_set(source.get("nullable")) or is_set(source.get("x-nullable"))


def is_file(source: dict[str, Any]) -> bool:
    raw_media = source.get("contentMediaType") not in (None, "application/json") and "contentEncoding" not in source
    return source.get("type") == "file" or source.get("format") == "binary" or raw_media


def _names(value: Any) -> list[str]:
    return list(dict.fromkeys(name for name in as_list(value) if isinstance(name, str)))


def _numbers(source: dict[str, Any]) -> Iterator[tuple[str, float]]:
    """Descriptions also write 1 as 1.0 or as "1"."""
    for key, value in source.items():
        if key in _NUMERIC and isinstance(value, str | int | float) and _NUMBER.fullmatch(str(value)):
            number = int(Decimal(str(value))) if float(value).is_integer() else float(value)
            if key in _BOUNDS or (number >= 0 and isinstance(number, int) if key in _COUNTS else number > 0):
                yield key, number


def _type(source: dict[str, Any]) -> dict[str, Any]:
    given = source.get("type")
    names = ["null" if name is None else name for name in given] if isinstance(given, list) else [given]
    types = list(dict.fromkeys(name for name in names if name in _TYPES))
    if types and is_nullable(source) and "null" not in types:
        types.append("null")
    return {"type": types[0] if len(types) == 1 else types} if types else {}
