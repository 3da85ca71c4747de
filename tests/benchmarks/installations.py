"""A throwaway `afterwit serve` for a benchmark, with its database as durable as a user's."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.processes import Served

UNLIMITED = 1_000_000_000


@contextmanager
def served(**environment):
    with tempfile.TemporaryDirectory() as folder:
        installation = Served(Path(folder) / "data", "--allow-private-upstreams", **environment)
        try:
            yield installation
        finally:
            installation.stop()


def new_workspace(installation):
    """Its admin. Requests are still counted, but no limit is reached."""
    admin = installation.operator.create_workspace(requests_per_minute=UNLIMITED)
    admin.patch("/api/settings", {"member_requests_per_minute": UNLIMITED})
    return admin
