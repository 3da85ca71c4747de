"""The benchmarks count what they say, on data small enough to check by eye."""

from tests.benchmarks import search_quality

CONVERSATION = {
    "project": "zoo",
    "sessions": [
        {"id": name, "project": "zoo", "messages": [{"id": name, "role": "user", "content": name}]}
        for name in ("walrus", "narwhal")
    ],
    "questions": [
        {"question": "Where is the walrus?", "evidence": ["walrus", "narwhal"]},
        {"question": "Who saw a narwhal?", "evidence": ["narwhal"]},
    ],
}


def test_evidence_recall_is_the_mean_share_that_was_found(admin):
    assert search_quality.evidence_recall(admin, [CONVERSATION], vectors=False) == 0.75


def test_the_tool_benchmark_counts_hits_and_misses(admin):
    requests = [{"request": "will it rain", "tool": "weather"}, {"request": "buy shares", "tool": "weather"}]
    catalogue = {"tools": {"weather": "Forecasts rain.", "stocks": "Trades shares."}, "requests": requests}

    assert search_quality.tool_hit_rate(admin, catalogue, vectors=False) == 0.5
