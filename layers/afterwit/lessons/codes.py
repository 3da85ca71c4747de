"""The error code of a failed call: all that is kept of its error, and whether another argument could cure it."""

import json
import re
from typing import Any

TIMEOUT = "TIMEOUT"
MAX_WORD = 40
MAX_SEARCHED = 2_000  # characters at the start of an error's text

_STATUS = re.compile(
    r"(?i:\b(?:http(?:/[\d.]{1,3})?(?: ?error| status)?|status(?:[ _]?code)?|error(?: code)?|code)[\"':= ]{1,4})"
    r"([45]\d\d)\b(?![.,]\d)"
    r"|\b([45]\d\d):? \(?(?i:bad |unauthori|payment req|forbidden|not found|method not|not accept|request time|conflict"
    r"|gone|unsupported|unprocessable|too many|internal|not implemented|service unav|gateway time"
    r"|client err|server err)"
)
_RPC_CODE = re.compile(r"(?<![\w-])-32\d{3}\b")
_WORD = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")

# Many tools report these in words alone. Without a code they would pass for mistakes in the arguments.
_IN_WORDS = {
    TIMEOUT: re.compile(
        r"\btimed out\b|\b(?:connection|request|read|gateway|upstream) timeout\b|^\W*timeout\W*$", re.I
    ),
    "RATE_LIMITED": re.compile(r"\brate.limit(?:ed| exceeded| reached)\b|\btoo many requests\b", re.I),
    "UNAUTHORIZED": re.compile(r"\bunauthori[sz]ed\b|\bunauthenticated\b|\binvalid api.key\b", re.I),
    "UNAVAILABLE": re.compile(
        r"\b(?:service|temporarily) unavailable\b|\binternal server error\b|\bconnection (?:refused|reset)\b", re.I
    ),
}
_INCURABLE = re.compile(
    r"HTTP (?:401|407|408|429|5\d\d)|JSON-RPC -3200[01]"
    r"|.*(?:TIMED?_?OUT|DEADLINE_EXCEEDED|RATE_LIMIT(?:ED|_EXCEEDED)?|TOO_MANY_REQUESTS|RESOURCE_EXHAUSTED|QUOTA_EXCEEDED"
    r"|UNAUTHORI[SZ]ED|UNAUTHENTICATED|INTERNAL_ERROR|SERVER_ERROR|BAD_GATEWAY)(?<!INVALID_TIMEOUT)"
    r"|(?:SERVICE_)?UNAVAILABLE|UPSTREAM_.*"
)


def http_code(status: int) -> str:
    return f"HTTP {status}"


def rpc_code(code: int) -> str:
    return f"JSON-RPC {code}"


def error_code(text: str | None, arguments: Any) -> str | None:
    """Find the code in an error's text. One that the arguments hold is the caller's own value, echoed."""
    if not text:
        return None
    text = text[:MAX_SEARCHED]
    sent = json.dumps(arguments).upper()
    for found in _STATUS.finditer(text):
        if not re.search(rf"\b{found[1] or found[2]}\b", sent):
            return http_code(int(found[1] or found[2]))
    for word in _WORD.findall(text):
        if len(word) <= MAX_WORD and word not in sent:
            return str(word)
    for code, pattern in _IN_WORDS.items():
        if (phrase := pattern.search(text)) and phrase[0].upper() not in sent:
            return code
    rpc = _RPC_CODE.search(text)
    return rpc_code(int(rpc[0])) if rpc and rpc[0] not in sent else None


def is_curable(code: str | None) -> bool:
    """Whether other arguments might have worked. They cannot after a timeout, a 401, a 429 or a 5xx."""
    return code is None or not _INCURABLE.fullmatch(code)
