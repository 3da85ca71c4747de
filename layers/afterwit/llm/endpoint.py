"""The connection to an OpenAI-compatible endpoint, with a deadline and a size cap on every reply."""

import json
import os
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import httpx2
import openai
from pydantic import BaseModel

from afterwit.llm.failures import ModelUnavailable, NoAnswerInTime, UnusableReply
from afterwit.text.cleaning import clean_json

MAX_WAIT_SECONDS = 300.0
MIN_WAIT_SECONDS = 1.0
MAX_REPLY_BYTES = 16 * 1024 * 1024
_RETRY_PAUSE_SECONDS = 0.5
_REJECTED_STATUSES = (400, 413, 422)

Body = TypeVar("Body", bound=BaseModel)


class Endpoint:
    def __init__(self, api_key: Callable[[], str] | None) -> None:
        self._client = openai.OpenAI(
            # Ollama and llama.cpp need no key, but the SDK insists on one.
            api_key=api_key or os.environ.get("OPENAI_API_KEY") or "unused",
            max_retries=0,
            http_client=openai.DefaultHttpxClient(event_hooks={"request": [_set_deadline], "response": [_bound]}),
        )

    def send(self, request: Callable[[openai.OpenAI], bytes], body: type[Body], seconds: float) -> Body:
        """Make the request within `seconds`, once more if the endpoint is briefly busy or drops it."""
        deadline = time.monotonic() + seconds
        try:
            try:
                content = self._attempt(request, deadline)
            except (openai.RateLimitError, openai.InternalServerError, openai.APIConnectionError) as error:
                if isinstance(error, openai.APITimeoutError):
                    raise
                time.sleep(_RETRY_PAUSE_SECONDS)
                content = self._attempt(request, deadline)
        except openai.APIStatusError as error:
            if error.status_code in _REJECTED_STATUSES:
                raise UnusableReply(f"The model rejected the request with HTTP {error.status_code}.") from None
            raise ModelUnavailable(f"The model's endpoint answered HTTP {error.status_code}.") from None
        except openai.OpenAIError as error:
            if isinstance(error.__cause__, httpx2.ReadTimeout):
                raise NoAnswerInTime("The model did not answer in time.") from None
            raise ModelUnavailable("The model's endpoint could not be reached.") from None
        try:
            return body.model_validate(clean_json(json.loads(content)))
        except (ValueError, RecursionError):
            raise ModelUnavailable("The model's endpoint does not answer like the OpenAI API.") from None

    def _attempt(self, request: Callable[[openai.OpenAI], bytes], deadline: float) -> bytes:
        # The timeout bounds each read, so a reply that drips and then hangs can take twice as long.
        timeout = min(MAX_WAIT_SECONDS, (deadline - time.monotonic()) / 2)
        if timeout < MIN_WAIT_SECONDS:
            raise ModelUnavailable("Too little time is left to ask the model.")
        return request(self._client.with_options(timeout=timeout))


class _BoundedStream(httpx2.SyncByteStream):
    def __init__(self, stream: Any, deadline: float) -> None:
        self._stream = stream
        self._deadline = deadline

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._stream:
            size += len(chunk)
            if size > MAX_REPLY_BYTES or time.monotonic() > self._deadline:
                raise httpx2.ReadTimeout("The reply did not end.")
            yield chunk

    def close(self) -> None:
        self._stream.close()


def _set_deadline(request: httpx2.Request) -> None:
    request.extensions["deadline"] = time.monotonic() + request.extensions["timeout"]["read"]


def _bound(response: httpx2.Response) -> None:
    response.stream = _BoundedStream(response.stream, response.request.extensions["deadline"])
