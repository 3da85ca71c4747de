import fcntl
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from afterwit_functions.observability import logger
from tests.infra.templates import Template

ROOT = Path(__file__).parents[2]
OFFLINE = {
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_REGION": "us-east-1",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "CDK_DISABLE_CLI_TELEMETRY": "true",
}


@pytest.fixture(scope="session")
def offline():
    """An environment in which nothing can reach a real AWS account."""
    return {name: value for name, value in os.environ.items() if not name.startswith("AWS_")} | OFFLINE


@pytest.fixture(scope="session")
def assembly(tmp_path_factory, offline):
    """Synthesized once for all of xdist's workers. A finding of cdk-nag fails it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "assembly"
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "passed").exists():
            command = [sys.executable, "-m", "tests.infra.stacks", folder]
            subprocess.run(command, cwd=ROOT, env=offline, check=True)
            (folder / "passed").touch()
    return folder


@pytest.fixture(scope="session")
def stacks(assembly):
    return {path.name.partition(".")[0]: Template(path) for path in assembly.glob("*.template.json")}


@pytest.fixture(scope="module")
def _deployment(stacks, model_server):
    from tests.infra.deployment import deployed  # moto takes a second to import.

    with deployed(stacks["services"], model_server.url) as aws:
        aws.invoke("migrate", {})
        yield aws


@pytest.fixture
def aws(_deployment, model_server):
    """The default profile with a model and an issuer, migrated. Any call that IAM would deny fails the test."""
    model_server.reset()
    _deployment.calls.clear()
    yield _deployment
    _deployment.database.sql("delete from workspaces")
    _deployment.deliver()
    denied, _deployment.denied = _deployment.denied, []
    assert denied == []


@pytest.fixture
def logs():
    stream = io.StringIO()
    previous = logger.registered_handler.setStream(stream)
    yield lambda: [json.loads(line) for line in stream.getvalue().splitlines()]
    logger.registered_handler.setStream(previous)
