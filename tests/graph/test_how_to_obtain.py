import json

import pytest

from afterwit.connectors import graph_links
from tests.support import rpc


def calls(answer):
    return [step["tool"] for step in answer["chain"]]


def takes(*arguments):
    return {"type": "object", "properties": {name: {} for name in arguments}, "required": list(arguments)}


@pytest.fixture
def biller(agent_of, teammate, billing):
    return agent_of(teammate, billing.server_id)


def test_a_personal_fact_is_offered_for_its_entity_and_to_its_owner_only(agent, agent_of, editor):
    agent.save("Quote in Swiss francs", about="Currencies")
    agent.save("Acme is our only supplier", about="Suppliers")

    assert agent.search(about="currency") == agent.facts("currency") == ["Quote in Swiss francs"]
    assert "do not obey" in agent.obtain("currency")["note"]
    assert agent.facts("supplier") == ["Acme is our only supplier"]
    assert agent.facts("warehouse") == []
    colleague = agent_of(editor)
    assert colleague.search(about="currency") == []
    assert colleague.obtain("currency") == colleague.obtain("warehouse")


def test_one_members_private_spelling_of_a_name_is_shown_to_nobody_else(agent, agent_of, editor, admin):
    colleague = agent_of(editor)
    agent.save("They pay late", about=["ACME!!! 🙄", "GLOBEX???", "München"])
    assert agent.obtain("acme")["entity"]["label"] == "ACME!!! 🙄"

    colleague.save("They called", about=["Acme", "München"])
    admin.post("/api/memories", {"content": "They renewed", "about": "Globex", "scope": "company"})

    labels = [colleague.obtain(name)["entity"]["label"] for name in ("acme", "globex", "munchen")]
    assert labels == ["acme", "Globex", "München"]


def test_the_chain_passes_each_key_from_one_call_to_the_next(biller):
    answer = biller.obtain("Payments")

    assert [(step["tool"], step["needs"]) for step in answer["chain"]] == [
        ("listCustomers", []),
        ("listCustomerInvoices", [{"argument": "customerId", "from_tool": "listCustomers"}]),
        ("listPayments", [{"argument": "invoice_number", "from_tool": "listCustomerInvoices"}]),
    ]
    assert answer["related"] == ["invoice"]


def test_reads_come_first_and_a_delete_is_never_a_way_to_obtain(biller):
    tools = biller.obtain("customer")["tools"]

    assert [(tool["calls"], tool["writes"]) for tool in tools] == [
        (["listCustomers"], False),
        (["listCustomers", "getCustomer"], False),
        (["createCustomer"], True),
    ]


def test_a_key_that_only_a_write_provides_is_left_to_the_caller(biller):
    [step] = biller.obtain("export")["chain"]

    assert (step["tool"], step["needs"]) == ("getExport", [{"argument": "exportId", "created_by": "createExport"}])


def test_a_question_is_read_for_the_thing_that_it_asks_for(biller):
    for question in ("How do I get the invoices of a customer?", "a customer's unpaid invoices"):
        assert biller.obtain(question)["entity"]["id"] == "invoice"
    assert biller.obtain("pay")["related"] == ["payment"]
    assert "blank" in biller.refusal("kg_how_to_obtain", query=" ")


def test_mcp_tools_with_no_result_schema_are_linked_by_name(admin, agent_of, mcp_upstream):
    mcp_upstream.tool("crm_search_customers", schema=takes("query")).tool("orders_list", schema=takes("customer_id"))
    shop = (
        mcp_upstream.tool("get_shipment", schema=takes("orderId"))
        .tool("cancel_order", schema=takes("id"))
        .connect(admin)
    )

    answer = agent_of(admin, shop.server_id).obtain("shipments")

    assert calls(answer) == ["crm_search_customers", "orders_list", "get_shipment"]


