"""Powertools' resolver, with every feature's routes."""

import json
import pkgutil
import threading
from functools import cache
from importlib import import_module
from typing import Any, NoReturn

from aws_lambda_powertools.event_handler import APIGatewayHttpResolver
from aws_lambda_powertools.event_handler.api_gateway import Route
from aws_lambda_powertools.event_handler.openapi.exceptions import RequestValidationError
from aws_lambda_powertools.shared.json_encoder import Encoder
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

from afterwit.errors import Invalid, NotFound
from afterwit.text.cleaning import clean
from afterwit_functions.admin import routes
from afterwit_functions.http_events import Event, Reply

MAX_REPORTED_FIELDS = 10


class _Request(threading.local):
    event: APIGatewayProxyEventV2

    def __init__(self) -> None:
        self.context: dict[str, Any] = {}


class Resolver(APIGatewayHttpResolver):
    """Powertools keeps the present request on the class, which the threads of `afterwit serve` would share."""

    _request = _Request()

    @property
    def current_event(self) -> APIGatewayProxyEventV2:  # type: ignore[override]
        return self._request.event

    @property
    def context(self) -> dict[str, Any]:
        return self._request.context

    @context.setter
    def context(self, value: dict[str, Any]) -> None:
        self._request.context = value

    def answer(self, event: Event, lambda_context: Any, **context: Any) -> Reply:
        self._request.event = APIGatewayProxyEventV2(event)
        self.context = context
        return self.resolve(event, lambda_context)

    @property
    def routes(self) -> list[Route]:
        return self._static_routes + self._dynamic_routes

    def methods_for(self, path: str) -> list[str]:
        return sorted({route.method for route in self.routes if route.rule.match(path)})


def is_public(path: str) -> bool:
    return not path.startswith("/api/") or path == "/api/openapi.json"


def _refuse_fields(error: RequestValidationError) -> NoReturn:
    """Name the fields and what is wrong with them, but never their values."""
    faults = error.errors()[:MAX_REPORTED_FIELDS]
    if faults[0]["loc"][0] == "response":
        raise RuntimeError("A route's reply does not fit its model.") from error
    if faults[0]["loc"][0] == "path":
        raise NotFound("Nothing has that id.")
    fields = (".".join(str(part)[:80] for part in fault["loc"][1:]) or "body" for fault in faults)
    raise Invalid("; ".join(f"{field}: {fault['msg']}" for field, fault in zip(fields, faults, strict=True)))


def _refuse_path(_: Exception) -> NoReturn:
    raise NotFound("No such route. /api/openapi.json lists them.")


def _to_json(value: Any) -> str:
    """Without escapes, which would double the size of CJK text and take a long message past Lambda's limit."""
    return clean(json.dumps(value, cls=Encoder, ensure_ascii=False, separators=(",", ":")))


@cache
def build() -> Resolver:
    resolver = Resolver(enable_validation=True, serializer=_to_json)
    resolver.exception_handler(RequestValidationError)(_refuse_fields)
    resolver.not_found(_refuse_path)
    for module in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}."):
        resolver.include_router(import_module(module.name).router)
    return resolver
