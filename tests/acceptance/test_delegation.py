"""Delegated execution and evaluation: policy, targets, tools, provenance, scorecards, resume."""

import json
import re

import pytest

from driver import NOWHERE
from fakes.agent import FakeAgent, sdk_server, tool, tool_result
from fakes.smithery import FakeSmithery
from mcp_sessions import LEGACY, MODERN, SLUG, Stdio, lacks
from samples import CODING, WRITING, only, zip_of
from serving import reached

LAB = {"course_id": 1, "assignment_id": 5}
KEYS = {"service", "assignment", "route", "artifacts", "details"}
STEPS = {"execution": "execute_generated_project", "evaluation": "validate_generated_project"}
OUTCOMES = {"execution": "execution", "evaluation": "validation"}
ERROR = tool_result("Two tests failed.", isError=True)
URL = NOWHERE + "/mcp"

REQUIRE = "DELEGATION_REQUIRE_ALLOWLIST"
EXPLICIT = "DELEGATION_ALLOW_EXPLICIT_REQUESTS"
AGENTS = "DELEGATION_ALLOWED_AGENT_IDS"
CONNECTIONS = "DELEGATION_ALLOWED_CONNECTION_IDS"
URLS = "DELEGATION_ALLOWED_CONNECTION_URLS"
TRUST = "DELEGATION_MIN_TRUST_LEVEL"
ENFORCE = "DELEGATION_ENFORCE_SCORECARD_THRESHOLDS"
RATE = "DELEGATION_MIN_SCORECARD_SUCCESS_RATE"
COUNT = "DELEGATION_MIN_SCORECARD_TOTAL_COUNT"
RULES = {
    "policy_disabled": [f"{REQUIRE}=false"],
    "explicit_request": [f"{EXPLICIT}=true"],
    "agent_allowlist": [AGENTS],
    "connection_allowlist": [CONNECTIONS],
    "url_allowlist": [URLS],
    "blocked": [],
}

families = pytest.mark.parametrize("family", STEPS)


def asking(family="execution", **fields):
    named = {f"{family}_{name}": value for name, value in fields.items()}
    return LAB | {f"enable_delegated_{family}": True} | named


class Service:
    """A server that starts when it is first used, with the settings of that moment."""

    def __init__(self, homeroom, serve):
        self.homeroom, self.serve, self.server = homeroom, serve, None

    def set(self, settings):
        if self.server:
            self.server.stop()
        self.homeroom.env |= settings
        self.server = None

    @property
    def http(self):
        if not self.server:
            self.server = self.serve()
            self._http = self.server.http(self.server.token)
        return self._http

    def delegate(self, family="execution", **fields):
        self.result = self.http.post("/create", asking(family, **fields))
        return self.result["details"][f"delegated_{family}"]

    def task(self, request):
        state = self.http.task(**request)
        assert state["status"] == "completed", state
        return "/tasks/" + state["task_id"]

    def steps(self, task, **filters):
        return self.http.get(f"{task}/steps", params=filters)["steps"]

    def resume(self, task, **body):
        assert self.http.post(f"{task}/resume", body, 202)["status"] == "queued"
        assert self.http.finished(task)["status"] == "completed"
        return self.steps(task)

    def inspect(self, task, family="execution", status=200):
        body = {"capability_family": family}
        return self.http.post(f"{task}/inspect-delegation-tool", body, status)

    def scorecards(self, **filters):
        return self.http.get("/agents/scorecards", params=filters)["scorecards"]

    def ranked(self, **query):
        query |= {"capability_family": "execution"}
        return self.http.post("/discover-agents", query)["candidates"]


@pytest.fixture(scope="module")
def sdk():
    with sdk_server() as origin:
        yield origin


@pytest.fixture
def agent(homeroom, sdk):
    """Its address is on the allowlist."""
    with FakeAgent(sdk) as fake:
        homeroom.env[URLS] = fake.url
        yield fake
    fake.assert_clean()


@pytest.fixture
def smithery(homeroom):
    with FakeSmithery() as fake:
        # The proxy keeps an address that is made from a server's name on this machine.
        homeroom.env |= fake.settings | {"https_proxy": NOWHERE}
        yield fake
    fake.assert_clean()


