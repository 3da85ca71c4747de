"""What a secret looks like. Every pattern is bounded or possessive, so a scan takes linear time."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

_MIN_PASSWORD = 6
_MIN_TOKEN = 12
_LONGEST_WORD = 21

# Stand-ins and code that fetches a secret: $TOKEN, <your key>, os.environ["KEY"], config.db.password, xxxxxxxx.
_STAND_IN = re.compile(
    r"^(?:\$[{(]|\$[A-Za-z_]+$|\$[A-Z][A-Z0-9_]+$|[<{\[(%]|[~.]{0,2}/[\w.-]+/|[a-z_-]{3,}/[a-z_-]{3,}/|[a-z]{2,10}://|arn:|(?i:your|my)[_-])"
    r"|^[A-Za-z_][\w.]*+[(\[]|^[A-Za-z_]++(?:\.[A-Za-z_]\w*+)+$|^[A-Z]++[0-9]{0,2}(?:_[A-Z]*+[0-9]{0,2})+$"
    r"|(?i:x{6})|\*{3}|\.{3}|…"
)
# Words that describe a secret: 12-character, base64-encoded, case-sensitive, bcrypt/argon2.
_DESCRIPTION = re.compile(r"\d{1,4}\+?-[a-z-]+|\w+-[a-z]+ed|1Password|(?i:argon2\w*|pbkdf2|sha-?\d+|base64|aes-?\d+)")
_NO_PASSWORD = re.compile(r"(?i)pass|pwd|secret|_|(?:ed|ly|al|ory|able|oire|ori[ao]|lich|string|hidden|unknown)$")


def _mixes_letters_and_digits(value: str) -> bool:
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def _is_literal(value: str) -> bool:
    return not _STAND_IN.search(value) and not _DESCRIPTION.fullmatch(value)


def _is_password(value: str) -> bool:
    unlike_a_word = len(value) > _LONGEST_WORD and value.isalpha()
    unlike_a_word |= any(char.isdigit() or char in "!@#$%^&*+=?~" for char in value)
    return len(value) >= _MIN_PASSWORD and unlike_a_word and _is_literal(value)


def _is_bare_word(value: str) -> bool:
    """In `password: swordfish`, but not in `password: required`, `password: string` or `password=db_password`."""
    return _is_literal(value) and not _NO_PASSWORD.search(value)


def _is_token(value: str) -> bool:
    capitals = sum(map(str.isupper, value))
    random_case = len(value) / 3 < capitals < len(value) * 2 / 3
    return len(value) >= _MIN_TOKEN and (_mixes_letters_and_digits(value) or random_case) and _is_literal(value)


def _is_not_a_slug(value: str) -> bool:
    has_long_part = any(len(part) > _MIN_TOKEN for part in re.split("[-_]", value))
    return has_long_part or (not value.islower() and _is_token(value))


def _is_mixed_case_token(value: str) -> bool:
    return _is_token(value) and not value.islower() and not value.isupper() and not re.search("[a-z]{7}", value)


class _Rule(NamedTuple):
    name: str
    hints: str  # A rule runs only if one of these is in the lower-cased text, which spares most texts every pattern.
    pattern: str  # The secret is the last group, or else the whole match.
    accepts: Callable[[str], bool] = bool


_START = r"(?<![A-Za-z0-9])"
_PASSWORD = (
    r"(?:pass(?:word|wort|wd|phrase|code)|(?<![a-z])pwd?|_pass|kennwort|mot de passe|contrase[nñ]a"
    r"|(?<=la |mi |tu |su )clave|(?<!palabra )clave(?= ?[:=]))"  # After a noun it means "key", as in "fecha clave".
)
_PASSWORD_HINTS = "pass pw kennwort contrase clave"
_KEY = (
    r"(?:(?:api|access|secret|private|account|auth|signing|encryption|licen[sc]e|master)[ _-]?key|secret|token"
    r"|credentials?|(?:chiave|cl[eé]|clave)(?: de | d'| )api|schl[uü]ssel|jeton|segreto|secreto)"
)
_KEY_HINTS = "key secret token credential api schl jeton segreto"
_ASSIGNED = r"""\\?["'`*]{0,2}[ \t]{0,8}(?:=>|:=|[:=])\*{0,2}[ \t]{0,8}"""
_STATED = (
    r"(?:(?: (?:for|of|to|per|del\w*|di|für|des|der|de|du|pour|para)(?: [\w'.@-]{1,30}){1,4}?)?"
    r"(?: (?:is|was|è|e'|ist|lautet|est|es)(?: now| set to)?:?|:)) "
)
_TOKEN = r"""\\?["'`]?([\w+/~.=$-]{0,4095}[\w+/=])(?![\w(\[])"""
_VALUE = r"""\\?["'`“«]?([^\s"'`”»\\,;]{0,511}[^\s"'`”»\\,;.:)}\]?])"""

_RULES = (
    _Rule(
        "a private key",
        "-----begin",
        r"(?s)-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
        r"(?:(?:(?!-----).)*+-----END [A-Z ]{1,60}-----|(?:(?:\s|\\[nr])*+[A-Za-z0-9+/=]{16,}+)*+)",
    ),
    _Rule("an AWS access key", "akia asia", _START + r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])"),
    _Rule("an AWS secret key", "aws akia secret", r"(?<![\w/+.-])[A-Za-z0-9/+]{40}(?![\w/+=-])", _is_mixed_case_token),
    _Rule(
        "a GitHub token",
        "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
        _START + r"(?:gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\w{22,}+)",
    ),
    _Rule(
        "a Slack token",
        "xox xapp- hooks.slack",
        _START + r"(?:xox[a-z]|xapp)-[0-9][A-Za-z0-9-]{9,}+|hooks\.slack\.com/services/([A-Za-z0-9/]{20,}+)",
    ),
    _Rule("a Stripe key", "k_live_ k_test_ whsec_", _START + r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}+"),
    _Rule("a Google key", "aiza ya29. gocspx-", _START + r"(?:AIza[\w-]{30,}+|(?:ya29\.|GOCSPX-)[\w-]{20,}+)"),
    _Rule("an API key", "sk- glpat- pypi-", _START + r"(?:sk|glpat|pypi(?=-Ag))-[\w-]{20,}+", _is_not_a_slug),
    _Rule(
        "an API key",
        "npm_ hf_ gsk_ xai- _v1_ shpat_ shpss_ lin_api_ ntn_ nfp_ dapi hvs. sg.",
        _START + r"(?:(?:npm_|hf_|gsk_|xai-|do[por]_v1_|shpat_|shpss_|lin_api_|ntn_|nfp_|dapi)[A-Za-z0-9]{30,}+"
        r"|hvs\.[\w-]{24,}+|SG\.[\w-]{16,64}+\.[\w-]{16,}+)",
    ),
    _Rule("an Afterwit key", "awk_", _START + r"awk_[0-9a-f]{32,}+"),
    _Rule("a JSON Web Token", "eyj", r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+"),
    _Rule("a bearer token", "bearer", r"(?i)\bbearer[ \t]{1,4}([\w~+/=-]++(?:\.[\w~+/=-]++)*+)", _is_token),
    _Rule("a password", "basic", r"""(?i)authorization["':= \\]{1,8}basic ([A-Za-z0-9+/]{8,}+={0,2})"""),
    _Rule("a password in a URL", "://", r"://[^\s:/@]{0,128}+:([^\s/]{3,256})@(?=[\w\[])", _is_literal),
    _Rule("a signed URL", "sig= signature=", r"(?i)[?&](?:sig|(?:x-amz-|x-goog-)?signature)=([\w%+/=-]{16,}+)"),
    _Rule(
        "a password",
        _PASSWORD_HINTS,
        rf"(?i){_PASSWORD}(?:{_ASSIGNED}|{_STATED}| (?=\S{{0,32}}[a-z]\d)){_VALUE}",
        _is_password,
    ),
    _Rule(
        "a password",
        _PASSWORD_HINTS,
        rf"""(?i){_PASSWORD}{_ASSIGNED}\\?["']([^\s"'\\]{{6,512}}+)\\?["']""",
        _is_literal,
    ),
    _Rule("a password", _PASSWORD_HINTS, rf'(?i){_PASSWORD}{_STATED}["“«„]([^"“”»\n]{{6,64}}+)["“”»]', _is_bare_word),
    _Rule(
        "a password",
        "pass pwd",
        r"(?:PASSWORD|PASSWD|_PASS|_PWD|--password|;[Pp]assword)=([^\s\"'`;\\]{4,512}+)",
        _is_literal,
    ),
    _Rule("a password", "password", r"(?im)password(?:=|: )([a-z_-]{6,64}+)(?=[ \t\r]{0,4}$|&)", _is_bare_word),
    _Rule(
        "a password",
        "curl mysql",
        r"(?:\s(?:-u|--user) ['\"]?[\w.@-]{1,64}+:|mysql .{0,80}? -p)([^\s'\"]{4,256}+)",
        _is_password,
    ),
    _Rule("a PIN", "pin", r"\bPIN(?: code)?(?: (?:is|è|ist|est|es)|:) (\d{4,8})\b"),
    _Rule("a key or token", _KEY_HINTS, rf"(?i){_KEY}(?:{_ASSIGNED}|{_STATED}| (?=[a-z0-9]{{20}})){_TOKEN}", _is_token),
)
_compile = cache(re.compile)
_HINTS = tuple((hint, rule) for rule in _RULES for hint in rule.hints.split())


class Secret(NamedTuple):
    start: int
    end: int
    name: str


def scan(text: str) -> Iterator[Secret]:
    """Every secret, the most specific rules first. Spans may overlap."""
    lowered = text.lower()
    for rule in dict.fromkeys([rule for hint, rule in _HINTS if hint in lowered]):
        for match in _compile(rule.pattern).finditer(text):
            group = match.lastindex or 0
            if rule.accepts(match[group]):
                yield Secret(*match.span(group), rule.name)
