"""Which values a workspace that chose `keep_values` keeps: short tokens that pass redaction, and numbers."""

import re
from functools import lru_cache

from afterwit.text.redaction import redact

Value = str | int | float | bool

MAX_TOKEN = 32
MAX_NUMBER = 10**9  # a longer one is an identifier, a phone number or a card rather than a quantity

_TOKEN = re.compile(r"[\w.:/+-]+(?: [\w.:/+-]+){0,2}")  # up to three words, as in "In Progress"
_CREDENTIAL = re.compile(r"passw|secret|token$|credential|api.?key|(?:^|[._-])(?:otp|pin|cvv|cvc|ssn)$", re.IGNORECASE)


def may_keep(path: str, value: object) -> bool:
    if isinstance(value, str):
        keepable = len(value) <= MAX_TOKEN and _is_plain_token(value)
    else:
        keepable = isinstance(value, int | float) and abs(value) < MAX_NUMBER
    return keepable and not _CREDENTIAL.search(path)


@lru_cache(maxsize=4096)
def _is_plain_token(text: str) -> bool:
    return _TOKEN.fullmatch(text) is not None and redact(text) == text
