"""How a feature declares a tool of Afterwit's own."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar
from uuid import UUID

from pydantic import BaseModel, ConfigDict

from afterwit.db.database import Database, Rows, Statement
from afterwit.db.transaction import Transaction
from afterwit.outbound.client import Outbound
from afterwit.tenancy.callers import Caller
from afterwit.tenancy.vault import Vault

if TYPE_CHECKING:
    from afterwit.llm.embedder import Embedder


class Services(Protocol):
    """What the gateway needs from its handler."""

    @property
    def db(self) -> Database: ...
    @property
    def vault(self) -> Vault: ...
    @property
    def outbound(self) -> Outbound: ...
    @property
    def embedder(self) -> "Embedder | None": ...


@dataclass(frozen=True)
class Context:
    """Who is asking, and through which server."""

    services: Services
    caller: Caller
    server_id: UUID | None
    """None on the shared endpoint."""
    connector_ids: list[UUID]
    """The server's connectors of which the caller may use all tools or some: see `Caller.may_use`."""

    @property
    def learns(self) -> bool:
        """The one decision that offers `_intent` and marks a call learnable."""
        return self.caller.learnable and self.server_id is not None

    def batch(self, *statements: Statement) -> list[Rows]:
        """Run statements as the caller, in one round trip."""
        enter = ("select enter_workspace(%s, %s)", [self.caller.workspace_id, self.caller.member_id])
        return self.services.db.batch(enter, *statements)[1:]

    def transaction(self) -> AbstractContextManager[Transaction]:
        return self.services.db.transaction(self.caller.workspace_id)


class Arguments(BaseModel):
    """The base of a built-in tool's arguments. Its fields and their descriptions are the tool's input schema."""

    model_config = ConfigDict(extra="forbid")


_A = TypeVar("_A", bound=Arguments)


@dataclass(frozen=True)
class Builtin(Generic[_A]):
    name: str
    description: str
    arguments: type[_A]
    run: Callable[[Context, _A], str | BaseModel | dict[str, Any]]
    """Text is sent as it is, anything else as JSON. An `AfterwitError` becomes an error result with its message."""
    read_only: bool = True
    destructive: bool = False
    offered: Callable[[Caller], bool] = lambda caller: True
    """Whether the tool is listed. A client may hold an older list, so `run` checks the caller's access itself."""