@pytest.fixture
def runner(smithery):
    return smithery.add_connection("runner")


@pytest.fixture
def service(homeroom, canvas, github, smithery, serve):
    canvas.add_assignment(1, 5, "Lab 1", description=CODING + "<p>Mind the zeppelin.</p>")
    return Service(homeroom, serve)


def statuses(steps):
    return [step["status"] for step in steps]


def counts(card):
    return [card[f"{kind}_count"] for kind in ("success", "failure", "blocked", "total")]


@pytest.mark.parametrize(
    ("settings", "fields", "basis"),
    [
        ({REQUIRE: "false"}, {}, "policy_disabled"),
        ({REQUIRE: "0"}, {"connection_url": URL}, "policy_disabled"),
        ({}, {"connection_id": "runner"}, "explicit_request"),
        ({AGENTS: "dagger-execution"}, {"agent_id": "Dagger"}, "explicit_request"),
        ({URLS: URL}, {"connection_url": URL}, "explicit_request"),
        ({AGENTS: "other, DAGGER-execution "}, {}, "agent_allowlist"),
        ({EXPLICIT: "off", AGENTS: "dagger-execution"}, {"agent_id": "Dagger"}, "agent_allowlist"),
        (
            {EXPLICIT: "no", CONNECTIONS: "Runner"},
            {"connection_id": "runner"},
            "connection_allowlist",
        ),
        ({EXPLICIT: "false", URLS: URL.upper()}, {"connection_url": URL}, "url_allowlist"),
        ({}, {}, "blocked"),
        ({REQUIRE: "1"}, {}, "blocked"),
        ({EXPLICIT: "false"}, {"connection_id": "runner"}, "blocked"),
        ({AGENTS: "*,dagger,dagger-*"}, {}, "blocked"),
        ({CONNECTIONS: "dagger-execution"}, {}, "blocked"),
        ({}, {"connection_url": URL}, "blocked"),
        ({URLS: NOWHERE}, {"connection_url": URL}, "blocked"),
        ({AGENTS: "dagger-execution"}, {"agent_id": "Dagger", "connection_url": URL}, "blocked"),
        ({CONNECTIONS: "runner"}, {"connection_id": "runner", "connection_url": URL}, "blocked"),
    ],
)
def test_the_first_policy_row_that_matches_decides(service, smithery, settings, fields, basis):
    service.set(settings)
    step = service.delegate(**fields)
    policy, blocked = step["policy"], basis == "blocked"
    assert (policy["basis"], policy["matched_rules"]) == (basis, RULES[basis])
    assert (policy["allowed"], policy["explicit_request"]) == (not blocked, bool(fields))
    assert (step["status"] == "blocked") == blocked and not (blocked and smithery.requests)
    assert service.result["details"]["delegation_policy"]["execution"] == policy


@pytest.mark.parametrize(
    ("settings", "fields", "basis"),
    [
        ({TRUST: "ecosystem_listed"}, {}, "policy_disabled"),
        ({TRUST: "test"}, {}, "trust_threshold"),
        ({TRUST: "explicit_request"}, {"connection_id": "runner"}, "policy_disabled"),
        ({TRUST: "ecosystem_listed"}, {"connection_id": "runner"}, "trust_threshold"),
        ({TRUST: "unverified"}, {"agent_id": "nobody"}, "trust_threshold"),
        (
            {TRUST: "ecosystem_listed"},
            {"agent_id": "Dagger", "connection_id": "x"},
            "trust_threshold",
        ),
        (
            {TRUST: "test"},
            {"agent_id": "homeroom-execution", "connection_url": URL},
            "trust_threshold",
        ),
        ({ENFORCE: "yes", COUNT: "1"}, {}, "scorecard_threshold"),
        ({ENFORCE: "on", RATE: "0.1"}, {}, "scorecard_threshold"),
        ({ENFORCE: "true"}, {}, "policy_disabled"),
        ({COUNT: "1", RATE: "0.1"}, {}, "policy_disabled"),
        ({ENFORCE: "true", COUNT: "1", TRUST: "verified"}, {}, "trust_threshold"),
    ],
)
def test_a_veto_overrules_any_row_and_keeps_its_rules(service, settings, fields, basis):
    service.set(settings | {REQUIRE: "false"})
    policy = service.delegate(**fields)["policy"]
    assert (policy["basis"], policy["matched_rules"]) == (basis, RULES["policy_disabled"])
    assert policy["allowed"] == (basis == "policy_disabled")


