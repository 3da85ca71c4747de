"""The front matter of a shared file: YAML, kept to what Smriti's line reader takes too."""

import json
import re
from collections.abc import Mapping
from typing import Any

from afterwit.errors import Invalid

MAX_FRONT_MATTER_LENGTH = 100_000

_FENCED = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_BARE_VALUE = re.compile(r"""^(\w+):[ \t]+([^\s"'\[|>].*)$""", re.MULTILINE)
_SAFE_BARE = re.compile(r"[A-Za-z0-9][\w./:+@-]*[A-Za-z0-9]|\d", re.ASCII)
_NOTHING = ("null", "~", "undefined")


def render(fields: Mapping[str, str | list[str] | None]) -> str:
    lines = (f"{key}: {_written(value)}\n" for key, value in fields.items() if value is not None)
    return f"---\n{''.join(lines)}---\n"


def split(text: str) -> tuple[dict[str, Any], str]:
    """The fields, with their keys in lower case and no empty ones, and the body."""
    import yaml

    found = _FENCED.match(text)
    if not found:
        return {}, text.strip()
    if len(found[1]) > MAX_FRONT_MATTER_LENGTH:
        raise Invalid(f"its front matter is over {MAX_FRONT_MATTER_LENGTH:,} characters")
    try:
        # Smriti leaves every scalar unquoted, even one that YAML would misread, such as `api: v2`.
        fields = yaml.load(_BARE_VALUE.sub(_quoted, found[1]), Loader=yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        raise Invalid(f"its front matter is not valid YAML{f' at line {mark.line + 2}' if mark else ''}") from None
    if not isinstance(fields, dict) or not all(map(_is_flat, fields.values())):
        raise Invalid("its front matter must be `key: value` lines, each with a text or a list of texts")
    return {key.lower(): value for key, value in fields.items() if value}, text[found.end() :].strip()


def _is_flat(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and all(isinstance(item, str) for item in value))


def _quoted(line: re.Match[str]) -> str:
    value = line[2].strip()
    return f"{line[1]}: {json.dumps('' if value in _NOTHING else value, ensure_ascii=False)}"


def _written(value: str | list[str]) -> str:
    import yaml

    if isinstance(value, str) and _SAFE_BARE.fullmatch(value) and value not in _NOTHING:
        return value
    return yaml.safe_dump(
        value, default_style='"', default_flow_style=True, allow_unicode=True, width=float("inf")
    ).strip()
