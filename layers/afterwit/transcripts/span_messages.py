"""The messages on a GenAI span, as OpenAI chat messages."""

from typing import Any

from afterwit.transcripts.fields import parsed, text_of
from afterwit.transcripts.model import Record
from afterwit.transcripts.spans import Span


def inputs_of(span: Span) -> list[Record]:
    return _listed(span.first("gen_ai.input.messages", "gen_ai.prompt")) or _indexed(span.attributes, "gen_ai.prompt.")


def outputs_of(span: Span) -> list[Record]:
    listed = _listed(span.first("gen_ai.output.messages", "gen_ai.completion"))
    messages = listed or _indexed(span.attributes, "gen_ai.completion.") or _bare(span.first("gen_ai.output"))
    return [{"role": "assistant"} | message for message in messages]


def _listed(value: Any) -> list[Record]:
    messages = parsed(value)
    return [each for message in messages for each in _from_parts(message)] if isinstance(messages, list) else []


def _from_parts(message: Record) -> list[Record]:
    if "parts" not in message:
        return [message]
    parts = message["parts"]
    results = [
        {"role": "tool", "tool_call_id": part.get("id"), "content": part.get("response", part.get("result"))}
        for part in parts
        if part.get("type") == "tool_call_response"
    ]
    calls = [part for part in parts if part.get("type") == "tool_call"]
    turn = {"role": message.get("role", "assistant"), "content": text_of(parts), "tool_calls": calls}
    return [*results, turn] if turn["content"] or calls else results


def _indexed(attributes: Record, prefix: str) -> list[Record]:
    """Gather flattened attributes, such as `gen_ai.prompt.0.role`, into a list."""
    items: dict[int, Record] = {}
    for name, value in attributes.items():
        index, _, key = name.removeprefix(prefix).partition(".")
        if name.startswith(prefix) and index.isdecimal():
            items.setdefault(int(index), {})[key] = value
    return [item | {"tool_calls": _indexed(item, "tool_calls.")} for _, item in sorted(items.items())]


def _bare(output: Any) -> list[Record]:
    """Some libraries record the reply alone: its text, or a list of the tools that it asks for."""
    value = parsed(output)
    if value and isinstance(value, list) and all(isinstance(call, dict) and "tool.name" in call for call in value):
        return [{"tool_calls": [{"name": call["tool.name"], "arguments": call.get("tool.args")} for call in value]}]
    return [{"content": output}] if output else []