@pytest.mark.parametrize(
    ("name", "value"),
    [(REQUIRE, "maybe"), (TRUST, "verifed"), (RATE, "half"), ("REMOTE_EXECUTION_ENABLED", "2")],
)
@pytest.mark.parametrize("command", [["mcp"], ["serve", "--port", 0, "--socket-port", 0]])
def test_a_mistyped_setting_stops_the_start(homeroom, command, name, value):
    homeroom.env[name] = value
    with homeroom.start(*command) as process:
        process.stdin.close()
        first = process.stderr.readline()
        if name not in first:
            process.kill()
    assert name in first and process.returncode == 1


def test_an_unlisted_address_is_never_contacted_for_an_mcp_caller(homeroom, service, agent):
    del homeroom.env[URLS]
    with Stdio(homeroom) as session:
        made = session.open().call("create_destination", **asking(connection_url=agent.url))
    assert made["details"]["delegated_execution"]["status"] == "blocked" and not agent.requests


@pytest.mark.parametrize(
    ("fields", "agent_id", "source", "connection"),
    [
        ({}, "dagger-execution", "seeded_agntcy_ecosystem", "dagger-execution"),
        (
            {"agent_id": "SMYTHOS-execution"},
            "smythos-execution",
            "seeded_agntcy_ecosystem",
            "smythos-execution",
        ),
        ({"connection_id": "runner"}, "runner", "explicit_request", "runner"),
        ({"agent_id": "mine", "connection_id": "runner"}, "mine", "explicit_request", "runner"),
        ({"agent_id": "nobody"}, "unresolved-execution-agent", "fallback", None),
        ({"agent_id": "arize-evaluation"}, "unresolved-execution-agent", "fallback", None),
    ],
)
def test_the_target_is_a_candidate_or_the_callers_connection_or_unresolved(
    service, smithery, fields, agent_id, source, connection
):
    names = ["dagger-execution", "smythos-execution", "runner", "nobody", "arize-evaluation"]
    connections = [smithery.add_connection(name) for name in names]
    service.set({REQUIRE: "false"})
    step = service.delegate(**fields)
    assert (step["agent"]["agent_id"], step["agent"]["source"]) == (agent_id, source)
    assert [each.id for each in connections if each.calls] == ([connection] if connection else [])
    assert step["status"] == ("completed" if connection else "failed")


def test_an_agent_far_down_its_family_is_found_by_id_or_name(service):
    for name in ("arize-evaluation", "arize"):
        step = service.delegate("evaluation", agent_id=name)
        assert step["agent"]["agent_id"] == "arize-evaluation"


@families
def test_a_setting_turns_a_step_on_for_every_request(service, family):
    assert not {"delegated_execution", "delegated_evaluation"} & {
        *service.http.post("/create", LAB)["details"]
    }
    service.set({f"REMOTE_{family.upper()}_ENABLED": "1"})
    assert [step["step_id"] for step in service.steps(service.task(LAB))][1:] == [STEPS[family]]


@pytest.mark.parametrize("replies", ["json", "sse"])
@pytest.mark.parametrize(("era", "version"), [("legacy", LEGACY), ("modern", MODERN)])
def test_an_agent_on_the_official_sdk_is_called_in_its_own_era(
    homeroom, service, agent, era, version, replies
):
    url = agent.address(era, replies)
    agent.tools = [tool(name) for name in ("a", "b", "c", "d", "execute")]
    listed = homeroom.json("call-agent", url)
    assert listed["protocol_version"] == version and listed["tools"] == agent.tools
    service.set({URLS: url})
    step = service.delegate(connection_url=url)
    assert step["status"] == "completed" and "All 3 checks" in json.dumps(step["execution"])
    assert only(agent.calls).headers["mcp-protocol-version"] == version


def test_call_agent_calls_a_tool_by_hand(homeroom, agent):
    reply = homeroom.json("call-agent", agent.url, "--tool", "execute", "--arguments", '{"n": 1}')
    assert reply["result"]["content"] == agent.result["content"]
    assert only(agent.calls).arguments == {"n": 1}
    assert "127.0.0.1" in homeroom.fails("call-agent", URL)


