"""Skills as instructions, prompts, resources and through the Skills extension."""

import hashlib

import pytest
from mcp.extensions.skills.types import EXTENSION_ID, LIST_SKILLS, ListSkillsRequestParams

from tests.support import rpc
from tests.support.rpc import both_eras

SKILLS = "/api/knowledge-graph/skills"
URI = "skill://refund-safely/SKILL.md"


@pytest.fixture
def shop(admin, mcp_upstream):
    return mcp_upstream.tool("refund").connect(admin)


@pytest.fixture
def skill(admin, shop):
    text = {"title": "Refund safely", "when_to_use": "Before: a refund", "instruction": "Read the order first, née."}
    return admin.post(SKILLS, text | {"procedure": "1. Check the total.", "connector_id": shop.id})


def everything_served(person, server_id):
    asked = [("prompts/get", {"name": "refund-safely"}), ("resources/read", {"uri": URI}), ("skills/get", {"uri": URI})]
    asked += [(method, {}) for method in ["server/discover", "prompts/list", "resources/list", "skills/list"]]
    return ["refund" in str(rpc.ask(person, server_id, *each, era=rpc.STATELESS)) for each in asked]


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_an_applied_skill_is_in_the_instructions_and_is_a_prompt(admin, shop, skill, mode):
    async def use(client):
        (prompt,) = (await client.list_prompts()).prompts
        return client.instructions, prompt, await client.get_prompt(prompt.name)

    instructions, prompt, got = admin.mcp(shop.server_id, use, mode=mode)

    assert skill["instruction"] in instructions
    assert (prompt.name, prompt.description) == ("refund-safely", "Before: a refund")
    assert skill["instruction"] in got.messages[0].content.text
    assert "Check the total" in got.messages[0].content.text
    assert admin.get(f"{SKILLS}/{skill['id']}")["use_count"] == 1


def test_the_skills_extension_serves_a_file_that_matches_its_manifest(admin, shop, skill):
    async def use(client):
        (entry,) = (await client.request(LIST_SKILLS, ListSkillsRequestParams())).skills
        return client.server_capabilities.extensions, entry, await client.read_resource(entry.uri)

    extensions, entry, read = admin.mcp(shop.server_id, use)

    content = read.contents[0].text.encode()
    assert EXTENSION_ID in extensions
    assert (entry.uri, entry.description) == (URI, "Before: a refund")
    assert (entry.resources[0].digest, entry.resources[0].size) == (
        f"sha256:{hashlib.sha256(content).hexdigest()}",
        len(content),
    )


def test_a_skill_is_served_in_no_form_to_those_who_may_not_use_it(admin, teammate, outsider, shop, skill):
    role = admin.post("/api/roles", {"name": "No tools", "connector_ids": []})
    admin.patch(f"/api/members/{teammate.id}", {"role_ids": [role["id"]]})
    elsewhere = admin.post("/api/servers", {"name": "Empty"})

    assert all(everything_served(admin, shop.server_id))
    assert not any(everything_served(teammate, shop.server_id))
    assert not any(everything_served(admin, elsewhere["id"]))
    assert not any(everything_served(outsider, None))
    admin.post(f"{SKILLS}/{skill['id']}/dismiss")
    assert not any(everything_served(admin, shop.server_id))


@both_eras
def test_an_unknown_skill_is_invalid_params(admin, shop, era):
    for method, params in [("prompts/get", {"name": "none"}), ("resources/read", {"uri": "file:///none"})]:
        assert rpc.ask(admin, shop.server_id, method, params, era=era)["error"]["code"] == -32602
