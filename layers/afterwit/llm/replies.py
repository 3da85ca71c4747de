"""Finds the JSON object in what a model wrote, which may be wrapped in prose or a code fence."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from afterwit.llm.failures import UnusableReply
from afterwit.text.cleaning import clean_json

MAX_OPENING_BRACES_TRIED = 50

Reply = TypeVar("Reply", bound=BaseModel)


@dataclass(frozen=True)
class Completion:
    text: str
    input_tokens: int
    output_tokens: int
    refused: bool = False
    truncated: bool = False

    def parse(self, reply: type[Reply]) -> Reply:
        if self.refused:
            raise UnusableReply("The model refused to answer.")
        if self.truncated:
            raise UnusableReply("The model's reply was cut short.")
        if not self.text.strip():
            raise UnusableReply("The model's reply was empty.")
        for value in _objects(self.text):
            try:
                return reply.model_validate(value)
            except ValidationError:
                continue
        raise UnusableReply("The model's reply held no JSON of the form that was asked for.")


def _objects(text: str) -> Iterator[Any]:
    """Each outermost object. Nothing inside a broken one counts, or half an answer could pass for a whole one."""
    decoder = json.JSONDecoder(strict=False)
    position = 0
    for _ in range(MAX_OPENING_BRACES_TRIED):
        start = text.find("{", position)
        if start < 0:
            return
        try:
            value, position = decoder.raw_decode(text, start)
            yield clean_json(value)
        except json.JSONDecodeError as error:
            if text[start + 1 : error.pos].strip():
                return
            position = start + 1
        except (ValueError, RecursionError):
            return