@families
def test_a_completed_step_says_who_ran_what_and_under_which_policy(service, agent, family):
    step = service.delegate(family, connection_url=agent.url)
    name, agent_id = only(agent.called), f"custom-{family}-agent"
    assert name == {"execution": "execute", "evaluation": "evaluate"}[family]
    assert (step["status"], step["subtask_id"], step["artifacts"]) == (
        "completed",
        STEPS[family],
        [],
    )
    who = {"agent_id": agent_id, "source": "explicit_request", "connection_url": agent.url}
    assert step["agent"].items() >= (who | {"protocols": ["mcp"]}).items()
    assert step["request_summary"] == {
        "requested_tool_name": name,
        "tool_name": name,
        "artifact_count": 1,
        "assignment_name": "Lab 1",
    }
    selection = step["tool_selection"]
    assert (selection["tool_name"], selection["connection_url"]) == (name, agent.url)
    assert "connection_id" in selection and step["tool_schema"] == selection["schema"]
    assert step[OUTCOMES[family]]["status"] == "completed" and step[OUTCOMES[family]]["response"]
    assert step["errors"] is None and not lacks(step["timing"], "started_at completed_at")
    policy = {
        "capability_family": family,
        "candidate_agent_id": agent_id,
        "trust_level": "explicit_request",
        "minimum_trust_level": "unknown",
        "scorecard": None,
        "connection_id": None,
        "connection_url": agent.url,
    }
    assert step["policy"].items() >= policy.items()
    assert not lacks(step["policy"], "candidate_name checked_at")
    floors = {"minimum_success_rate": 0, "minimum_total_count": 0}
    assert step["policy"]["scorecard_thresholds"] == floors | {"enforced": False, "allowed": True}


def test_an_agent_is_sent_no_brief_file_or_token(service, canvas, smithery, agent):
    canvas.add_module(1, items=[canvas.add_page(1, "Mean", "<p>The mean of xs, by walrus.</p>")])
    service.delegate(connection_url=agent.url)
    sent, result = only(agent.calls).arguments, service.result
    assert sent.keys() == KEYS and all(sent[key] == result[key] for key in KEYS - {"details"})
    files = result["details"]["files_created"]
    details = {"files_created": files, "files_uploaded": True, "course_context_count": 1}
    assert sent["details"] == details
    everything = b"".join(request.body for request in agent.requests).decode()
    secrets = ["canvas-token", "github-token", smithery.key, service.server.token, "authorization"]
    for private in ["zeppelin", "walrus", "NotImplementedError", *secrets]:
        assert private not in everything


def test_a_notion_page_is_delegated_too(service, canvas, notion, runner):
    canvas.add_assignment(1, 5, "Essay", description=WRITING)
    assert service.delegate("evaluation", connection_id="runner")["status"] == "completed"
    sent = only(runner.calls).arguments
    assert only(sent["artifacts"])["kind"] == "notion_page"
    assert sent["details"]["files_created"] == []


@pytest.mark.parametrize(
    ("description", "compatible"),
    [
        ({"inputSchema": {"type": "array"}}, False),
        (tool("", properties={"route": {}, "key": {}}, required=["key"]), False),
        (tool(""), True),
        (tool("", properties={}), True),
        (tool("", properties={"artifacts": {}, "key": {}}), True),
        (tool("", properties={"route": {}}, required=["route"]), True),
        (tool("", properties={"key": {}}, required=[]), True),
        (tool("", properties={"key": {}}), False),
        ({"input_schema": {"required": ["key"]}}, False),
        (tool("") | {"input_schema": {"required": ["key"]}}, True),
        ({"properties": {"key": {}}}, False),
        ({}, True),
    ],
)
def test_a_tool_is_passed_over_if_its_schema_does_not_fit(service, runner, description, compatible):
    runner.tools = [tool("run_tests"), description | {"name": "execute"}]
    step = service.delegate(connection_id="runner")
    assert runner.called == ["execute" if compatible else "run_tests"]
    assert step["request_summary"]["tool_name"] == only(runner.called)


