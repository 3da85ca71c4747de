"""What the code of a run is given, and the ways in which it can return."""

import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from afterwit.db.database import Database
from afterwit.db.transaction import Transaction
from afterwit.runs.ledger import Run


@dataclass(frozen=True)
class Job:
    db: Database
    run: Run
    deadline: float
    """On the clock of `time.monotonic`."""

    def transaction(self) -> AbstractContextManager[Transaction]:
        return self.db.transaction(self.run.workspace_id)

    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()


@dataclass(frozen=True)
class Unfinished:
    """Time ran short. The run is sent again, and then finds this in `run.result`."""

    result: dict[str, Any]


@dataclass(frozen=True)
class HandedOver:
    """The state machine goes on with the run, renews its lease, and ends it with `ledger.finish`."""

    lease_seconds: int


Outcome = dict[str, Any] | Unfinished | HandedOver
