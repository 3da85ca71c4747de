"""The synthesized state machine, executed by moto, with the real stages and PostgreSQL."""

import json
from types import SimpleNamespace

import pytest

from tests.infra.deployment import MODEL_KEY

pytestmark = pytest.mark.slow  # The quick tests take one run through it, in test_replay.

SUBJECTS = ["invoice rounding", "warehouse labels", "garbled export"]


def answer(data):
    """Segments and writes up, but talks nonsense about one subject."""
    text = data["messages"][0]["text"]
    if "garbled" in text:
        return "Sorry, I lost my train of thought."
    if "topic" in data:
        return {"markdown": f"We settled it. {text}"}
    span = {"first_message": data["messages"][0]["number"], "last_message": data["messages"][-1]["number"]}
    return {"units": [span | {"topic": text, "summary": text, "category": "decision", "relevance": 9, "entities": []}]}


@pytest.fixture
def admin(aws, model_server):
    model_server.default = answer
    admin = aws.operator.create_workspace()
    for subject in SUBJECTS:
        turns = {"user": f"What do we do about {subject}?", "assistant": f"We decided to redo {subject} next week."}
        messages = [{"id": role, "role": role, "content": content} for role, content in turns.items()]
        admin.post("/api/sessions", {"id": subject.replace(" ", "-"), "messages": messages})
    return admin


@pytest.fixture
def waits(monkeypatch):
    """The seconds of each retry's wait, which is skipped."""
    seconds = []
    retrier = "moto.stepfunctions.parser.asl.component.common.retry.retrier_decl"
    monkeypatch.setattr(f"{retrier}.time", SimpleNamespace(sleep=seconds.append))
    return seconds


def consolidate(aws, admin):
    run_id = admin.post("/api/knowledge/consolidate", {"min_density": 0}, expect=202)["run_id"]
    assert aws.deliver() == []
    status, history = aws.execution(run_id)
    return status, history, admin.get(f"/api/runs/{run_id}")


def tasks_in(history):
    return [event["stateEnteredEventDetails"]["name"] for event in history if event["type"] == "TaskStateEntered"]


def test_it_succeeds_through_a_database_outage_and_a_bad_item(aws, admin, waits, monkeypatch, model_server):
    def invoke_with_one_outage(module, event, *rest, invoke=aws.invoke):
        if module != "promote" or waits:
            return invoke(module, event, *rest)
        aws.end_sandboxes()
        aws.database.sql("alter role afterwit_runtime nologin")
        try:
            return invoke(module, event, *rest)
        finally:
            aws.database.sql("alter role afterwit_runtime login")

    monkeypatch.setattr(aws, "invoke", invoke_with_one_outage)
    status, history, run = consolidate(aws, admin)

    assert (status, run["status"], waits) == ("SUCCEEDED", "succeeded", [2])
    assert tasks_in(history) == [*["Segment a batch"] * 2, *["Promote a batch"] * 2, "Prune a batch"]
    failures = [
        event["lambdaFunctionFailedEventDetails"] for event in history if event["type"] == "LambdaFunctionFailed"
    ]
    assert [failure["error"] for failure in failures] == ["Unavailable"]
    assert [run["result"][name] for name in ("sessions_segmented", "units_promoted", "failed")] == [2, 2, 1]
    assert [failure["stage"] for failure in run["result"]["failures"]] == ["segment"]
    assert len(admin.items("/api/knowledge/units", tier="canonical")) == 2
    assert set(model_server.keys) == {MODEL_KEY}
    assert "invoice" not in json.dumps(history, default=str)


def test_a_stage_that_keeps_failing_marks_the_run_failed(aws, admin, waits):
    aws.database.sql("alter table segment_cursors rename to out_of_reach")
    try:
        status, history, run = consolidate(aws, admin)
    finally:
        aws.database.sql("alter table out_of_reach rename to segment_cursors")

    assert (status, run["status"]) == ("FAILED", "failed")
    assert tasks_in(history) == ["Segment a batch", "Mark failed"]
    assert waits == [2, 8, 32, 128]
    assert "segment_cursors" not in json.dumps([history, run], default=str)


def test_a_run_delivered_again_starts_no_second_execution(aws, admin):
    run = consolidate(aws, admin)[2]
    aws.database.sql("update runs set status = 'queued' where id = %s", [run["id"]])
    ticket = {"workspace_id": admin.workspace_id, "run_id": run["id"], "kind": run["kind"]}

    reply = aws.invoke("consolidate", {"Records": [{"messageId": "again", "body": json.dumps(ticket)}]})

    machine = aws.environment("consolidate")["AFTERWIT_PIPELINE_ARN"]
    executions = aws.resources.step_functions.list_executions(stateMachineArn=machine)["executions"]
    assert reply == {"batchItemFailures": []}
    assert [execution["name"] for execution in executions].count(run["id"]) == 1
