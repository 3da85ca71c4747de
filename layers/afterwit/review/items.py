"""What a reviewer is shown of anything that waits, whichever feature it comes from."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from pydantic import BaseModel, ConfigDict


class ItemKind(StrEnum):
    SKILL = "skill"
    MERGE = "merge"
    RETIREMENT = "retirement"
    MEMORY = "memory"
    DOCUMENT = "document"
    ENTITY_PAIR = "entity_pair"


class Replaced(BaseModel):
    id: UUID
    title: str
    text: str


class ReviewItem(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    id: UUID
    kind: ItemKind
    source: str
    """A skill's source, or `agent`, `offer`, `import` or `graph`."""
    title: str
    text: str
    audience: str
    """Who is affected once it is applied."""
    evidence: list[str]
    """Why it is proposed, in sentences. The feature's own route has the figures."""
    warning: str | None = None
    """Set if the text reads like orders aimed at an assistant."""
    replaces: list[Replaced] = []
    """What applying it takes out of service."""
    editable: dict[str, str] = {}
    """The fields that `edits` may change, as they now stand."""
    version: int | None = None
    """Send it with a decision, to be sure of applying what was read."""
    created_at: datetime
