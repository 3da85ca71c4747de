import pytest


@pytest.fixture
def logged(admin):
    """The outcome and error code of each call so far, oldest first."""
    return lambda: [(call["outcome"], call["error_code"]) for call in reversed(admin.items("/api/calls"))]


@pytest.fixture
def short_deadline(monkeypatch):
    """Call it once the set-up is done, and upstreams get a third of a second."""
    return lambda: monkeypatch.setattr("afterwit.outbound.deadline.UPSTREAM_SECONDS", 0.3)
