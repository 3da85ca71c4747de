from aws_lambda_powertools.event_handler.router import APIGatewayHttpRouter
from pydantic import BaseModel

from afterwit_functions.wiring import services

router = APIGatewayHttpRouter()


class Health(BaseModel):
    status: str = "ready"


@router.get("/health")
def get_health() -> Health:
    """Check that the installation is ready. It answers 503 while the database is not."""
    services().db.batch(("select from migrations limit 1", None))
    return Health()
