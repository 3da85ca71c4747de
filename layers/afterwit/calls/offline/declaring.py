"""Stands in for a missing schema. A nested key that three sessions use is part of the tool, not somebody's data."""

from collections.abc import Iterable, Iterator
from typing import Any

from afterwit.lessons.schemas import Schema
from afterwit.lessons.shapes import MAX_DEPTH, MAX_ITEMS, opened

MIN_SESSIONS = 3
MAX_KEYS = 50_000  # of one tool, counted at a time

_Place = tuple[str | None, ...]  # keys, with None for the items of a list


def infer_schema(calls: Iterable[tuple[str, dict[str, Any]]]) -> Schema:
    """`calls` are one tool's arguments, each with its session."""
    sessions: dict[_Place, set[str]] = {}
    for session, arguments in calls:
        for place in _places(arguments, ()):
            if len(users := sessions.setdefault(place, set())) < MIN_SESSIONS:
                users.add(session)
        if len(sessions) > MAX_KEYS:  # most of them are data, then
            commonest = sorted(sessions.items(), key=lambda item: -len(item[1]))
            sessions = dict(commonest[: MAX_KEYS // 2])
    schema: dict[str, Any] = {}
    for place in (place for place, users in sessions.items() if len(users) >= MIN_SESSIONS):
        part = schema
        for key in place:
            part = (
                part.setdefault("items", {}) if key is None else part.setdefault("properties", {}).setdefault(key, {})
            )
    return schema


def _places(value: Any, place: _Place) -> Iterator[_Place]:
    if len(place) >= MAX_DEPTH:
        return
    value = opened(value)
    if isinstance(value, dict):
        for key, item in value.items():
            if place:
                yield (*place, key)
            if isinstance(item := opened(item), (dict, list)):
                yield from _places(item, (*place, key))
    elif isinstance(value, list):
        for item in value[:MAX_ITEMS]:
            yield from _places(item, (*place, None))