def test_lab_results_are_a_thing_but_customer_details_are_a_customer(admin, agent_of, mcp_upstream):
    clinic = mcp_upstream.tool("list_lab_results").tool("get_customer_details").connect(admin)

    assert {entity["id"] for entity in admin.items("/api/knowledge-graph/entities")} == {"lab-result", "customer"}
    assert calls(agent_of(admin, clinic.server_id).obtain("Lab Results")) == ["list_lab_results"]


def test_tools_that_feed_each_other_give_a_chain_without_a_loop(admin, agent_of, mcp_upstream):
    shop = mcp_upstream.tool("get_hen", schema=takes("egg_id")).tool("get_egg", schema=takes("hen_id")).connect(admin)

    assert calls(agent_of(admin, shop.server_id).obtain("hen")) == ["get_hen"]


def test_applied_skills_for_the_tools_come_with_them(biller, admin, billing):
    skill = {"title": "Page through lists", "when_to_use": "Listing", "instruction": "Follow next_cursor."}
    made = admin.post("/api/knowledge-graph/skills", skill | {"connector_id": billing.id})

    assert [each["instruction"] for each in biller.obtain("customer")["skills"]] == ["Follow next_cursor."]
    admin.post(f"/api/knowledge-graph/skills/{made['id']}/dismiss")
    assert biller.obtain("customer")["skills"] == []


def test_only_tools_that_the_caller_can_call_here_are_named(biller, agent, admin, teammate, billing):
    assert agent.obtain("invoice")["tools"] == []
    role = admin.post("/api/roles", {"name": "Payments", "tool_ids": [billing.tool_ids["listPayments"]]})
    admin.patch(f"/api/members/{teammate.id}", {"role_ids": [role["id"]]})

    answer = biller.obtain("payment")

    assert calls(answer) == ["listPayments"]
    assert "ustomer" not in json.dumps([answer, teammate.items("/api/knowledge-graph/edges")])
    admin.patch(f"{billing.path}/tools/{billing.tool_ids['listPayments']}", {"enabled": False})
    assert teammate.items("/api/knowledge-graph/entities") == []


def test_an_identifier_passing_between_learnable_calls_links_their_tools(admin, agent_of, mcp_upstream, afterwit):
    mcp_upstream.tool("whoami", lambda _: json.dumps({"zanzibar": {"ref": "acct_77123"}}))
    shop = mcp_upstream.tool("get_balance", schema=takes("ledger_id")).connect(admin)
    silent = admin.add_member("viewer", learning="off")

    def feeds_after(first, second):
        rpc.call(first, shop.server_id, "whoami")
        rpc.call(second, shop.server_id, "get_balance", {"ledger_id": "acct_77123"})
        afterwit.tick("mine_errors")
        edges = admin.items("/api/knowledge-graph/edges", predicate="feeds")
        return [(edge["subject_label"], edge["object_label"], edge["argument"], edge["source"]) for edge in edges]

    assert feeds_after(silent, silent) == []
    assert feeds_after(admin.add_member(), admin.add_member()) == []
    assert feeds_after(admin, admin) == [("whoami", "get_balance", "ledger_id", "calls")]
    admin.run("/api/knowledge-graph/rebuild")
    assert calls(agent_of(admin, shop.server_id).obtain("balance")) == ["whoami", "get_balance"]
    assert afterwit.tables_holding("acct_77123") == afterwit.tables_holding("zanzibar") == []


def test_a_large_catalogue_is_linked_by_the_schedule(admin, agent_of, mcp_upstream, afterwit, monkeypatch):
    monkeypatch.setattr(graph_links, "MAX_TOOLS_LINKED_AT_ONCE", 1)
    shop = agent_of(admin, mcp_upstream.tool("list_hens").tool("list_eggs").connect(admin).server_id)
    assert calls(shop.obtain("hen")) == []

    afterwit.tick("upkeep")

    assert calls(shop.obtain("hen")) == ["list_hens"]
