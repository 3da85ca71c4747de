"""Follows each session of a log, to know which tools had succeeded before a call."""

from afterwit.calls.logged import LoggedCall


class Sessions:
    def __init__(self) -> None:
        self._succeeded: dict[int, tuple[str, ...]] = {}
        self._names: dict[str, str] = {}

    def step(self, call: LoggedCall) -> tuple[str, ...]:
        """The tools that succeeded earlier in this call's session. Its own outcome counts only for later calls."""
        session = hash(call.session)  # there may be a million of them
        earlier = self._succeeded.get(session, ())
        if call.ok and call.tool not in earlier:
            self._succeeded[session] = (*earlier, self._names.setdefault(call.tool, call.tool))
        return earlier
