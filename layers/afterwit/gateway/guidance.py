"""Applied lessons at the moment of use: in a tool's description, after a failure, and as guards."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from pydantic import BaseModel

from afterwit.db.database import Statement
from afterwit.lessons.lesson import Lesson
from afterwit.lessons.shapes import Shape

MAX_DESCRIPTION = 2048
"""What Claude Code shows of a description."""
MAX_ADVICE = 1024
"""The lessons' share of it."""
MAX_SENTENCES_IN_RESULT = 10

_HEADING = "Learned from earlier calls:"
_MORE = "- More are in this server's skills."


class Applied(BaseModel):
    tool_id: UUID
    key: str
    lesson: Lesson
    sentence: str
    guard: bool


def select_applied(server_id: UUID | None, tool_name: str | None = None) -> Statement:
    """The lessons of the applied skills that the signed-in member may see, guards and the newest first."""
    of_tool = "l.tool_id = (select id from tools where name = %(tool)s)" if tool_name is not None else "true"
    sql = f"""
        select l.tool_id, l.key, l.lesson, l.sentence, l.guard
        from skill_lessons l join skills s on s.id = l.skill_id
        where {of_tool} and s.status = 'applied' and s.kind <> 'retirement'
          and (s.server_id is null or s.server_id = %(server_id)s)
          and (s.folder_id is null or s.folder_id in (select visible_folders(array(
              select role from members where id = current_member()
              union all select role_id::text from member_roles where member_id = current_member()))))
        order by l.guard desc, l.applied_at desc, l.key"""
    return sql, {"server_id": server_id, "tool": tool_name}


def broken(lessons: list[Applied], shape: Shape, earlier: Collection[str]) -> list[Applied]:
    return [each for each in lessons if each.lesson.broken_by(shape, earlier)]


def after_failure(lessons: list[Applied]) -> str:
    return "\n".join([f"{_HEADING} correct this and try again.", *_bullets(lessons)[:MAX_SENTENCES_IN_RESULT]])


def in_place_of_call(lessons: list[Applied]) -> str:
    opening = "This call was not sent, because calls like it fail. Correct this and try again."
    return "\n".join([opening, *_bullets(lessons)[:MAX_SENTENCES_IN_RESULT]])


def in_description(description: str, lessons: list[Applied]) -> str:
    """Lessons follow a description, or lead it if a client would cut them off. The description stays whole."""
    if not lessons:
        return description
    lines = [_HEADING]
    for bullet in _bullets(lessons):
        if len(lines) > 1 and len("\n".join([*lines, bullet, _MORE])) > MAX_ADVICE:
            lines.append(_MORE)
            break
        lines.append(bullet)
    advice = "\n".join(lines)
    following = f"{description}\n\n{advice}".lstrip()
    return following if len(following) <= MAX_DESCRIPTION else f"{advice}\n\n{description}"


def in_schema(schema: dict[str, Any], lessons: list[Applied]) -> dict[str, Any]:
    if not lessons or not isinstance(schema.get("properties"), dict):
        return schema
    properties = dict(schema["properties"])
    for name, declared in schema["properties"].items():
        about = [each for each in lessons if each.lesson.argument == name]
        if about and isinstance(declared, dict):
            properties[name] = declared | {"description": in_description(str(declared.get("description", "")), about)}
    return schema | {"properties": properties}


def _bullets(lessons: list[Applied]) -> list[str]:
    return list(dict.fromkeys(f"- {each.sentence}" for each in lessons))
