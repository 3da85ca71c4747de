from uuid import UUID

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp.extensions.skills.client import SkillsClient

from afterwit.skills.instructions import compose
from afterwit.skills.serving import Outline
from afterwit.text.skill_file import parse
from tests.support.people import text_of


def titles(person, server_id, **arguments):
    listed = person.call_tool(server_id, "skills_list", arguments).structured_content
    return [skill["title"] for skill in listed["skills"]]


def test_the_index_lists_the_most_used_first_and_counts_the_rest(library, admin, teammate):
    for number in range(24):
        library.add(f"Subject {number}", f"The full text of rule {number}.")
    teammate.call_tool(library.server_id, "skill_get", {"skill": "Subject 11"})
    admin.patch(f"/api/servers/{library.server_id}", {"skill_budget": 512})

    text = teammate.instructions(library.server_id)

    entries = [line for line in text.splitlines() if line.startswith("- ")]
    assert entries[:2] == ["- Subject 11: Creating an order", "- Subject 0: Creating an order"]
    assert text.endswith(f"skills_list has {24 - len(entries)} more.")
    assert len(text) <= 512
    assert "_intent" in text

    admin.patch(f"/api/servers/{library.server_id}", {"skill_delivery": "inline"})
    assert teammate.instructions(library.server_id).count("The full text") == 24
    admin.patch(f"/api/servers/{library.server_id}", {"skill_delivery": "index", "skill_budget": 9000})
    assert "The full text" not in teammate.instructions(library.server_id)


def outline(title, when, instruction):
    text = {"title": "t" * title, "when_to_use": "w" * when, "instruction": "i" * instruction}
    return Outline(id=UUID(int=0), name="t", has_procedure=instruction % 2, **text)


outlines = st.builds(outline, st.integers(1, 120), st.integers(1, 300), st.integers(1, 300))


@given(st.lists(outlines, min_size=1, max_size=30), st.sampled_from(["auto", "index"]), st.integers(512, 3000))
def test_instructions_keep_to_the_budget_and_their_opening_stands_alone(skills, mode, budget):
    text = compose("p" * 300, skills, mode, budget)

    assert len(text) <= budget
    assert "skills_list" in text[:512]
    assert "skill_get" in text[:512]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_skill_is_a_tool_result_and_a_prompt_and_each_fetch_is_a_use(library, teammate, mode):
    skill = library.add(procedure="Look the country up first.")

    async def fetch(client):
        [prompt] = (await client.list_prompts()).prompts
        got = [await client.call_tool("skill_get", {"skill": skill[ref]}) for ref in ("id", "name", "title")]
        return client.instructions, [
            *map(text_of, got),
            (await client.get_prompt(prompt.name)).messages[0].content.text,
        ]

    instructions, texts = teammate.mcp(library.server_id, fetch, mode=mode)

    assert 'skill_get("country-codes")' in instructions
    assert "Look the country up" not in instructions
    assert all("Send two letters." in text and "Look the country up first." in text for text in texts)
    assert library.get(skill)["use_count"] == 4


def test_the_official_client_loads_and_verifies_skills_through_the_extension(library, teammate):
    library.add("顧客", when_to_use='yes: "no" # \x85 \ufeff 1e3', license="MIT", source_url="https://example.com/a")
    library.add("顧客", procedure="Step one.")

    async def load(client):
        skills = SkillsClient(client)
        return [(await skills.read_file(entry)).text for entry in (await skills.list_skills()).skills]

    files = [parse(text) for text in teammate.mcp(library.server_id, load)]

    assert {(file.title, file.license, file.procedure) for file in files} == {
        ("顧客", "MIT", None),
        ("顧客", None, "Step one."),
    }


def test_a_caller_gets_only_applied_skills_of_this_server_and_their_connectors(library, admin):
    billing, elsewhere = library.add_connector("billing", "refund"), library.add_connector("crm", "find")
    server_id = library.add_server(library.connector_id, billing)
    library.add("Shop")
    library.add("Server", server_id=server_id)
    library.add("Other server", server_id=library.server_id)
    library.add("Other connector", connector_id=elsewhere)
    library.decide(library.add("Dismissed"), "dismiss")
    hidden = library.add("Billing", connector_id=billing)
    role = admin.post("/api/roles", {"name": "Shop only", "connector_ids": [library.connector_id]})
    clerk = admin.add_member(role_ids=[role["id"]])

    assert titles(admin, server_id) == ["Shop", "Server", "Billing"]
    assert titles(clerk, server_id) == ["Shop", "Server"]
    assert sorted(titles(clerk, server_id, query="letters")) == ["Server", "Shop"]
    assert clerk.call_tool(server_id, "skill_get", {"skill": hidden["id"]}).is_error
    assert "Billing" not in clerk.instructions(server_id)


def test_skills_list_searches_by_stem_and_pages(library, teammate, monkeypatch):
    library.add("Currencies", "Convert amounts before refunding.")
    library.add()
    assert titles(teammate, library.server_id, query="how do I refund in another currency?") == ["Currencies"]

    monkeypatch.setattr("afterwit.gateway.builtins.skills.MAX_LISTED", 1)
    assert teammate.call_tool(library.server_id, "skills_list").structured_content["next_offset"] == 1
    assert titles(teammate, library.server_id, offset=1) == ["Country codes"]
