"""What is stored of an operation: enough to turn a tool's arguments into its HTTP request."""

import re
from typing import Literal

from pydantic import BaseModel

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")

BodyKind = Literal["json", "form", "multipart", "raw"]


class Encoding(BaseModel):
    """How one value is written. With no style, a structured value is written as JSON."""

    style: str | None = None
    explode: bool = True
    allow_reserved: bool = False
    is_file: bool = False
    media_type: str | None = None


class Parameter(Encoding):
    argument: str
    name: str
    location: Literal["path", "query", "header", "cookie"]


class Body(BaseModel):
    media_type: str
    required: bool = False
    argument: str | None = None
    """The argument that holds the whole body. None means that each argument which is no parameter is a field."""
    fields: dict[str, Encoding] = {}
    is_file: bool = False


class Operation(BaseModel):
    method: str
    path: str
    base_path: str | None = None
    """Stands in for the path of the connector's URL, where the operation names a server of its own."""
    accept: str | None = None
    parameters: list[Parameter] = []
    body: Body | None = None


def kind_of(media_type: str) -> BodyKind:
    essence = media_type.partition(";")[0].strip().lower()
    if essence.endswith(("/json", "+json")):
        return "json"
    return "form" if essence == FORM else "multipart" if essence == MULTIPART else "raw"
