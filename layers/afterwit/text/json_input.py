"""Parses JSON from outside into values that can be walked and written again."""

import json
import math
from collections.abc import Callable
from typing import Any

from afterwit.errors import Invalid, TooLarge

MAX_JSON_DEPTH = 64
MAX_JSON_VALUES = 250_000
"""In one request. A value can be written in two bytes, while its validation error takes over a thousand."""
MAX_UPSTREAM_DEPTH = 100


class TooDeep(ValueError):
    def __init__(self, limit: int) -> None:
        super().__init__(f"nested more than {limit} levels deep")


def parse_json(body: bytes | str) -> Any:
    """A caller can correct what they sent, so anything doubtful is refused."""
    try:
        return _load(body, MAX_JSON_DEPTH, _finite, MAX_JSON_VALUES)
    except TooDeep as error:
        raise Invalid(f"The JSON is {error}.") from None
    except json.JSONDecodeError as error:
        raise Invalid(f"The body is not JSON: {error}.") from None
    except ValueError:
        raise Invalid("The body is not JSON in UTF-8, or holds a number out of range.") from None


def parse_upstream_json(text: str) -> Any:
    """Raises ValueError. NaN and the infinities, which JSON cannot carry, become null."""
    return _load(text, MAX_UPSTREAM_DEPTH, finite_or_none)


def finite_or_none(text: str) -> float | None:
    number = float(text)
    return number if math.isfinite(number) else None


def _finite(text: str) -> float:
    if (number := finite_or_none(text)) is None:
        raise ValueError(text)
    return number


def _load(
    text: bytes | str, max_depth: int, read_float: Callable[[str], float | None], max_values: float = math.inf
) -> Any:
    try:
        value = json.loads(text, parse_float=read_float, parse_constant=read_float)
    except RecursionError:
        raise TooDeep(max_depth) from None
    level, count = [value], 0
    for _ in range(max_depth + 1):
        containers = [each for each in level if isinstance(each, dict | list)]
        if not containers:
            return value
        if (count := count + sum(map(len, containers))) > max_values:
            raise TooLarge(f"A request may hold at most {max_values:,} JSON values. Send it in parts.")
        level = [item for each in containers for item in (each.values() if isinstance(each, dict) else each)]
    raise TooDeep(max_depth)
