"""What the request models of every feature share."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from afterwit.errors import Invalid

MAX_NAME_LENGTH = 200

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH)]
Email = Annotated[
    str,
    StringConstraints(strip_whitespace=True, to_lower=True, max_length=254, pattern=r"^\s*[^@\s]+@[^@\s]+\s*$"),
    Field(examples=["person@example.com"]),
]

Model = TypeVar("Model", bound=BaseModel)


class Input(BaseModel):
    """A request body. A misspelt field is refused, where ignoring it would look like success."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    def given(self) -> dict[str, Any]:
        """The fields that the caller sent, which tells a null from an absence."""
        return self.model_dump(mode="json", exclude_unset=True)


def changed(current: Model, change: Input) -> Model:
    """A copy of `current` with the fields that the caller sent, validated as a whole."""
    return validated(type(current), current.model_dump() | change.given())


def validated(model: type[Model], fields: dict[str, Any]) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        faults = (": ".join(map(str, [*each["loc"][:1], each["msg"]])) for each in error.errors())
        raise Invalid("; ".join(faults)) from None
