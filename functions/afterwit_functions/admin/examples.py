"""Builds an example from a schema, out of the examples and defaults that its fields declare."""

from typing import Any

Schema = dict[str, Any]

_MAX_DEPTH = 6
_BY_FORMAT = {
    "uuid": "3f2b8c1e-6d54-4a0b-9c7e-5a1d2e8f4b60",
    "date-time": "2026-12-01T09:30:00Z",
    "date": "2026-12-01",
}


def example_of(schema: Schema, components: dict[str, Schema], *, whole: bool) -> Any:
    """A reply is shown `whole`. A request has only the fields that are required or declare an example."""

    def build(schema: Schema, depth: int) -> Any:
        if "$ref" in schema:
            return build(components[schema["$ref"].rpartition("/")[2]] | _without(schema, "$ref"), depth)
        for declared in ("examples", "enum"):
            if schema.get(declared):
                return schema[declared][0]
        for declared in ("const", "default"):
            if schema.get(declared) is not None:
                return schema[declared]
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            # Made-up text would not fit a pattern, so an optional field that has one is shown as null.
            choice = min(choices, key=lambda each: "pattern" in each)
            return build({"title": schema.get("title", "")} | choice, depth)
        if schema.get("type") == "array":
            return [build(schema.get("items", {}), depth + 1)] if depth < _MAX_DEPTH else []
        if schema.get("type") == "object":
            return {name: build(field, depth + 1) for name, field in _shown_fields(schema, whole).items()}
        return _scalar(schema)

    return build(schema, 0)


def _shown_fields(schema: Schema, whole: bool) -> dict[str, Schema]:
    fields: dict[str, Schema] = schema.get("properties", {})
    required = schema.get("required", ())
    return {name: field for name, field in fields.items() if whole or name in required or "examples" in field}


def _scalar(schema: Schema) -> Any:
    match schema.get("type"):
        case "string":
            return _BY_FORMAT.get(schema.get("format", "")) or schema.get("title") or "Text"
        case "integer" | "number":
            return int(schema.get("minimum", 1))
        case "boolean":
            return False
        case _:
            return None


def _without(schema: Schema, key: str) -> Schema:
    return {name: value for name, value in schema.items() if name != key}
