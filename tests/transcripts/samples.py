"""One short conversation in each format: a question, a call that fails, the call again, and an answer."""

import json

ASKED, ANSWERED, ERROR = "Ship order 7 to Lyon.", "It has shipped.", "Error: country must have two letters"
WRONG, RIGHT = {"country": "FRA"}, {"country": "FR"}
AT, NANOSECONDS = "2026-03-01T09:00:00Z", 1772355600 * 10**9


def _claude(number, kind, content, **extra):
    head = {"type": kind, "uuid": f"u{number}", "sessionId": "s1", "timestamp": AT, "cwd": "C:\\work\\shop"}
    return head | {"message": {"role": kind, "content": content}} | extra


CLAUDE_CODE = [
    {"type": "summary", "leafUuid": "u0"},
    _claude(0, "user", "<command-name>/clear</command-name>\n<command-args></command-args>"),
    _claude(1, "user", "A skill's whole text", isMeta=True),
    _claude(2, "user", f"<system-reminder>Be brief.</system-reminder>{ASKED}"),
    _claude(
        3,
        "assistant",
        [{"type": "thinking", "thinking": "Hm."}, {"type": "tool_use", "id": "a", "name": "ship", "input": WRONG}],
    ),
    _claude(4, "user", [{"type": "tool_result", "tool_use_id": "a", "content": ERROR, "is_error": True}]),
    _claude(5, "assistant", [{"type": "tool_use", "id": "b", "name": "ship", "input": RIGHT}]),
    _claude(6, "user", [{"type": "tool_result", "tool_use_id": "b", "content": [{"type": "text", "text": "ok"}]}]),
    _claude(7, "assistant", [{"type": "text", "text": ANSWERED}]),
]


def _codex(kind, **payload):
    return {"timestamp": AT, "type": "response_item", "payload": {"type": kind, **payload}}


CODEX = [
    {"type": "session_meta", "payload": {"id": "s1", "cwd": "/home/dev/shop"}},
    _codex(
        "message", role="user", content=[{"type": "input_text", "text": "<environment_context>x</environment_context>"}]
    ),
    _codex("message", role="developer", content=[{"type": "input_text", "text": "Be brief."}]),
    _codex("message", role="user", content=[{"type": "input_text", "text": ASKED}]),
    {"type": "event_msg", "payload": {"type": "user_message", "message": ASKED}},
    _codex("function_call", name="ship", call_id="a", arguments=json.dumps(WRONG)),
    _codex("function_call_output", call_id="a", output=f"Exit code: 1\n{ERROR}"),
    _codex("function_call", name="ship", call_id="b", arguments=json.dumps(RIGHT)),
    _codex("function_call_output", call_id="b", output="Exit code: 0\nerror: none"),
    _codex("message", role="assistant", content=[{"type": "output_text", "text": ANSWERED}]),
]


def _chat_call(arguments):
    function = {"name": "ship", "arguments": json.dumps(arguments)}
    return {"role": "assistant", "content": None, "tool_calls": [{"id": "reused", "function": function}]}


OPENAI = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": ASKED},
    _chat_call(WRONG),
    {"role": "tool", "tool_call_id": "reused", "content": ERROR},
    _chat_call(RIGHT),
    {"role": "tool", "tool_call_id": "reused", "content": '{"error": null}'},
    {"role": "assistant", "content": ANSWERED},
]


def _node(parent, role, text, recipient="all"):
    author = {"role": role, "name": "ship" if role == "tool" else None}
    message = {"author": author, "recipient": recipient, "create_time": NANOSECONDS / 1e9}
    return {"parent": parent, "message": message | {"content": {"content_type": "text", "parts": [text]}}}


CHATGPT = [
    {
        "id": "s1",
        "current_node": "f",
        "mapping": {
            "root": {"parent": None, "message": None},
            "abandoned": _node("root", "user", "A prompt that was edited away."),
            "a": _node("root", "user", ASKED),
            "b": _node("a", "assistant", json.dumps(WRONG), "ship"),
            "c": _node("b", "tool", ERROR),
            "d": _node("c", "assistant", json.dumps(RIGHT), "ship"),
            "e": _node("d", "tool", "ok"),
            "f": _node("e", "assistant", ANSWERED),
        },
    }
]


def _span(second, attributes, **extra):
    pairs = [
        {"key": f"gen_ai.{key}", "value": {"stringValue": value if isinstance(value, str) else json.dumps(value)}}
        for key, value in attributes.items()
    ]
    return {"traceId": "s1", "startTimeUnixNano": str(NANOSECONDS + second * 10**9), "attributes": pairs} | extra


_PROMPT = {"role": "user", "parts": [{"type": "text", "content": ASKED}]}
_SPANS = [
    _span(3, {"prompt.0.role": "user", "prompt.0.content": ASKED, "completion.0.content": ANSWERED}),
    _span(0, {"input.messages": [_PROMPT], "output.messages": [{"parts": [{"type": "tool_call", "name": "ship"}]}]}),
    _span(1, {"tool.name": "ship", "tool.call.arguments": WRONG}, status={"code": 2, "message": ERROR}),
    _span(2, {"tool.name": "ship", "tool.call.arguments": RIGHT, "tool.call.result": "ok"}),
]
OPENTELEMETRY = [{"resourceSpans": [{"scopeSpans": [{"spans": _SPANS}]}]}]

FORMATS = {
    "claude-code": CLAUDE_CODE,
    "codex": CODEX,
    "openai": OPENAI,
    "chatgpt": CHATGPT,
    "opentelemetry": OPENTELEMETRY,
}


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)