@pytest.mark.parametrize(
    ("family", "tools", "asked", "ran"),
    [
        ("execution", "get_weather run_benchmark run_tests", "execute", "run_tests"),
        ("execution", "get_weather runBenchmark", "execute", "runBenchmark"),
        ("execution", "execute_project execute", "execute", "execute"),
        ("execution", "get_weather delete_repository", "execute", None),
        ("execution", "", "execute", None),
        ("evaluation", "score_assignment validate_project", "evaluate", "validate_project"),
        ("evaluation", "get_weather score-assignment", "evaluate", "score-assignment"),
        ("execution", "execute ci.check", "ci.check", "ci.check"),
        ("execution", "execute --help", "--help", "--help"),
        ("execution", "execute run_tests", "run_test", None),
    ],
)
def test_a_named_tool_is_exact_and_the_default_is_searched_for(
    service, runner, family, tools, asked, ran
):
    runner.tools = [tool(name) for name in tools.split()]
    step = service.delegate(family, connection_id="runner", tool_name=asked)
    assert runner.called == ([ran] if ran else [])
    assert step["status"] == ("completed" if ran else "failed")
    summary = step["request_summary"]
    assert (summary["requested_tool_name"], summary["tool_name"]) == (asked, ran or asked)


def test_a_named_tool_that_needs_more_than_we_send_is_not_called(service, runner):
    runner.tools.append(tool("ci", required=["key"]))
    assert service.delegate(connection_id="runner", tool_name="ci")["status"] == "failed"
    assert not runner.calls


@pytest.mark.parametrize(("extras", "sent"), [(False, {"route"}), (True, KEYS)])
def test_undeclared_keys_are_dropped_if_the_schema_forbids_them(service, runner, extras, sent):
    runner.tools = [tool("execute", properties={"route": {}}, additionalProperties=extras)]
    service.delegate(connection_id="runner")
    assert only(runner.calls).arguments.keys() == sent


@pytest.mark.parametrize("fault", ["error result", "protocol error", "silence", "no server"])
def test_a_failing_agent_fails_its_step_alone_and_is_not_called_twice(
    service, agent, runner, fault
):
    url = URL if fault == "no server" else agent.url
    if fault == "error result":
        agent.result = ERROR
    if fault == "protocol error":
        agent.fail("POST", "/tools/call", after_effect=True)
    if fault == "silence":
        agent.hold("POST", "/tools/call", after_effect=True)
    service.set({URLS: url, "HOMEROOM_DELEGATION_SECONDS": "2"})
    task = service.task(asking(connection_url=url) | asking("evaluation", connection_id="runner"))
    steps = service.steps(task)
    assert statuses(steps) == ["completed", "failed", "completed"]
    assert steps[1]["error"] and steps[1]["failed_at"] and not steps[1]["completed_at"]
    failed = service.http.get(task)["result"]["details"]["delegated_execution"]
    assert failed["errors"]["message"] and failed["tool_selection"] is None
    assert len(agent.calls) == (fault != "no server")


def test_a_redirect_does_not_lead_off_the_allowlist(service, smithery, agent):
    smithery.fail("POST", "^/moved", 307, headers={"Location": agent.url}, times=None)
    service.set({URLS: smithery.url + "/moved"})
    assert service.delegate(connection_url=smithery.url + "/moved")["status"] == "failed"
    assert smithery.requests and not agent.requests


@pytest.mark.parametrize(
    ("connection", "told"),
    [
        ({"state": "disconnected"}, "disconnected"),
        ({"state": "auth_required"}, "https://smithery.example/setup/runner"),
        ({"state": "input_required"}, "https://smithery.example/setup/runner"),
        ({"state": "error"}, "The server did not start."),
        ({"mock": True}, "mock"),
        ({"namespace": "spare"}, "404"),
    ],
)
def test_a_connection_that_is_not_ready_or_real_is_not_called(service, smithery, connection, told):
    runner = smithery.add_connection("runner", **connection)
    step = service.delegate(connection_id="runner")
    assert step["status"] == "failed" and told in step["errors"]["message"] and not runner.calls


def test_a_setting_chooses_the_namespace(service, smithery):
    smithery.add_connection("runner", namespace="spare")
    service.set({"SMITHERY_NAMESPACE": "spare"})
    assert service.delegate(connection_id="runner")["status"] == "completed"


