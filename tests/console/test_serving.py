import posixpath
import re

import pytest

from tests.support.people import Person


@pytest.fixture
def anyone(afterwit):
    return Person(afterwit.url, None)


@pytest.fixture
def release(anyone):
    return re.search(r'src="(/console/\w+)/app/main.js"', anyone.request("GET", "/console").text)[1]


def test_the_page_needs_no_key_and_allows_no_inline_or_foreign_code(anyone):
    response = anyone.request("GET", "/console")

    assert response.headers["content-type"] == "text/html; charset=utf-8"
    assert response.headers["cache-control"] == "no-store"
    policy = {rule.split()[0]: rule.split()[1:] for rule in response.headers["content-security-policy"].split(";")}
    assert policy["default-src"] == policy["frame-ancestors"] == policy["trusted-types"] == ["'none'"]
    assert {source for sources in policy.values() for source in sources} == {"'none'", "'self'", "'script'"}


def test_every_file_that_the_console_names_is_served_and_none_writes_html(anyone, release):
    sections = anyone.request("GET", f"{release}/app/sections.js").text
    waiting = {f"{release}/pages/{name}.js" for name in re.findall(r'(?:path|detail): "(\w+)"', sections)}
    waiting |= set(re.findall(r'(?:href|src)="([^"]+)"', anyone.request("GET", "/console").text))
    served = set()
    while waiting:
        served.add(path := waiting.pop())
        response = anyone.request("GET", path)
        assert response.status_code == 200, path
        assert "immutable" in response.headers["cache-control"]
        assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser", response.text), path
        imports = re.findall(r'from "([^"]+)";', response.text)
        waiting |= {posixpath.normpath(f"{path}/../{each}") for each in imports} - served

    assert f"{release}/lib/dom.js" in served


@pytest.mark.parametrize("path", ["{}/app/missing.js", "{}/%2E%2E/app.py", "/console/older/app/main.js"])
def test_other_files_and_other_releases_are_not_found(anyone, release, path):
    assert anyone.request("GET", path.format(release)).status_code == 404


def test_the_api_reference_leaves_the_console_out(anyone):
    assert [path for path in anyone.get("/api/openapi.json")["paths"] if "console" in path] == []
