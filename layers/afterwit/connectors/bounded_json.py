"""Parses an upstream's JSON into values that can be walked and written again."""

import json
import math
from typing import Any

MAX_DEPTH = 100


class TooDeep(ValueError):
    def __init__(self) -> None:
        super().__init__(f"it is nested more than {MAX_DEPTH} levels deep")


def parse_json(text: str) -> Any:
    """Raises ValueError. NaN and the infinities, which JSON cannot carry, become null."""
    try:
        value = json.loads(text, parse_constant=lambda _: None, parse_float=finite)
    except RecursionError:
        raise TooDeep from None
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [
            item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)
        ]
        if not containers:
            return value
        level = [child for container in containers for child in container]
    raise TooDeep


def finite(text: str) -> float | None:
    number = float(text)
    return number if math.isfinite(number) else None
