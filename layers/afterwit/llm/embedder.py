"""Turns texts into vectors. Features go through `tenancy.meter`, which adds the workspace's rules."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

from pydantic import BaseModel, Field, FiniteFloat

from afterwit.llm.failures import ModelUnavailable
from afterwit.llm.outgoing import estimate_tokens, redact_json
from afterwit.settings import Settings

if TYPE_CHECKING:
    from afterwit.llm.endpoint import Endpoint

# Together these stay under the API's 8,192 tokens an input and 300,000 a request, at two tokens a character.
MAX_EMBEDDED_CHARACTERS = 4_000
TEXTS_PER_REQUEST = 32


@dataclass(frozen=True)
class Embeddings:
    vectors: list[list[float]]
    tokens: int


class _Item(BaseModel):
    index: int
    embedding: list[FiniteFloat] = Field(min_length=1)


class _Usage(BaseModel):
    total_tokens: int = Field(default=0, ge=0)


class _EmbeddingsBody(BaseModel):
    data: list[_Item]
    usage: _Usage | None = None


class Embedder:
    def __init__(self, name: str, api_key: Callable[[], str] | None = None) -> None:
        self.name = name
        self._api_key = api_key

    @classmethod
    def from_settings(cls, settings: Settings, api_key: Callable[[], str] | None = None) -> Self | None:
        return cls(settings.embedding_model, api_key) if settings.embedding_model else None

    def embed(self, texts: Sequence[str], timeout: float) -> Embeddings:
        """One vector for each text, in order, made from its redacted opening."""
        deadline = time.monotonic() + timeout
        # Cut after redacting, or half a secret would pass. The API refuses an empty string.
        inputs = [redact_json(text)[:MAX_EMBEDDED_CHARACTERS].strip() or "-" for text in texts]
        batches = [
            self._embed_batch(inputs[start : start + TEXTS_PER_REQUEST], deadline - time.monotonic())
            for start in range(0, len(inputs), TEXTS_PER_REQUEST)
        ]
        vectors = [vector for batch in batches for vector in batch.vectors]
        if len({len(vector) for vector in vectors}) > 1:
            raise ModelUnavailable("The embedding model returned vectors of different sizes.")
        return Embeddings(vectors, sum(batch.tokens for batch in batches))

    def _embed_batch(self, inputs: list[str], seconds: float) -> Embeddings:
        body = self._endpoint.send(
            lambda client: (
                client.embeddings.with_raw_response.create(
                    model=self.name, input=inputs, encoding_format="float"
                ).content
            ),
            _EmbeddingsBody,
            seconds,
        )
        items = sorted(body.data, key=lambda item: item.index)
        if [item.index for item in items] != list(range(len(inputs))):
            raise ModelUnavailable("The embedding model did not return one vector for each text.")
        tokens = (body.usage and body.usage.total_tokens) or estimate_tokens(inputs)
        return Embeddings([item.embedding for item in items], tokens)

    @cached_property
    def _endpoint(self) -> "Endpoint":
        from afterwit.llm.endpoint import Endpoint

        return Endpoint(self._api_key)