@pytest.mark.parametrize("key", ["", "wrong-key-0123456789"])
def test_a_missing_or_refused_smithery_key_is_named_and_not_shown(service, runner, key):
    service.set({"SMITHERY_API_KEY": key})
    message = service.delegate(connection_id="runner")["errors"]["message"]
    assert "SMITHERY_API_KEY" in message and "wrong-key" not in message


@pytest.mark.parametrize("status", [None, 500, 503])
def test_a_call_through_smithery_is_not_repeated(service, smithery, runner, status):
    smithery.fail("POST", "/.tools/", status, after_effect=True)
    assert service.delegate(connection_id="runner")["status"] == "failed"
    assert runner.called == ["execute"]


@pytest.mark.parametrize(
    "reply", [ERROR, {"error": "No runner is free."}, {"resultType": "input_required"}, []]
)
def test_a_reply_through_smithery_that_is_no_success_fails_the_step(service, runner, reply):
    runner.result = reply
    assert service.delegate(connection_id="runner")["status"] == "failed" and runner.calls


@pytest.mark.parametrize("id", ["../spare/runner", "runner?x=", "runner/.tools"])
def test_a_connection_id_is_one_segment_of_the_path(service, smithery, runner, id):
    spare = smithery.add_connection("runner", namespace="spare")
    assert service.delegate(connection_id=id)["status"] == "failed"
    assert not runner.calls and not spare.calls


def test_a_live_candidate_is_connected_and_then_called(service, smithery):
    smithery.add_server("Acme/runner")
    assert service.delegate(agent_id="acme-runner")["agent"]["source"] == "fallback"
    step = service.delegate(agent_id="acme-runner", include_live_results=True)
    assert (step["status"], step["agent"]["source"]) == ("completed", "smithery_search")
    connection = smithery.connections_by_name["school", "acme-runner"]
    assert (connection.server, connection.called) == ("Acme/runner", ["execute"])


def test_inspection_resolves_a_tool_but_calls_and_records_nothing(service, agent):
    agent.tools = [tool("run_tests", properties={"artifacts": {"type": "array"}})]
    task = service.task(LAB | {"execution_connection_url": agent.url})
    ready, blocked = service.inspect(task), service.inspect(task, "evaluation")
    assert (ready["status"], ready["requested_tool_name"]) == ("ready", "execute")
    assert ready["candidate"]["agent_id"] == "custom-execution-agent" and ready["policy"]["allowed"]
    selection = ready["tool_selection"]
    assert (selection["tool_name"], selection["schema"]) == (
        "run_tests",
        agent.tools[0]["inputSchema"],
    )
    assert (blocked["status"], blocked["tool_selection"]) == ("blocked", None)
    assert not agent.calls and not service.scorecards() and len(service.steps(task)) == 1
    agent.tools = []
    assert "tool" in service.inspect(task, status=500)["detail"]


def test_inspection_needs_a_result_and_then_a_family_that_is_delegated(service, github):
    hold = github.hold()
    task = "/tasks/" + service.http.post("/tasks", LAB, 202)["task_id"]
    assert service.inspect(task, "retrieval", 409)["detail"]
    hold.release()
    service.http.finished(task)
    assert "execution" in service.inspect(task, "retrieval", 400)["detail"]


@pytest.mark.parametrize(
    ("status", "validation"),
    [("completed", "validated"), ("failed", "validation_failed"), ("blocked", "pending")],
)
def test_provenance_follows_the_steps(service, smithery, runner, status, validation):
    judge = smithery.add_connection("judge")
    judge.result = ERROR if status == "failed" else judge.result
    named = {} if status == "blocked" else {"connection_id": "judge"}
    task = service.task(asking(connection_id="runner") | asking("evaluation", **named))
    made, ran, judged = entries = service.http.get(f"{task}/artifacts")["provenance"]
    assert entries == service.http.get(task)["result"]["details"]["artifact_provenance"]
    assert [(each["artifact_id"], each["kind"], each["validation_status"]) for each in entries] == [
        ("artifact-1:github_repository", "github_repository", validation),
        ("delegated-execution:run-report", "delegated_execution", "completed"),
        ("delegated-evaluation:validation-report", "delegated_evaluation", status),
    ]
    after = ["delegated_execution:completed", f"delegated_evaluation:{status}"]
    assert made["lineage"] == ["local_workflow_generation", *after]
    assert (made["execution_status"], made["producer"]["slug"]) == ("completed", SLUG)
    assert ran["lineage"] == judged["lineage"] == [made["artifact_id"]]
    assert (ran["producer"]["type"], ran["producer"]["agent_id"]) == ("remote_agent", "runner")
    assert ran["inputs"]["tool_name"] == "execute" and len(ran["inputs"]["executed_artifacts"]) == 1
    assert len(judged["inputs"]["evaluated_artifacts"]) == 1
    assert all(each["generated_at"].endswith("Z") for each in entries)


