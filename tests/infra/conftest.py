import fcntl
import io
import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from afterwit_functions.observability import logger
from tests.infra.templates import Template

ROOT = Path(__file__).parents[2]
QUICK_STACK = "services"  # The default profile, with a model and an issuer.
SLOW_STACKS = ["default", "production", "options"]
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
def synthesized(tmp_path_factory, offline):
    """Gives a stack by name, synthesized once for all of xdist's workers. A finding of cdk-nag fails it."""
    base = tmp_path_factory.getbasetemp()

    @cache
    def template(name):
        together = [name] if name == QUICK_STACK else SLOW_STACKS
        folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / f"assembly-{together[0]}"
        with folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / "passed").exists():
                command = [sys.executable, "-m", "tests.infra.stacks", folder, *together]
                # CDK's built-in template checks take longer than all the rest. cdk-nag runs either way.
                quicker = {"CDK_VALIDATION": "false"} if name == QUICK_STACK else {}
                subprocess.run(command, cwd=ROOT, env=offline | quicker, check=True)
                (folder / "passed").touch()
        return Template(folder / f"{name}.template.json")

    return template


@pytest.fixture(params=[QUICK_STACK, *(pytest.param(name, marks=pytest.mark.slow) for name in SLOW_STACKS)])
def stack(request, synthesized):
    return synthesized(request.param)


@pytest.fixture(scope="module")
def _deployment(synthesized, model_server):
    from tests.infra.deployment import deployed  # moto takes a second to import.

    with deployed(synthesized(QUICK_STACK), model_server.url) as aws:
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
