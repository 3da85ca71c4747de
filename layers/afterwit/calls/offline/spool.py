"""Holds calls in a temporary file, so that a log of any size can be mined tool by tool, as the gateway's is."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import lru_cache, partial

from afterwit.calls.logged import LoggedCall
from afterwit.calls.offline.declaring import infer_schema
from afterwit.calls.offline.sessions import Sessions
from afterwit.lessons.findings import Finding
from afterwit.lessons.history import Call
from afterwit.lessons.mining import mine
from afterwit.lessons.schemas import Declared, Schema
from afterwit.lessons.shapes import Shape, describe

_names = lru_cache(maxsize=1024)(json.loads)  # few sessions differ in the tools that they have used


class Spool:
    def __init__(self, schemas: Mapping[str, Schema] | None = None, *, keep_values: bool = False) -> None:
        self._schemas = schemas or {}
        self._keep_values = keep_values
        self._declared: dict[str, Declared] = {}
        self._sessions = Sessions()
        self._store = sqlite3.connect("")  # a private file, which goes when it is closed
        self._store.execute("create table calls (tool, session, member, arguments, earlier, ok, error_code, at)")

    def close(self) -> None:
        self._store.close()

    def add(self, calls: Iterable[LoggedCall]) -> None:
        self._store.executemany("insert into calls values (?, ?, ?, ?, ?, ?, ?, ?)", map(self._row, calls))

    def tools(self) -> list[tuple[str, int, int]]:
        """Each tool with its numbers of calls and of failures. Call this after adding and before mining."""
        self._store.execute("create index if not exists by_tool on calls (tool, session, member)")
        return self._store.execute("select tool, count(*), sum(not ok) from calls group by tool").fetchall()

    def mine(self, tool: str) -> list[Finding]:
        return mine(tool, partial(self._history, tool))

    def shape_of(self, tool: str, arguments: object) -> Shape:
        """What the gateway would store of these arguments."""
        if tool not in self._declared:
            rows = self._store.execute(
                "select session, arguments from calls where tool = ? and arguments like '{%{%'", [tool]
            )
            schema = self._schemas.get(tool) or infer_schema((session, json.loads(sent)) for session, sent in rows)
            self._declared[tool] = Declared(schema)
        return describe(arguments, self._declared[tool], self._keep_values)

    def _row(self, call: LoggedCall) -> tuple[object, ...]:
        arguments, earlier = json.dumps(call.arguments), json.dumps(self._sessions.step(call))
        at = call.at and call.at.isoformat()
        return call.tool, call.session, call.member or "", arguments, earlier, call.ok, call.error_code, at

    def _history(self, tool: str) -> Iterator[Call]:
        rows = self._store.execute("select * from calls where tool = ? order by session, member, rowid", [tool])
        for _, session, member, arguments, earlier, ok, code, at in rows:
            shape = partial(self._stored_shape, tool, arguments)
            yield Call(session, member, shape, _names(earlier), bool(ok), code, at and datetime.fromisoformat(at))

    def _stored_shape(self, tool: str, arguments: str) -> Shape:
        return self.shape_of(tool, json.loads(arguments))
