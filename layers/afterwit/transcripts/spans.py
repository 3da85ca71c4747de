"""OpenTelemetry spans, from OTLP JSON or from the Python SDK's own form, reduced to one shape."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from afterwit.transcripts.fields import time_of
from afterwit.transcripts.model import Record

_FAILED = ("2", "error", "status_code_error")


@dataclass(frozen=True)
class Span:
    trace_id: str
    at: datetime | None
    attributes: Record
    error: str | None

    def first(self, *names: str) -> Any:
        return next((self.attributes[name] for name in names if self.attributes.get(name) is not None), None)


def spans_in(record: Record) -> Iterator[Span]:
    for resource in record.get("resourceSpans") or record.get("batches") or []:
        for scope in resource.get("scopeSpans") or resource.get("instrumentationLibrarySpans") or []:
            yield from map(_span, scope.get("spans") or [])
    yield from map(_span, record.get("spans") or ([record] if "attributes" in record else []))


def _span(raw: Record) -> Span:
    attributes, status = raw.get("attributes") or {}, raw.get("status") or {}
    if isinstance(attributes, list):
        attributes = _pairs(attributes)
    failed = str(status.get("code", status.get("status_code"))).lower() in _FAILED or "error.type" in attributes
    reason = status.get("message") or status.get("description") or attributes.get("error.type") or ""
    return Span(
        trace_id=str(raw.get("traceId") or (raw.get("context") or {}).get("trace_id")),
        at=time_of(raw.get("startTimeUnixNano") or raw.get("start_time")),
        attributes=attributes,
        error=str(reason) if failed else None,
    )


def _pairs(pairs: list[Record]) -> Record:
    return {pair["key"]: _value(pair.get("value") or {}) for pair in pairs}


def _value(value: Record) -> Any:
    if "arrayValue" in value:
        return [_value(item) for item in value["arrayValue"].get("values", [])]
    if "kvlistValue" in value:
        return _pairs(value["kvlistValue"].get("values", []))
    if "intValue" in value:  # OTLP JSON writes 64-bit integers as strings
        return int(value["intValue"])
    return next(iter(value.values()), None)
