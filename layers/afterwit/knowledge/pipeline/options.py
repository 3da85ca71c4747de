"""What one run of the pipeline may be told, over the workspace's settings."""

from pydantic import Field

from afterwit.tenancy.inputs import Input
from afterwit.tenancy.settings import WorkspaceSettings


class Thresholds(Input):
    min_density: float | None = Field(None, ge=0, le=1)
    """How dense a session must be to be segmented."""
    min_retrievals: int | None = Field(None, ge=0, le=1_000_000)
    """How many retrievals promote a unit."""
    min_relevance: float | None = Field(None, ge=0, le=10)
    """The relevance that promotes a unit, and under which an unused one may be pruned."""
    min_entity_reach: int | None = Field(None, ge=1, le=1_000_000)
    """Promote a unit with an entity that this many other units mention."""
    prune_age_days: int | None = Field(None, ge=0, le=3650)
    """How old an unused unit must be to be pruned."""

    def over(self, settings: WorkspaceSettings) -> WorkspaceSettings:
        return settings.model_copy(update=self.model_dump(include=set(Thresholds.model_fields), exclude_none=True))


class Options(Thresholds):
    prune: bool = False
    """List what can be pruned."""
    apply: bool = False
    """With `prune`: prune it."""
