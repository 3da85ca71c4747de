import json

import pytest

from tests.support.conversations import CRASH, NEW_QUEUE, QUEUE, UNITS, consolidate, recalled, unit_of, upload
from tests.support.model import completion, outage


def test_the_model_segments_and_writes_and_entities_need_no_further_call(admin, distiller):
    upload(admin, "queue", QUEUE)

    consolidate(admin)

    unit = unit_of(admin, "queue")
    assert (unit["source"], unit["category"], unit["tier"]) == ("model", "decision/tooling", "canonical")
    assert unit["text"] == f"# {unit['topic']}\n\n## Conclusion\n\n{QUEUE[-1]}"
    assert [entity["id"] for entity in unit["entities"]] == ["queue"]
    assert distiller.steps() == ["segment", "write"]


def test_the_model_sees_all_of_a_long_session_in_bounded_calls(admin, distiller):
    distiller.relevance = 2
    upload(admin, "long", [f"Part{n}x " + f"word{n}y " * 300 for n in range(30)])

    consolidate(admin)

    assert [message["number"] for _, data in distiller.asked for message in data["messages"]] == list(range(30))
    assert max(len(json.dumps(data)) for _, data in distiller.asked) < 27_000


def test_no_call_or_edge_mixes_two_audiences(admin, teammate, distiller):
    distiller.relation = "relatesTo"
    upload(admin, "ours", QUEUE, scope="workspace")
    upload(admin, "mine", NEW_QUEUE)
    upload(teammate, "theirs", CRASH)

    result = consolidate(admin)

    assert (result["units_promoted"], result["relations_added"]) == (3, 0)
    assert "relate" not in distiller.steps()
    relation = {"relation": "relatesTo", "other_id": unit_of(admin, "ours")["id"]}
    admin.post(f"{UNITS}/{unit_of(admin, 'mine')['id']}/relations", relation, expect=409)


def test_a_workspace_that_refuses_the_model_is_segmented_without_it(admin, distiller):
    admin.patch("/api/settings", {"model_allowed": False})
    upload(admin, "queue", QUEUE)

    consolidate(admin)

    assert (unit_of(admin, "queue")["source"], distiller.asked) == ("deterministic", [])


def test_an_outage_postpones_the_session_until_its_time_comes(afterwit, admin, distiller):
    admin.patch("/api/settings", {"min_density": 0})
    distiller.server.default = outage(401)
    upload(admin, "queue", QUEUE)
    result = consolidate(admin)
    assert (result["postponed"], result["failed"], admin.items(UNITS)) == (1, 0, [])

    distiller.server.default = distiller.answer
    afterwit.tick("consolidate")
    assert admin.items(UNITS) == []

    afterwit.sql("update setbacks set retry_at = now()")
    afterwit.sql("update due_work set due_at = now()")
    afterwit.tick("consolidate")
    assert unit_of(admin, "queue")["source"] == "model"


_UNIT = {
    "first_message": 0,
    "last_message": 1,
    "topic": "t",
    "summary": "s",
    "category": "x",
    "relevance": 1,
    "entities": [],
}


@pytest.mark.parametrize(
    "reply",
    [
        "",
        completion('{"units": [', "length"),
        completion(None, refusal="No."),
        {"units": [_UNIT | {"last_message": 99}]},
        {"units": [_UNIT | {"relevance": 80}]},
        {"units": [_UNIT, _UNIT]},
    ],
)
def test_an_unusable_reply_fails_one_item_and_is_not_asked_for_again(admin, distiller, reply):
    distiller.server.say(reply)
    upload(admin, "bad", CRASH)
    upload(admin, "good", QUEUE)

    assert consolidate(admin)["failed"] == 1
    asked = len(distiller.server.requests)
    assert consolidate(admin)["failed"] == 1

    assert [unit["session_id"] for unit in admin.items(UNITS)] == ["good"]
    assert len(distiller.server.requests) == asked


def test_a_session_that_the_model_keeps_failing_on_is_segmented_without_it(admin, distiller):
    distiller.server.say("no JSON here")
    upload(admin, "bad", CRASH)

    assert [consolidate(admin)["units_created"] for _ in range(4)] == [0, 0, 0, 1]
    assert unit_of(admin, "bad")["source"] == "deterministic"


def test_unstorable_text_in_a_reply_is_cleaned(admin, distiller):
    distiller.server.say({"units": [_UNIT | {"topic": "a\x00b\ud83d", "entities": ["\x00", "c\ud83d"]}]})
    upload(admin, "odd", CRASH)

    assert consolidate(admin)["failed"] == 0
    assert unit_of(admin, "odd")["topic"] == "ab\N{REPLACEMENT CHARACTER}"


@pytest.mark.parametrize("reply", [outage(401), {"judgements": [{"ref": "u9", "relation": "supersedes"}]}])
def test_a_failed_relation_call_does_not_block_promotion(admin, distiller, reply):
    distiller.relate = lambda data: reply
    upload(admin, "old", QUEUE)
    upload(admin, "new", NEW_QUEUE)

    result = consolidate(admin)

    assert (result["units_promoted"], result["relations_added"], result["relation_calls_failed"]) == (2, 0, 2)


def test_a_contradiction_is_kept_once_and_marked_in_recall(admin, distiller):
    distiller.relation = "contradicts"
    upload(admin, "old", QUEUE)
    upload(admin, "new", NEW_QUEUE)

    assert consolidate(admin, prune=True, apply=True)["relations_added"] == 1

    (found,) = recalled(admin, "retention", type="unit")
    assert found["contradicts"] == [unit_of(admin, "old")["id"]]
