"""Needs a model endpoint in REAL_MODEL_URL, and the model's name in REAL_MODEL. Use -s to read its work."""

import json
import os

import pytest

from tests.support import rpc

pytestmark = [pytest.mark.slow, pytest.mark.skipif("REAL_MODEL_URL" not in os.environ, reason="no REAL_MODEL_URL")]

RULES = {
    "Country codes": "Send the country as two capital letters.",
    "ISO countries": "Countries are ISO 3166 alpha-2 codes, such as FR.",
    "Amounts": "Send amounts in cents.",
    "Refunds": "Look an order up before refunding it.",
}
INTENTS = ["Get last quarter's revenue", "Get it again net of tax, as the user wanted net figures"]


def test_whatever_a_real_model_answers_nothing_live_changes(afterwit, library, admin, mcp_upstream, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", os.environ["REAL_MODEL_URL"])
    afterwit.configure(model=os.environ["REAL_MODEL"])
    reports = mcp_upstream.tool("revenue").connect(admin)
    for member in (admin.add_member(), admin.add_member()):
        for intent in INTENTS:
            rpc.call(member, reports.server_id, "revenue", {"_intent": intent})
    for title, instruction in RULES.items():
        library.add(title, instruction, connector_id=reports.id)

    def live():
        return library.listed("applied"), admin.instructions(reports.server_id), admin.tools(reports.server_id)

    before = live()
    runs = [json.loads(admin.cli("skills", command, "--json").stdout) for command in ("generate", "consolidate")]
    print(json.dumps([runs, library.listed("pending")], indent=2))  # noqa: T201

    assert all(run["status"] == "succeeded" and run["output_tokens"] > 0 for run in runs)
    assert live() == before
