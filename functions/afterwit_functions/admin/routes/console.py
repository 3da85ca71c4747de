"""Serves the console's static files. Their URLs hold a digest of them all, so a browser fetches each once a release."""

import hashlib
from functools import cache
from pathlib import Path, PurePosixPath

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.router import APIGatewayHttpRouter

from afterwit.errors import NotFound

router = APIGatewayHttpRouter()

_FOLDER = Path(__file__).parents[1] / "console"
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    # With no policy allowed, the browser itself refuses to turn any string into HTML or script.
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
}
_FOR_A_YEAR = {"Cache-Control": "public, max-age=31536000, immutable"}


@router.get("/console", include_in_schema=False)
def get_console() -> Response[str]:
    page = (_FOLDER / "index.html").read_text(encoding="utf-8").replace("{release}", _release())
    return Response(200, "text/html; charset=utf-8", page, dict(_HEADERS))


@router.get("/console/<release>/<folder>/<name>", include_in_schema=False)
def get_console_asset(release: str, folder: str, name: str) -> Response[str]:
    text = _assets().get(f"{folder}/{name}")
    if text is None or release != _release():
        raise NotFound("The console has no such file. Reload /console.")
    return Response(200, f"{_TYPES[PurePosixPath(name).suffix]}; charset=utf-8", text, {**_HEADERS, **_FOR_A_YEAR})


@cache
def _assets() -> dict[str, str]:
    paths = sorted(path for path in _FOLDER.glob("*/*") if path.suffix in _TYPES)
    return {path.relative_to(_FOLDER).as_posix(): path.read_text(encoding="utf-8") for path in paths}


@cache
def _release() -> str:
    return hashlib.sha256(repr(_assets()).encode()).hexdigest()[:12]
