"""OpenTelemetry GenAI traces. Model spans give the turns, and tool spans give the calls."""

from collections import Counter, defaultdict
from pathlib import Path

from afterwit.transcripts.fields import arguments_of, text_of
from afterwit.transcripts.model import Record, Session, ToolCall
from afterwit.transcripts.openai_chat import read_message
from afterwit.transcripts.recorder import Recorder, digest
from afterwit.transcripts.span_messages import inputs_of, outputs_of
from afterwit.transcripts.spans import Span, spans_in

_ARGUMENTS = ("gen_ai.tool.call.arguments", "gen_ai.tool.args", "gcp.vertex.agent.tool_call_args")
_RESULT = ("gen_ai.tool.call.result", "gen_ai.output", "gcp.vertex.agent.tool_response")

_Step = tuple[Span, list[Record], list[Record]]


class OpenTelemetry:
    format = "opentelemetry"

    def __init__(self, path: Path) -> None:
        self._traces: defaultdict[str, list[_Step]] = defaultdict(list)

    @staticmethod
    def recognises(record: Record) -> bool:
        is_span = "attributes" in record and ("traceId" in record or "context" in record)
        return is_span or any(isinstance(record.get(key), list) for key in ("resourceSpans", "batches", "spans"))

    def read(self, record: Record) -> bool:
        spans = [span for span in spans_in(record) if any(name.startswith("gen_ai.") for name in span.attributes)]
        for span in spans:
            self._traces[span.trace_id].append((span, inputs_of(span), outputs_of(span)))
        return bool(spans)

    def sessions(self) -> list[Session]:
        conversations: defaultdict[str, list[_Step]] = defaultdict(list)
        for trace_id, steps in self._traces.items():
            named = (span.first("gen_ai.conversation.id", "session.id") for span, _, _ in steps)
            conversations[str(next(filter(None, named), trace_id))] += steps
        return [_replay(Recorder(Session(name, self.format)), steps) for name, steps in conversations.items()]


def _replay(recorder: Recorder, steps: list[_Step]) -> Session:
    has_tool_spans = any(span.first("gen_ai.tool.name") for span, _, _ in steps)
    heard: Counter[str] = Counter()
    for span, inputs, outputs in sorted(steps, key=lambda step: step[0].at.timestamp() if step[0].at else 0):
        if span.first("gen_ai.tool.name"):
            _read_call(recorder, span)
            continue
        if span.first("gen_ai.operation.name") == "invoke_agent" and len(steps) > 1:
            outputs = []  # it starts before the spans inside it, whose last reply it repeats
        # Every request repeats the history, so a turn is new only when a span holds it more often than any before.
        in_span: Counter[str] = Counter()
        for message in inputs + outputs:
            if has_tool_spans:
                message = message | {"tool_calls": [], "tool_call_id": "answered by its own span"}
            key = _identity(message)
            in_span[key] += 1
            if in_span[key] > heard[key]:
                heard[key] += 1
                read_message(recorder, message, span.at)
    return recorder.session


def _identity(message: Record) -> str:
    calls = [call.get("id") for call in message.get("tool_calls") or []]
    return digest(message.get("role"), text_of(message.get("content")).strip(), message.get("tool_call_id"), calls)


def _read_call(recorder: Recorder, span: Span) -> None:
    call = ToolCall(str(span.first("gen_ai.tool.name")), arguments_of(span.first(*_ARGUMENTS)), span.at)
    recorder.say("assistant", "", span.at, [(None, call)])
    recorder.settle(None, span.error or span.first(*_RESULT), span.error is not None)
