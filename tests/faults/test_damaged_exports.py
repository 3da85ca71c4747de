"""An export that was damaged on its way is refused, or leaves a workspace in which everything can still be read."""

import json
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.faults.damage import damaged
from tests.faults.sandbox import reach_only
from tests.faults.workspace import GRAPH
from tests.support import rpc
from tests.support.conversations import UNITS
from tests.support.skills import SKILLS

pytestmark = pytest.mark.slow

READS = [
    *(f"/api/{things}" for things in ("members", "roles", "folders", "connectors", "servers", "memories", "sessions")),
    *("/api/review", "/api/calls", "/api/recall?q=queue", "/api/sessions/old/messages", "/api/export"),
    *("/api/knowledge/proposals", "/api/knowledge/categories", "/api/connectors/{connector_id}/tools"),
    *(SKILLS, SKILLS + "/{skill_id}/versions", UNITS, UNITS + "/{unit_id}"),
    *(f"{GRAPH}/{things}" for things in ("entities", "edges", "pairs")),
]


@pytest.fixture(scope="module")
def people(filled):
    with filled.copy() as stage, stage.start(partial(reach_only, filled.shop.port, filled.api.port)) as sandbox:
        yield stage.people(sandbox)


@pytest.fixture(scope="module")
def exported(people):
    return people.admin.items("/api/export")


def failed_requests(people, records, ids):
    """What fails in a new workspace that is given these records. None if it refuses them."""
    admin = people.operator.create_workspace()
    reply = admin.request("POST", "/api/import", {"version": 1, "items": records})
    if reply.is_client_error:
        return None
    replies = [reply, *(admin.request("GET", path.format(**ids)) for path in READS)]
    for server in admin.request("GET", "/api/servers").json().get("items", []):
        replies.append(rpc.post(admin, server["id"], "tools/list"))
        replies.append(rpc.post(admin, server["id"], "tools/call", {"name": "ship", "arguments": {"country": "FRA"}}))
    return [str(each.url) for each in replies if each.status_code not in (200, 404) or '"code":-32603' in each.text]


def test_a_sound_export_is_accepted(filled, people, exported):
    assert failed_requests(people, exported, filled.workspace.ids) == []


def test_a_damaged_row_is_refused_or_does_no_harm(filled, people, exported):
    tables = sorted({record["table"] for record in exported} - {"audit_log"})

    @given(st.data())
    def check(data):
        table = data.draw(st.sampled_from(tables))
        place = data.draw(st.sampled_from([n for n, record in enumerate(exported) if record["table"] == table]))
        records = json.loads(json.dumps(exported))
        records[place]["row"] = data.draw(damaged(records[place]["row"]))

        assert not failed_requests(people, records, filled.workspace.ids)

    check()


@pytest.mark.parametrize(
    ("table", "change"),
    [
        ("connectors", {"failure_rule": {"a": 1}}),
        ("connectors", {"url": "https://["}),
        ("tools", {"input_schema": '{"type": "object", "properties": 1}'}),
        ("skill_lessons", {"lesson": {"a": 1}}),
        ("memories", {"content": "x " * 100_000}),
        ("messages", {"position": 70_000}),
    ],
)
def test_a_row_that_its_feature_could_not_have_written_is_refused(people, exported, table, change):
    record = next(each for each in exported if each["table"] == table)
    page = {"version": 1, "items": [record | {"row": record["row"] | change}]}

    refusal = people.operator.create_workspace().post("/api/import", page, expect=422)

    assert f"{next(iter(change))}: " in refusal["detail"]
