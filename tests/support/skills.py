"""A skill library to work on."""

import json

import pytest

SKILLS = "/api/knowledge-graph/skills"


class Library:
    """An admin with a connector that is never dialled, and a server that holds it."""

    def __init__(self, admin):
        self.admin = admin
        self.connector_id = self.add_connector("shop", "list_orders", "create_order")
        self.server_id = self.add_server(self.connector_id)

    def add_connector(self, name, *tools):
        paths = {f"/{tool}": {"get": {"operationId": tool, "responses": {}}} for tool in tools}
        spec = json.dumps({"openapi": "3.0.0", "info": {"title": name, "version": "1"}, "paths": paths})
        connector = {"name": name, "kind": "openapi", "url": "http://127.0.0.1:9", "spec": spec}
        return self.admin.post("/api/connectors", connector)["id"]

    def add_server(self, *connector_ids):
        name = f"server {len(self.admin.items('/api/servers'))}"
        return self.admin.post("/api/servers", {"name": name, "connector_ids": connector_ids})["id"]

    def add(self, title="Country codes", instruction="Send two letters.", *, expect=None, **fields):
        owner = {} if "server_id" in fields else {"connector_id": self.connector_id}
        skill = {"title": title, "when_to_use": "Creating an order", "instruction": instruction, **owner, **fields}
        return self.admin.post(SKILLS, skill, expect=expect)

    def add_folder(self, name, parent=None, roles=None):
        return self.admin.post("/api/folders", {"name": name, "parent_id": parent, "roles": roles})["id"]

    def get(self, skill):
        return self.admin.get(f"{SKILLS}/{skill['id']}")

    def edit(self, skill, *, expect=None, **changes):
        return self.admin.patch(f"{SKILLS}/{skill['id']}", changes, expect=expect)

    def decide(self, skill, decision, *, expect=None):
        return self.admin.post(f"{SKILLS}/{skill['id']}/{decision}", expect=expect)

    def listed(self, status, **query):
        return self.admin.items(SKILLS, status=status, **query)

    def consolidate(self):
        return self.admin.run(f"{SKILLS}/consolidate")

    def generate(self):
        return self.admin.run(f"{SKILLS}/generate")


@pytest.fixture
def library(admin):
    return Library(admin)
