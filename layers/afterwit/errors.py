"""Every failure that a caller is told about. A message is safe to show: it holds no secret and no upstream's URL."""


class AfterwitError(Exception):
    """A failure with a message for the caller."""


class Invalid(AfterwitError):
    """The input is wrong, and the message says how."""


class Unauthenticated(AfterwitError):
    """The credential is missing, unknown, expired or revoked."""


class Forbidden(AfterwitError):
    """The caller is known, but may not do this."""


class NotFound(AfterwitError):
    """The thing is missing, hidden or another workspace's. The three look alike on purpose."""


class Conflict(AfterwitError):
    """The request is well formed, but the present state does not allow it."""


class TooLarge(AfterwitError):
    """The input is past a stated limit."""


class UpstreamFailed(AfterwitError):
    """A tenant's API, issuer or webhook could not be used."""


class TryLater(AfterwitError):
    """The same request may work after `retry_after` seconds."""

    def __init__(self, message: str, retry_after: int = 5) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimited(TryLater):
    """The member or the workspace has used up this minute's requests."""


class Unavailable(TryLater):
    """Something that Afterwit itself needs, such as its database, is down."""
