"""Each request that changes several rows, killed before each commit that it makes, and sent twice."""

import json
from functools import partial

import pytest

from tests.faults.stage import difference
from tests.faults.workspace import GRAPH
from tests.support.conversations import UNITS
from tests.support.graph import BILLING_API
from tests.support.skills import SKILLS

pytestmark = pytest.mark.slow

MESSAGES = [{"id": f"later-{n}", "role": "user", "content": f"Kafka broker {n} is healthy."} for n in range(3)]
CALLS = [{"session": "s", "tool": "ship", "arguments": {"country": "FR"}, "ok": True}] * 3
FEWER_PATHS = json.dumps(BILLING_API | {"paths": dict(list(BILLING_API["paths"].items())[:2])})
DOCUMENT = {"id": "0b6f2f0e-55d1-4c0b-8a55-2f6f1d0c9a11", "topic": "Pods", "text": "Restart pods with a rollout."}
ROLES = [{"table": "roles", "row": {"id": DOCUMENT["id"][:-1] + str(n), "name": f"Role {n}"}} for n in range(2)]

# Who sends what. `<name>` stands for one of the workspace's ids.
CHANGES = {
    "create a workspace": ("operator", "POST", "/api/workspaces", {"name": "New", "admin_email": "a@example.org"}),
    "delete a workspace": ("operator", "DELETE", "/api/workspaces/<workspace_id>", None),
    "add a member": ("admin", "POST", "/api/members", {"email": "new@example.com", "role": "viewer"}),
    "remove a member": ("admin", "DELETE", "/api/members/<member_id>", None),
    "replace a key": ("editor", "POST", "/api/keys/<key_id>/replace", None),
    "opt out and erase": ("member", "PATCH", "/api/me", {"opted_out": True, "erase": True}),
    "stop keeping values": ("admin", "PATCH", "/api/settings", {"keep_values": False}),
    "take a role away": ("admin", "PATCH", "/api/members/<member_id>", {"role_ids": [], "role": "editor"}),
    "add a connector": ("admin", "POST", "/api/connectors", {"name": "Second", "kind": "mcp", "url": "<shop_url>"}),
    "refresh a connector": ("admin", "POST", "/api/connectors/<billing_id>/refresh", {"spec": FEWER_PATHS}),
    "delete a connector": ("admin", "DELETE", "/api/connectors/<connector_id>", None),
    "add a server": ("admin", "POST", "/api/servers", {"name": "Second", "connector_ids": ["<billing_id>"]}),
    "delete a server": ("admin", "DELETE", "/api/servers/<server_id>", None),
    "import calls": ("admin", "POST", "/api/calls/import", {"calls": CALLS}),
    "edit a skill": ("admin", "PATCH", f"{SKILLS}/<skill_id>", {"instruction": "Quote duties in yen."}),
    "edit and apply a merge": ("admin", "POST", "/api/review/<item_id>/apply", {"edits": {"title": "Merged"}}),
    "undo a merge": ("admin", "POST", f"{SKILLS}/<applied_merge_id>/undo", None),
    "delete a folder": ("admin", "DELETE", "/api/folders/<folder_id>", None),
    "save a memory": ("member", "POST", "/api/memories", {"content": "Vans are red.", "about": ["Vans", "Depot"]}),
    "edit a memory": ("member", "PATCH", "/api/memories/<own_memory_id>", {"content": "I walk.", "about": ["Feet"]}),
    "replace a memory": ("editor", "POST", "/api/memories/<memory_id>/apply", None),
    "forget a memory": ("member", "DELETE", "/api/memories/<own_memory_id>", None),
    "merge entities": ("admin", "POST", f"{GRAPH}/pairs/<pair_id>/apply", None),
    "upload a session": ("member", "POST", "/api/sessions", {"id": "crash", "messages": MESSAGES}),
    "hide a session": ("member", "DELETE", "/api/sessions/crash?purge_shared=true", None),
    "restore a session": ("member", "POST", "/api/sessions/hidden/restore", None),
    "erase a project": ("admin", "POST", "/api/sessions/forget", {"project": "ledger", "hard": True}),
    "publish an offer": ("editor", "POST", "/api/knowledge/proposals/<proposal_id>/apply", None),
    "import documents": ("editor", "POST", "/api/knowledge/shared", {"documents": [DOCUMENT]}),
    "restore a document": ("admin", "POST", f"{UNITS}/<archived_id>/restore", None),
    "delete a document": ("admin", "DELETE", f"{UNITS}/<unit_id>", None),
    "import a workspace": ("admin", "POST", "/api/import", {"version": 1, "items": ROLES, "last": True}),
}
MAKE_ANOTHER_EACH_TIME = {"create a workspace", "add a connector", "add a server"}


@pytest.mark.parametrize("name", CHANGES)
def test_a_killed_change_leaves_nothing_and_a_repeated_one_adds_nothing(filled, name):
    text = json.dumps(CHANGES[name])
    for placeholder, value in (filled.workspace.ids | {"shop_url": filled.shop.url}).items():
        text = text.replace(f"<{placeholder}>", value)
    who, *request = json.loads(text)

    def send(stage, sandbox):
        return getattr(stage.people(sandbox), who).request(*request)

    with filled.copy() as stage:
        before, untouched = stage.exactly(), stage.in_essence(without=["audit_log"])
        with stage.start() as sandbox:
            assert stage.kill_before_commit(1, sandbox, partial(send, stage, sandbox))
        assert difference(before, stage.exactly()) == {}

        with stage.start() as sandbox:
            has_second_commit = stage.kill_before_commit(2, sandbox, lambda: send(stage, sandbox).raise_for_status())
            assert not has_second_commit
            once = stage.in_essence(without=["audit_log"])
            assert once != untouched

            if name not in MAKE_ANOTHER_EACH_TIME:
                assert send(stage, sandbox).status_code < 500
                assert difference(once, stage.in_essence(without=["audit_log"])) == {}
