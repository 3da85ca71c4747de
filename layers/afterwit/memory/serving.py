"""Memories as agents get them: as data, between markers, under a warning."""

import json
from typing import Any

from afterwit.memory.items import Memory
from afterwit.text import fencing

_WHAT = "saved memories"
NOTE = fencing.warning(_WHAT)


def fenced(memories: list[Memory]) -> str:
    """One JSON object a line, so that an item's text cannot pose as another item."""
    lines = (json.dumps(_brief(memory, "content", "tags", "about"), ensure_ascii=False) for memory in memories)
    return fencing.fence("\n".join(lines), _WHAT)


def enclosed(memory: Memory) -> dict[str, Any]:
    """One item of a JSON reply, which must also carry `NOTE`."""
    return _brief(memory) | {"content": fencing.enclose(memory.content)}


def _brief(memory: Memory, *texts: str) -> dict[str, Any]:
    shown = memory.model_dump(mode="json", include={"id", "scope", "kind", "expires_at", *texts})
    return {name: value for name, value in shown.items() if value} | {"as_of": memory.updated_at.date().isoformat()}
