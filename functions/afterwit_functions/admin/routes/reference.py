from functools import cache
from typing import Any

from aws_lambda_powertools.event_handler.router import APIGatewayHttpRouter

router = APIGatewayHttpRouter()


@router.get("/api/openapi.json")
def get_api_reference() -> dict[str, Any]:
    """Read this description of the API."""
    return _document()


@cache
def _document() -> dict[str, Any]:
    from afterwit_functions.admin import reference, resolver

    return reference.describe(resolver.build())
