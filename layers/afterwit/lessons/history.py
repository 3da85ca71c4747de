"""One tool's calls as the miner sees them, grouped into attempts so that a retry loop is one vote."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from itertools import groupby

from afterwit.lessons.codes import is_curable
from afterwit.lessons.shapes import Shape

FIX_WINDOW = timedelta(minutes=10)
MAX_LOOP = 200  # the latest failures of one retry loop


@dataclass(eq=False)
class Call:
    session: str
    member: str
    load_shape: Callable[[], Shape]
    earlier: Collection[str]
    ok: bool
    error_code: str | None = None
    at: datetime | None = None

    @cached_property
    def shape(self) -> Shape:
        """Loaded on demand, since most calls of a busy tool are passed over while the sample is drawn."""
        return self.load_shape()


@dataclass(frozen=True, slots=True)
class Attempt:
    """A member's failures in one session, and the success that ended them. Either may be lacking."""

    failures: tuple[Call, ...]
    success: Call | None

    def fix_for(self, failure: Call) -> Call | None:
        """The success, if it came soon enough to be an answer to this failure."""
        if self.success and self.success.at and failure.at and self.success.at - failure.at > FIX_WINDOW:
            return None
        return self.success


def attempts(calls: Iterable[Call]) -> Iterator[Attempt]:
    """`calls` come by session and member, then in order. Failures that no argument could cure are passed over."""
    for _, own in groupby(calls, key=lambda call: (call.session, call.member)):
        failures: deque[Call] = deque(maxlen=MAX_LOOP)
        for call in own:
            if call.ok:
                yield Attempt(tuple(failures), call)
                failures.clear()
            elif is_curable(call.error_code):
                failures.append(call)
        if failures:
            yield Attempt(tuple(failures), None)
