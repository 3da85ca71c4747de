"""Tells a failure that an upstream sent as a success. It changes how the call is logged, never the reply."""

import json
import re
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

MAX_ERROR_BODY = 20_000  # Anything longer is data.
MAX_ERROR_SENTENCE = 2_000
MAX_CONDITIONS = 20

_ERROR_FIELDS = ("error", "errors", "errormessage", "iserror")
_ERROR_STATUSES = ("error", "Error", "ERROR")  # Not "failed", which is how a job's own status reads.
_ERROR_OPENING = re.compile(r"(?:error|error (?:executing|calling) tool \S+|MCP error -?\d+): ", re.IGNORECASE)
# A field with none of these words in its name is data, and an error beside data is one that the record reports.
_DESCRIBES_AN_ERROR = re.compile(
    r"err|code|message|msg|status|detail|reason|hint|type|title|description|field|param|argument|request|trace|time"
    r"|doc|help|path|^ok$|success|meta|warning|suggest|expected|received|allowed|valid|retry|jsonrpc|extensions",
    re.IGNORECASE,
)

_Text = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00]+$")]
_Values = Annotated[list[bool | int | _Text], Field(max_length=MAX_CONDITIONS)]


class FailureRule(BaseModel):
    """A reply is a failure if any condition holds. A path is dotted, as in `result.status`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    use_default: bool = Field(True, description="Whether the cautious default applies as well.")
    fields: list[_Text] = Field([], max_length=MAX_CONDITIONS, description="Paths that are not empty in a failure.")
    values: dict[_Text, _Values] = Field({}, max_length=MAX_CONDITIONS, description="Paths, and values that fail.")
    prefixes: list[_Text] = Field([], max_length=MAX_CONDITIONS, description="How the text of a failure begins.")

    def matches(self, text: str, structured: Any) -> bool:
        text = text.strip()
        if text.startswith(tuple(self.prefixes)):
            return True
        if self.use_default and len(text) <= MAX_ERROR_SENTENCE and _ERROR_OPENING.match(text):
            return True
        return any(self._marks(body) for body in (structured, self._parse(text)) if isinstance(body, dict))

    def _parse(self, text: str) -> Any:
        if not text.startswith("{") or (len(text) > MAX_ERROR_BODY and not self.fields and not self.values):
            return None
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return None

    def _marks(self, body: dict[str, Any]) -> bool:
        return (
            any(_at(body, path) for path in self.fields)
            or any(_is_one_of(_at(body, path), values) for path, values in self.values.items())
            or (self.use_default and _is_error_alone(body))
        )


def _is_error_alone(body: dict[str, Any]) -> bool:
    fields = {key.lower().replace("_", ""): value for key, value in body.items()}
    verdict = fields.get("ok", fields.get("success"))
    says_so = any(_is_error(fields.get(name)) for name in _ERROR_FIELDS) or fields.get("status") in _ERROR_STATUSES
    if verdict is True or not (says_so or verdict is False):
        return False
    return (says_so and verdict is False) or all(_DESCRIBES_AN_ERROR.search(key) for key in fields if fields[key])


def _is_error(value: Any) -> bool:
    """A number is a count or a margin, and code 0 is how some APIs say that all is well."""
    if isinstance(value, dict):
        return any(value.values()) and value.get("code") != 0
    if isinstance(value, str):
        return value.lower() not in ("", "0", "false", "none", "null", "ok", "success")
    return value is True or (isinstance(value, list) and bool(value))


def _is_one_of(value: Any, values: list[bool | int | str]) -> bool:
    return any(value == other and type(value) is type(other) for other in values)


def _at(body: Any, path: str) -> Any:
    for key in path.split("."):
        body = body.get(key) if isinstance(body, dict) else None
    return body
