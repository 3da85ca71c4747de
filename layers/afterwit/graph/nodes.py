"""What an edge can join, and which of those things a caller may see."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple
from uuid import UUID


class NodeType(StrEnum):
    ENTITY = "entity"
    TOOL = "tool"
    MEMORY = "memory"
    UNIT = "unit"


class Node(NamedTuple):
    type: NodeType
    id: str | UUID


@dataclass(frozen=True)
class Reach:
    """The part of the graph that a caller may see. The graph knows no feature, so each one supplies its own part.

    A node of a type that is left out is hidden. An entity is visible if a visible node links to it, or an admin
    declared it.
    """

    selects: Mapping[NodeType, str] = field(default_factory=dict)
    """For each type, a SELECT of the `id` of the visible rows, with named parameters."""
    params: Mapping[str, Any] = field(default_factory=dict)

    def __or__(self, other: "Reach") -> "Reach":
        if any(self.params.get(name, value) != value for name, value in other.params.items()):
            raise ValueError("Two access filters give one parameter different values.")
        return Reach({**self.selects, **other.selects}, {**self.params, **other.params})

    def sees_entity(self, id_sql: str) -> str:
        """An SQL condition on a canonical entity id."""
        return f"""(
            exists (select from entities seen where seen.canonical_id = {id_sql} and seen.declared)
            or exists (
                select from edges link where link.object_id = {id_sql} and link.object_type = 'entity'
                    and not link.rejected and {self._sees_row("link.subject")}
            )
        )"""

    def sees_end(self, end_sql: str) -> str:
        """An SQL condition on one end of an edge, such as `edges.subject`."""
        entity = self.sees_entity(f"{end_sql}_id")
        return f"case when {end_sql}_type = 'entity' then {entity} else {self._sees_row(end_sql)} end"

    def _sees_row(self, end_sql: str) -> str:
        cases = " ".join(
            f"when '{node_type}' then exists (select from ({select}) as visible where visible.id = {end_sql}_id::uuid)"
            for node_type, select in self.selects.items()
        )
        return f"case {end_sql}_type {cases} else false end" if cases else "false"
