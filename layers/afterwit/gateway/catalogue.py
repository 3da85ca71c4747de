"""The connectors' tools, as one caller sees them. Listing never asks an upstream."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from afterwit.db.database import Rows, Statement
from afterwit.gateway import guidance, intent, results
from afterwit.gateway.builtin import Context
from afterwit.search.filters import Filter

MAX_PAGE_BYTES = 4_000_000
"""Large, because not every client asks for a second page."""

Definition = dict[str, Any]

_COLUMNS = "id, name, title, description, input_schema, output_schema, annotations, read_only"


def usable(context: Context) -> Filter:
    """The live tools that the caller's roles allow, on the server if there is one."""
    caller = context.caller
    return Filter(
        """select id from tools
           where enabled and removed_at is null and connector_id = any(%(connectors)s)
             and (connector_id = any(%(whole)s) or id = any(%(single)s))""",
        {
            "connectors": context.connector_ids,
            "whole": [each for each in context.connector_ids if caller.may_use_connector(each)],
            "single": list(caller.tool_ids or ()),
        },
    )


def page(context: Context, after: str) -> tuple[list[Definition], str | None]:
    """The tools whose names come after `after`, and the name to go on from if they did not all fit."""
    admitted = usable(context)
    # The running size keeps what is read close to what is sent. One row too many shows that there are more.
    sql = f"""
        select {_COLUMNS} from (
            select *, sum(octet_length(concat(description, input_schema, output_schema))) over before as bytes
            from tools where id in ({admitted.sql}) and name > %(after)s collate "C"
            window before as (order by name collate "C" rows between unbounded preceding and 2 preceding)
        ) sized where coalesce(bytes, 0) <= {2 * MAX_PAGE_BYTES} order by name collate "C"
    """
    listed: list[Definition] = []
    room = MAX_PAGE_BYTES
    for definition in _load(context, (sql, {**admitted.params, "after": after})):
        room -= results.size(definition)
        if room < 0 and listed:
            return listed, listed[-1]["name"]
        listed.append(definition)
    return listed, None


def named(context: Context, name: str) -> Definition | None:
    admitted = usable(context)
    sql = f"select {_COLUMNS} from tools where name = %(name)s and id in ({admitted.sql})"
    return next(iter(_load(context, (sql, {**admitted.params, "name": name}), name)), None)


def _load(context: Context, tools: Statement, name: str | None = None) -> list[Definition]:
    rows, lesson_rows = context.batch(tools, guidance.select_applied(context.server_id, name))
    lessons = _by_tool(lesson_rows)
    return [_define(context, row, lessons[row["id"]]) for row in rows]


def _by_tool(rows: Rows) -> dict[UUID, list[guidance.Applied]]:
    lessons = defaultdict(list)
    for row in rows:
        lessons[row["tool_id"]].append(guidance.Applied(**row))
    return lessons


def _define(context: Context, tool: dict[str, Any], lessons: list[guidance.Applied]) -> Definition:
    schema = guidance.in_schema(tool["input_schema"], lessons)
    optional = {"title": tool["title"], "outputSchema": tool["output_schema"]}
    return {
        "name": tool["name"],
        "description": guidance.in_description(tool["description"], lessons),
        "inputSchema": intent.offered_in(schema) if context.learns else schema,
        "annotations": tool["annotations"] | {"readOnlyHint": tool["read_only"]},
    } | {key: value for key, value in optional.items() if value is not None}
