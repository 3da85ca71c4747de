from http import HTTPStatus

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.router import APIGatewayHttpRouter

router = APIGatewayHttpRouter()


@router.get("/", include_in_schema=False)
def get_home() -> Response[str]:
    """Whoever opens the installation's address in a browser is looking for the console."""
    return Response(HTTPStatus.FOUND, "text/plain", "See /console", {"Location": "/console"})
