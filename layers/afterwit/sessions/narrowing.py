"""What a search of sessions, or of the units cut from them, can be narrowed by."""

import re
from typing import Any

from pydantic import Field, field_validator

from afterwit.sessions.catalogue import Labels
from afterwit.sessions.uploads import Moment


class Narrowing(Labels):
    since: Moment | None = Field(None, description="An ISO 8601 date or time. UTC, unless it has an offset.")
    until: Moment | None = Field(None, description="The same. A date includes the whole of that day.")

    @field_validator("until", mode="before")
    @classmethod
    def _to_end_of_day(cls, value: Any) -> Any:
        is_date = isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value)
        return f"{value}T23:59:59.999999" if is_date else value

    def overlap(self, start: str, end: str) -> list[str]:
        """SQL conditions for rows that last from the column `start` to the column `end`."""
        bounds = [(self.since, f"{end} >= %(since)s"), (self.until, f"{start} <= %(until)s")]
        return [condition for bound, condition in bounds if bound]
