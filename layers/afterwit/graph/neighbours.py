"""Which entities belong together. It is worked out for each caller, since a stored edge would outlive their access."""

from collections import Counter

from afterwit.db.transaction import Transaction
from afterwit.graph import edges
from afterwit.graph.edges import Pattern
from afterwit.graph.nodes import NodeType, Reach

MAX_EDGES = 300
_MAX_SECOND_EDGES = 3000


def touching(tx: Transaction, reach: Reach, entity_id: str, limit: int = MAX_EDGES) -> list[edges.Edge]:
    outgoing = edges.find(tx, reach, Pattern(subjects=[entity_id]), limit)
    return [*outgoing, *edges.find(tx, reach, Pattern(objects=[entity_id]), limit - len(outgoing))]


def related(tx: Transaction, reach: Reach, entity_id: str, limit: int) -> list[str]:
    """The entities that an admin linked to this one, then those that the same tools, memories and units name most."""
    near = touching(tx, reach, entity_id)
    linked = [end for edge in near if edge.subject_type is NodeType.ENTITY for end in (edge.subject_id, edge.object_id)]
    rows = {edge.subject_id: edge.confidence for edge in near if edge.subject_type is not NodeType.ENTITY}
    pattern = Pattern(subjects=list(rows), predicates=[p for p in edges.Predicate if p is not edges.Predicate.FEEDS])
    weights: Counter[str] = Counter()
    for edge in edges.find(tx, reach, pattern, _MAX_SECOND_EDGES):
        if edge.object_type is NodeType.ENTITY:
            weights[edge.object_id] += round(100 * edge.confidence * rows[edge.subject_id])
    ranked = dict.fromkeys([*linked, *sorted(weights, key=lambda other: (-weights[other], other))])
    return [other for other in ranked if other != entity_id][:limit]
