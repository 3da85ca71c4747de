"""Says in one line where a recalled item comes from, and what to beware of."""

from collections.abc import Mapping
from typing import Any


def cite(item: Mapping[str, Any]) -> str:
    """`item` is a recalled item as JSON."""
    if item["type"] == "unit":
        parts = [f"{item['topic']} ({item['tier']} unit {item['id']})"]
    else:
        parts = [f"{item['speaker'] or item['role']} (message {item['id']})"]
    parts += [
        item["timestamp"][:10],
        item["project"] and f"project {item['project']}",
        item["session_id"] and f"session {item['session_id']}",
        item["superseded_by"] and f"SUPERSEDED by unit {item['superseded_by']}",
        *(f"CONTRADICTS unit {other}" for other in item["contradicts"]),
    ]
    return " ".join(", ".join(filter(None, parts)).split())
