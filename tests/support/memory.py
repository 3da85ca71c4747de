"""A member's agent, using the memory and graph tools over MCP."""

import json

import pytest

from tests.support import rpc


class Agent:
    def __init__(self, person, server_id):
        self.person, self.server_id = person, server_id

    def text(self, tool, *, fails=False, **arguments):
        result = rpc.call(self.person, self.server_id, tool, arguments)["result"]
        assert result.get("isError", False) is fails, result
        return result["content"][0]["text"]

    def refusal(self, tool, **arguments):
        return self.text(tool, fails=True, **arguments)

    def save(self, content, **fields):
        return json.loads(self.text("memory_save", content=content, **fields))

    def items(self, query=None, **fields):
        lines = self.text("memory_search", query=query, **fields).split("\n")
        return [json.loads(line) for line in lines if line.startswith("{")]

    def search(self, query=None, **fields):
        return [item["content"] for item in self.items(query, **fields)]

    def obtain(self, query):
        return json.loads(self.text("kg_how_to_obtain", query=query))

    def facts(self, query):
        return [fact["content"].split("\n")[1] for fact in self.obtain(query)["facts"]]


@pytest.fixture
def agent_of(admin):
    """Gives a member's agent, on a server with no connectors unless another is named."""
    bare = admin.post("/api/servers", {"name": "Bare", "connector_ids": []})["id"]
    return lambda person, server_id=bare: Agent(person, server_id)


@pytest.fixture
def agent(agent_of, teammate):
    """The teammate's agent, with the personal memory that a new workspace gives."""
    return agent_of(teammate)


@pytest.fixture
def contributor(agent_of, admin):
    return agent_of(admin.add_member("viewer", memory_access="contribute"))
