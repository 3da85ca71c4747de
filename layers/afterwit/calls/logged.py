"""One line of a call log, as a file or an import gives it."""

import json
from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from afterwit.lessons.codes import error_code
from afterwit.transcripts.fields import arguments_of, time_of

MAX_LABEL = 300


def _time(value: Any) -> datetime | None:
    if value is None or value == "" or isinstance(value, datetime):
        return value or None
    if moment := time_of(value):
        return moment
    raise ValueError("use an ISO 8601 time, such as 2026-01-31T09:30:00Z")


def _text(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value)


_Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_LABEL)]


class LoggedCall(BaseModel, coerce_numbers_to_str=True):
    session: _Label
    member: _Label | None = None
    tool: _Label
    arguments: Annotated[dict[str, Any], BeforeValidator(arguments_of)] = Field(default_factory=dict)
    ok: bool
    error: Annotated[str | None, BeforeValidator(_text)] = None
    at: Annotated[datetime | None, BeforeValidator(_time)] = None

    @property
    def error_code(self) -> str | None:
        return None if self.ok else error_code(self.error, self.arguments)
