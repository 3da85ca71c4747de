"""Plain words for types, masks and lists."""

import json
from collections.abc import Iterable

from afterwit.lessons import paths
from afterwit.lessons.values import Value
from afterwit.lessons.views import LONG

LEGEND = "(9 stands for a digit, a or A for a letter)"

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_TYPES = {
    "string": "a string",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
    "array as text": "a list written inside a string",
    "object as text": "JSON written inside a string",
}
_CHARACTERS = {"a": "a lower-case letter", "A": "a capital letter", "9": "a digit", " ": "a space", "?": "a symbol"}
_ALPHABETS = {"a": "lower-case letter", "A": "capital letter", "9": "digit"}


def name(path: str) -> str:
    container, last = paths.split(path) if path else (path, "")
    if last == paths.ITEM:
        return f"each item of {name(container)}"
    return f"`{paths.plain(path)}`" if path else "the arguments"


def quoted(value: Value) -> str:
    return json.dumps(value, ensure_ascii=False)


def either(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} or {last}" if others else last


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def of_type(reading: Value) -> str:
    return _TYPES.get(str(reading), str(reading))


def of_character(character: Value) -> str:
    return _CHARACTERS.get(str(character)) or f"a {quoted(character)}"


def like(mask: Value) -> str:
    return "a long text" if mask == LONG else quoted(mask) if mask else "an empty string"


def of_format(worked: str, failed: str, fixed_length: bool) -> str:
    """Say how to write a value, from a mask that worked and one that failed."""
    alphabet = _ALPHABETS.get(worked[0]) if len(set(worked)) == 1 else None
    if not alphabet:
        return f"in {'the form' if fixed_length else 'a form like'} {like(worked)}, not {like(failed)} {LEGEND}"
    if not fixed_length:
        return f"in {alphabet}s alone ({like(worked)}), not as {like(failed)} {LEGEND}"
    if set(failed) == set(worked):
        unit = "digit" if alphabet == "digit" else "letter"
        return f"as {_spelled(len(worked), unit)} ({like(worked)}), not {_number(len(failed))} ({like(failed)})"
    return f"as {_spelled(len(worked), alphabet)} ({like(worked)}), not as {like(failed)} {LEGEND}"


def _spelled(count: int, unit: str) -> str:
    return f"{_number(count)} {unit}{'' if count == 1 else 's'}"


def _number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)