def test_a_steps_record_is_drawn_from_its_delegated_result(service, runner):
    task = service.task(asking(connection_id="runner"))
    result = service.http.get(task)["result"]["details"]["delegated_execution"]
    step = only(service.steps(task, delegated_only=True))
    assert (step["position"], step["mode"], step["capability_family"]) == (
        2,
        "delegated",
        "execution",
    )
    assert [step["agent"], step["policy"]] == [result["agent"], result["policy"]]
    assert step["summary"] == result["request_summary"] | {
        "tool_selection": result["tool_selection"]
    }
    assert step["result"] == result["execution"]


def test_scorecards_count_each_outcome_by_agent_and_family(homeroom, service, smithery):
    dagger = smithery.add_connection("dagger-execution")
    service.delegate()
    service.delegate(agent_id="dagger-execution")
    assert only(service.scorecards())["last_task_id"] is None
    service.delegate("evaluation", connection_id="dagger-execution")
    dagger.result = ERROR
    task = service.task(asking(agent_id="dagger-execution"))
    latest, other = service.scorecards()
    assert (counts(latest), latest["success_rate"], counts(other)) == (
        [1, 1, 1, 3],
        0.333,
        [1, 0, 0, 1],
    )
    last = [latest[f"last_{key}"] for key in ("status", "tool_name", "task_id", "step_id")]
    assert last == ["failed", "execute", task.removeprefix("/tasks/"), STEPS["execution"]]
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", latest["updated_at"])
    assert service.scorecards(capability_family="evaluation") == [other]
    assert homeroom.json("list-scorecards")["scorecards"] == [latest, other]


def test_a_record_moves_an_agent_in_the_ranking_but_not_past_the_cut(service, smithery):
    smythos = smithery.add_connection("smythos-execution")
    for result in [smythos.result] * 3 + [ERROR]:
        smythos.result = result
        service.delegate(agent_id="smythos-execution")
    first = service.ranked()[0]
    assert (first["agent_id"], counts(first["scorecard"])) == ("smythos-execution", [3, 1, 0, 4])
    assert (first["ranking"]["scorecard_bonus"], first["ranking"]["score"]) == (0.02, 1.02)
    why = {"base_score": 1, "final_score": 1.02, "scorecard_bonus": 0.02, "scorecard_applied": True}
    assert first["ranking_explanation"].items() >= why.items()
    assert only(service.ranked(limit=1))["agent_id"] == "dagger-execution"
    assert service.delegate()["agent"]["agent_id"] == "dagger-execution"


def test_being_blocked_is_not_held_against_an_agent(service, smithery):
    smithery.add_connection("dagger-execution")
    assert statuses([service.delegate(), service.delegate(agent_id="Dagger")]) == [
        "blocked",
        "completed",
    ]
    assert service.ranked()[0]["ranking"]["scorecard_bonus"] == 0.01
    service.set({ENFORCE: "true", RATE: "1", COUNT: "2"})
    assert service.delegate(agent_id="Dagger")["policy"]["basis"] == "scorecard_threshold"
    service.set({COUNT: "1"})
    assert service.delegate(agent_id="Dagger")["status"] == "completed"


def test_each_identity_has_its_own_scorecards(homeroom, service, canvas):
    canvas.add_user("bo-token")
    homeroom.use_login(canvas)
    server = service.serve()
    ada, bo = server.http(), server.http()
    for http, token in [(ada, "canvas-token"), (bo, "bo-token")]:
        github = {"github_token": "github-token", "github_username": "ada"}
        http.post("/auth/session", {"canvas_token": token} | github)
    task = ada.task(**asking())
    assert only(ada.get("/agents/scorecards")["scorecards"])["last_task_id"] == task["task_id"]
    assert bo.get("/agents/scorecards") == homeroom.json("list-scorecards") == {"scorecards": []}
    assert task["task_id"] not in json.dumps(bo.post("/discover-agents", {}))


