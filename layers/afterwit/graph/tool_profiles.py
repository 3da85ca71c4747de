"""Which things a tool returns, and which keys it takes, from its name, path and schemas."""

from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

from afterwit.graph._tool_names import Naming, endings, read_naming, thing_of
from afterwit.graph._tool_schemas import Payload, read_payload
from afterwit.graph.identifiers import KEY_WORDS, MAX_ARGUMENT_NAME
from afterwit.graph.names import identifier_words

STATED = 0.9
"""Confidence where the result's schema, or the name and the path together, say what a tool returns."""
NAMED = 0.8
IMPLIED = 0.6
NESTED = 0.4

_NOT_OWNERS = frozenset(
    {"api", "idempotency", "request", "page", "sort", "secret", "private", "public", "postal", "zip", "phone"}
)


@dataclass(frozen=True)
class ToolFacts:
    id: UUID
    connector_id: UUID
    upstream_name: str
    path: str | None
    method: str | None
    annotations: dict[str, Any]
    input_schema: Any
    result_schema: Any


class Key(NamedTuple):
    """An argument that identifies a thing: `site_id` is the `id` of a `site`."""

    argument: str
    things: list[str]
    """What it may identify, the likeliest first."""
    field: str
    required: bool


@dataclass(frozen=True)
class Profile:
    tool: ToolFacts
    naming: Naming
    payload: Payload
    keys: list[Key]
    writes: bool


def read_profile(tool: ToolFacts) -> Profile:
    naming = read_naming(tool.upstream_name, tool.path)
    required = required_arguments(tool.input_schema)
    properties = tool.input_schema.get("properties")
    arguments = [name for name in properties if len(name) <= MAX_ARGUMENT_NAME] if isinstance(properties, dict) else []
    keys = [key for name in arguments if (key := _key(naming, name, required=name in required))]
    is_write = writes(tool.upstream_name, tool.method, tool.annotations)
    may_write = bool(naming.verb) if is_write is None else is_write
    return Profile(tool, naming, read_payload(tool.result_schema), keys, may_write)


def required_arguments(input_schema: Any) -> list[str]:
    required = input_schema.get("required")
    return [name for name in required if isinstance(name, str)] if isinstance(required, list) else []


def writes(name: str, method: str | None, annotations: dict[str, Any]) -> bool | None:
    """None if nothing says. Most MCP servers give no hints, and many searches are POSTs, so the verb counts too."""
    if annotations.get("readOnlyHint"):
        return False
    naming = read_naming(name, None)
    if method:
        return method.lower() != "post" or not naming.reads
    if naming.changes or "readOnlyHint" in annotations:
        return True
    return False if naming.reads else None


def handled(profile: Profile, known: set[str]) -> dict[str, float]:
    """What the tool is about, with the confidence of each. `known` holds the things that its connector names."""
    naming = profile.naming
    named = naming.thing or naming.resource
    things = dict.fromkeys(profile.payload.things, STATED)
    if named:
        things.setdefault(named, NAMED)
        # listSiteDeploys takes a site, so it is about deploys.
        owners = {thing for key in profile.keys for thing in key.things}
        for ending in endings(named)[1:]:
            if ending == naming.resource or named.removesuffix(f"-{ending}") in owners:
                things.setdefault(ending, NAMED)
            elif ending in known:
                things.setdefault(ending, IMPLIED)
    if naming.resource and (not profile.writes or naming.creates or naming.resource in naming.owners.values()):
        things.setdefault(naming.resource, IMPLIED)
    return things


def returned(profile: Profile, known: set[str]) -> dict[str, float]:
    payload, naming = profile.payload, profile.naming
    about = handled(profile, known)
    nested = dict.fromkeys(payload.nested, NESTED)
    if naming.removes:
        return {}
    if naming.reads:
        return nested | about
    if payload.things:
        # An action on one thing may answer with another, as an upload does with a receipt.
        kinds = {ending for thing in payload.things for ending in endings(thing)}
        return nested | {thing: about[thing] for thing in about if not kinds.isdisjoint(endings(thing))}
    # An MCP tool seldom describes its result, but one that creates a thing tells its id.
    is_implied = naming.creates and not profile.tool.path
    is_implied |= not profile.writes and not payload.is_scalar and (not profile.tool.path or not naming.verb)
    has_id = any(field.rpartition("-")[2] == "id" for field in payload.fields)
    is_described = has_id if profile.writes else bool(payload.fields)
    return nested | (about if is_described or is_implied else {})


def argument_owner(argument: str) -> str | None:
    """The thing that an argument's name alone says that it identifies."""
    words = identifier_words(argument)
    owner = thing_of(words[:-1]) if words and words[-1] in KEY_WORDS else None
    return None if owner in _NOT_OWNERS else owner


def _key(naming: Naming, argument: str, *, required: bool) -> Key | None:
    words = identifier_words(argument)
    if not words:
        return None
    field = "id" if words[-1] == "ids" else words[-1]
    owner = argument_owner(argument)
    if argument in naming.owners:
        segment = naming.owners[argument]
        # /deploy_keys/{key_id} identifies a deploy key, not any key.
        things = [segment, owner] if segment and owner in endings(segment) else [owner, segment]
    elif field in KEY_WORDS and len(words) == 1:
        things = [naming.thing] if required and not naming.creates else []
    else:
        things = [owner]
    found = [thing for thing in dict.fromkeys(things) if thing]
    return Key(argument, found, field, required) if found else None
