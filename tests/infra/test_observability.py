import json
import logging
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from afterwit.errors import Unavailable
from afterwit_functions.observability import HandlerFailed, Metric, count, logger, observed

MARKER = "quince-7731"
CONTEXT = SimpleNamespace(aws_request_id="lambda-1")


def test_a_failure_is_logged_with_its_place_and_causes_but_no_message(logs):
    @observed
    def handler(event, context):
        try:
            int(MARKER)
        except ValueError as error:
            error.add_note(MARKER)
            raise ExceptionGroup(MARKER, [error]) from None

    with pytest.raises(HandlerFailed, match=r"^ExceptionGroup$"):
        handler({"requestContext": {"requestId": "api-1"}}, CONTEXT)

    [line] = [line for line in logs() if line.get("request_id") == "lambda-1"]
    assert (line["api_request_id"], line["service"]) == ("api-1", "afterwit")
    assert [error["type"] for error in line["errors"]] == ["ExceptionGroup", "ValueError"]
    assert "test_observability.handler:" in line["errors"][1]["frames"][0]
    assert MARKER not in json.dumps(logs())


def test_an_outage_keeps_its_type_so_that_it_can_be_retried(logs):
    @observed
    def handler(event, context):
        raise Unavailable("The database is resuming.")

    with pytest.raises(Unavailable):
        handler({}, CONTEXT)


def test_a_librarys_message_is_withheld(logs):
    logging.getLogger("mcp.server").warning("Could not validate %s", MARKER)

    assert "mcp.server logged a message, which is withheld" in [line["message"] for line in logs()]
    assert MARKER not in json.dumps(logs())


def test_lambdas_own_log_handler_and_pythons_warnings_show_no_message():
    program = f"""
import logging, warnings
logging.basicConfig()  # As Lambda's runtime does, before it imports a handler.
from afterwit_functions.observability import logger
warnings.warn("{MARKER}")
logger.error("Failed", exc_info=ValueError("{MARKER}"))
"""
    log = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stderr

    assert [json.loads(line)["level"] for line in log.splitlines()] == ["WARNING", "ERROR"]
    assert MARKER not in log


def test_concurrent_requests_keep_their_own_ids(logs):
    together = threading.Barrier(4)

    @observed
    def handler(event, context):
        together.wait()
        logger.warning("Working", expected=context.aws_request_id)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: handler({}, SimpleNamespace(aws_request_id=name)), "abcd"))

    pairs = sorted((line["request_id"], line["expected"]) for line in logs() if "expected" in line)
    assert pairs == [(name, name) for name in "abcd"]


def test_metrics_are_published_only_where_a_namespace_is_set(monkeypatch, capsys):
    @observed
    def handler(event, context):
        count(Metric.RUNS, 2)
        return {"batchItemFailures": [{"itemIdentifier": "1"}]}

    handler({}, CONTEXT)
    assert capsys.readouterr().out == ""

    monkeypatch.setenv("POWERTOOLS_METRICS_NAMESPACE", "Afterwit")
    handler({}, CONTEXT)
    record = json.loads(capsys.readouterr().out)
    assert (record["Runs"], record["FailedMessages"]) == ([2], [1])
    assert record["_aws"]["CloudWatchMetrics"][0]["Namespace"] == "Afterwit"