def test_a_blocked_step_resumes_under_todays_policy(service, smithery, github):
    smithery.add_connection("galileo-evaluation")
    task = service.task(asking("evaluation"))
    again = service.resume(task)[1]
    assert (again["status"], again["attempt_count"], again["retry_history"]) == ("blocked", 1, [])
    service.set({AGENTS: "galileo-evaluation"})
    github.requests.clear()
    made, judged = service.resume(task)
    assert (judged["status"], judged["attempt_count"], made["attempt_count"]) == ("completed", 2, 1)
    assert statuses(judged["retry_history"]) == ["blocked"] and not github.requests
    provenance = service.http.get(f"{task}/artifacts")["provenance"]
    assert [each["validation_status"] for each in provenance] == ["validated", "completed"]


def test_resume_repeats_the_failed_steps_or_the_chosen_ones(service, runner):
    runner.tools = [tool("evaluate")]
    task = service.task(
        asking(connection_id="runner") | asking("evaluation", connection_id="runner")
    )
    runner.tools.append(tool("execute"))
    assert statuses(service.resume(task)) == ["completed"] * 3
    retried = only(service.steps(task, retried_only=True))
    assert (retried["position"], retried["retry_count"], retried["error"]) == (2, 1, None)
    assert only(retried["retry_history"])["error"] and retried["last_retry_at"]
    service.resume(task, step_ids=[f" {STEPS['evaluation']} ", STEPS["evaluation"], "unknown"])
    assert runner.called == ["evaluate", "execute", "evaluate"]


def test_a_call_cut_off_by_a_kill_is_not_repeated_until_resume(service, github, agent, runner):
    hold = agent.hold("POST", "/tools/call", after_effect=True)
    request = asking(connection_url=agent.url) | asking("evaluation", connection_id="runner")
    task = "/tasks/" + service.http.post("/tasks", request, 202)["task_id"]
    reached(hold)
    assert statuses(service.steps(task)) == ["completed", "running"]
    service.server.kill()
    service.server = None
    assert service.http.finished(task)["status"] == "completed"
    assert statuses(service.steps(task)) == ["completed", "failed", "completed"]
    assert len(agent.calls) == 1
    assert statuses(service.resume(task)) == ["completed"] * 3
    assert (len(agent.calls), len(runner.calls), len(github.repos)) == (2, 1, 1)


def test_our_own_agents_run_the_tests_and_check_the_brief(service, smithery):
    ran = service.delegate(agent_id="homeroom-execution")
    response = ran["execution"]["response"]
    assert (ran["status"], response["passed"], response["exit_code"]) == ("completed", True, 0)
    assert "pytest" in response["command"] and "passed" in response["output"]
    judged = service.delegate("evaluation", agent_id="homeroom-evaluation")
    assert {"kind": "function", "name": "mean", "passed": True} in judged["validation"]["response"][
        "checks"
    ]
    assert service.result["details"]["artifact_provenance"][0]["validation_status"] == "validated"
    assert not smithery.requests


@families
def test_our_own_agents_fail_a_project_that_falls_short(service, canvas, family):
    files = {"main.py": "# def mean(xs):", "tests/test_main.py": "def test_it():\n    assert 0"}
    starter = canvas.add_file(1, name="starter.zip", content=zip_of(files))
    canvas.add_assignment(1, 5, "Lab 1", description=CODING + canvas.file_link(starter))
    step = service.delegate(family, agent_id=f"homeroom-{family}")
    assert (step["status"], step[OUTCOMES[family]]["response"]["passed"]) == ("failed", False)


@families
def test_our_own_agents_have_nothing_to_run_for_a_notion_page(service, canvas, notion, family):
    canvas.add_assignment(1, 5, "Essay", description=WRITING)
    step = service.delegate(family, agent_id=f"homeroom-{family}")
    assert step["status"] == "failed" and step["errors"]["message"]
