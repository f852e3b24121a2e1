"""The official MCP conformance suite's scenarios that need no OAuth and no made-up tools."""

import json
import sys
from pathlib import Path

import pytest

from driver import BINARY, ROOT
from fakes.agent import NODE
from mcp_sessions import LEGACY, MODERN

SUITE = ROOT / "tests/node_modules/@modelcontextprotocol/conformance/dist/index.js"
CLIENT = Path(__file__).with_name("mcp_conformance_client.py")
# These checks need the suite's diagnostic tools, or prompts, which the server does not declare.
EXCUSED = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
    "sep-2549-prompts-list-caching-hints",
}


def scenarios(legacy, modern, both):
    versions = {LEGACY: f"{legacy} {both}", MODERN: f"{modern} {both}"}
    rows = [(name, version) for version, names in versions.items() for name in names.split()]
    return pytest.mark.parametrize(("scenario", "version"), rows)


def problems(homeroom, scenario, version, *arguments):
    flags = ["--scenario", scenario, "--spec-version", version, "--output-dir", "results"]
    with homeroom.start(SUITE, *arguments, *flags, program=NODE) as process:
        output = "".join(process.communicate())
    reports = list(homeroom.folder.glob("results/*/checks.json"))
    checks = [check for report in reports for check in json.loads(report.read_text())]
    assert any(check["status"] == "SUCCESS" for check in checks), output
    bad = [check for check in checks if check["status"] in ("FAILURE", "WARNING")]
    assert bad or process.returncode == 0, output
    return {check["id"]: check.get("errorMessage") for check in bad if check["id"] not in EXCUSED}


@scenarios(
    legacy="server-initialize ping",
    modern="server-stateless caching http-header-validation sep-2164-resource-not-found",
    both="tools-list resources-list dns-rebinding-protection",
)
def test_the_server_conforms(homeroom, serve, scenario, version):
    assert not problems(homeroom, scenario, version, "server", "--url", serve().http_url + "/mcp")


@scenarios(
    legacy="initialize",
    modern="request-metadata http-standard-headers http-custom-headers http-invalid-tool-headers"
    " json-schema-ref-no-deref json-schema-2020-12-preservation",
    both="tools_call",
)
def test_the_client_conforms(homeroom, scenario, version):
    command = f"{sys.executable} {CLIENT} {BINARY}"
    assert not problems(homeroom, scenario, version, "client", "--command", command)
