"""Parses JSON that a caller sent, within limits."""

import json
import math
from typing import Any

from afterwit.errors import Invalid

MAX_JSON_DEPTH = 64


def parse_json(body: bytes | str) -> Any:
    too_deep = Invalid(f"The JSON is nested more than {MAX_JSON_DEPTH} levels deep.")
    try:
        value = json.loads(body, parse_float=_finite, parse_constant=_finite)
    except json.JSONDecodeError as error:
        raise Invalid(f"The body is not JSON: {error}.") from None
    except ValueError:
        raise Invalid("The body is not JSON in UTF-8, or holds a number out of range.") from None
    except RecursionError:
        raise too_deep from None

    level = [value]
    for _ in range(MAX_JSON_DEPTH + 1):
        containers = [each for each in level if isinstance(each, dict | list)]
        if not containers:
            return value
        level = [item for each in containers for item in (each.values() if isinstance(each, dict) else each)]
    raise too_deep


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(text)
    return number
