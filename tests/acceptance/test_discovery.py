"""The catalogue of agents, live search, ranking, and the candidates in a plan."""

import pytest

from fakes.smithery import FakeSmithery
from mcp_sessions import DISCOVER, SLUG, lacks
from samples import CODING, WRITING, only

CATALOGUE = {
    "galileo-evaluation": ("Galileo", "evaluation quality_scoring trace_analysis"),
    "comet-opik-evaluation": ("Comet / Opik", "evaluation experiment_tracking agent_assessment"),
    "arize-evaluation": ("Arize", "evaluation monitoring quality_analysis"),
    "dagger-execution": ("Dagger", "execution sandboxing pipeline_runtime"),
    "smythos-execution": ("SmythOS", "execution agent_runtime workflow_execution"),
    "llamaindex-retrieval": ("LlamaIndex", "retrieval knowledge_management context_augmentation"),
    "zep-memory": ("Zep", "memory retrieval context_persistence"),
    "ory-identity-policy": ("Ory", "identity authentication policy"),
}
OURS = ["homeroom-execution", "homeroom-evaluation"]
FAMILIES = {
    "evaluation": [*list(CATALOGUE)[:3], "homeroom-evaluation"],
    "execution": ["dagger-execution", "smythos-execution", "homeroom-execution"],
    "retrieval": ["llamaindex-retrieval", "zep-memory"],
    "identity_policy": ["ory-identity-policy"],
}
LIVE = {"include_live_results": True, "limit": 20}


@pytest.fixture
def smithery(homeroom):
    with FakeSmithery() as fake:
        homeroom.env |= fake.settings
        yield fake
    fake.assert_clean()


@pytest.fixture
def discover(serve, smithery):
    http = serve().http()
    return lambda **query: http.post("/discover-agents", query)["candidates"]


def ids(candidates):
    return [candidate["agent_id"] for candidate in candidates]


def live(candidates):
    return [candidate for candidate in candidates if candidate["source"] == "smithery_search"]


def test_the_catalogue_is_eight_names_and_then_two_agents_that_run(discover, smithery):
    found = discover(limit=20)
    assert ids(found) == [*CATALOGUE, *OURS] and not smithery.requests
    for each, (name, capabilities) in zip(found, CATALOGUE.values(), strict=False):
        assert (each["name"], each["capabilities"]) == (name, capabilities.split())
        assert each["source"] == "seeded_agntcy_ecosystem"
        assert each["trust_level"] == "ecosystem_listed"
        assert each["protocols"] == ["oasf", "unknown_runtime"]
        assert (each["invocation"]["verified"], each["invocation"]["connection_url"]) == (
            False,
            None,
        )
    assert {(each["source"], each["trust_level"]) for each in found[8:]} == {
        ("built_in", "verified")
    }
    for each in found:
        assert each["agent_id"] in FAMILIES[each["capability_family"]]
        assert not lacks(each, "description ecosystem_signals") and "notes" in each["invocation"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        *[({"capability_family": family}, members) for family, members in FAMILIES.items()],
        ({"capability_family": "exec"}, []),
        ({"query": "ARIZE-eval"}, ["arize-evaluation"]),
        ({"query": "t / op"}, ["comet-opik-evaluation"]),
        ({"query": "trace_analysis"}, ["galileo-evaluation"]),
        ({"query": "galileo arize"}, []),
        ({"query": "dagger", "capability_family": "evaluation"}, []),
        ({}, list(CATALOGUE)[:5]),
        ({"verified_only": True}, list(CATALOGUE)[:5]),
        ({"limit": 0}, ["galileo-evaluation"]),
        ({"limit": -3}, ["galileo-evaluation"]),
    ],
    ids=str,
)
def test_a_query_filters_the_catalogue_and_is_echoed_as_sent(serve, query, expected):
    reply = serve().http().post("/discover-agents", query)
    assert ids(reply["candidates"]) == expected and reply["query"] == DISCOVER | query
    assert (reply["status"], reply["service"]["slug"]) == ("ok", SLUG)


@pytest.mark.parametrize(
    ("family", "uses", "built_in", "found"),
    [
        ("execution", 0, (1.0, 0.35, 0, 1.0), (1.0, 0.2, 0, 0.85)),
        ("execution", 99, (1.0, 0.35, 0, 1.0), (1.0, 0.2, 0.5, 0.925)),
        ("execution", 10**7, (1.0, 0.35, 0, 1.0), (1.0, 0.2, 1, 1.0)),
        (None, 41, (0.6, 0.35, 0, 0.74), (0.6, 0.2, 0.406, 0.651)),
    ],
)
def test_a_score_comes_from_fit_source_and_use(discover, smithery, family, uses, built_in, found):
    smithery.add_server("acme/runner", uses)
    first, *_, last = discover(capability_family=family, **LIVE)
    for candidate, expected in [(first, built_in), (last, found)]:
        terms = ("capability_fit", "source_bonus", "popularity", "score")
        assert tuple(candidate["ranking"][term] for term in terms) == expected
        why = candidate["ranking_explanation"]
        assert why["base_score"] == why["final_score"] == expected[-1] and why["summary"]
        assert (why["scorecard_bonus"], why["scorecard_applied"]) == (0, False)
    assert last["agent_id"] == "acme-runner"


@pytest.mark.parametrize("family", ["execution", None])
def test_a_live_result_is_an_unverified_mcp_agent(discover, smithery, family):
    smithery.add_server("Acme/Test Runner", verified=True)
    found = only(live(discover(capability_family=family, **LIVE)))
    assert (found["agent_id"], found["name"]) == ("acme-test-runner", "Test Runner")
    assert (found["trust_level"], found["protocols"]) == ("unverified", ["mcp"])
    assert found["capability_family"] == (family or "general")
    assert found["capabilities"] == ([family] if family else [])
    assert found["invocation"]["qualified_name"] == "Acme/Test Runner"
    assert only(smithery.searches).token == smithery.key


@pytest.mark.parametrize(
    ("query", "term"),
    [
        ({"query": "--c++ & r=é", "capability_family": "execution"}, "--c++ & r=é"),
        ({"capability_family": "execution"}, "execution"),
        ({"capability_family": "identity_policy"}, "identity"),
        ({}, "agent"),
    ],
)
def test_the_search_term_is_the_query_or_else_the_family(discover, smithery, query, term):
    discover(**query, **LIVE)
    assert only(smithery.searches).query["q"] == [term]


def test_live_results_are_sorted_stably_cut_to_twenty_and_may_be_verified_only(discover, smithery):
    for name, uses in [("b", 5), ("a", 5), ("c", 500)]:
        smithery.add_server(name, uses, verified=name == "a")
    assert ids(live(discover(**LIVE))) == ["c", "b", "a"]
    assert ids(live(discover(**LIVE, verified_only=True))) == ["a"]
    for number in range(30):
        smithery.add_server(f"more-{number}")
    assert len(discover(include_live_results=True, limit=99)) == 20


def test_a_setting_makes_every_search_live(homeroom, smithery):
    smithery.add_server("acme/runner")
    homeroom.env["AGENT_DISCOVERY_ENABLE_SMITHERY"] = "true"
    found = homeroom.json("discover-agents", "--capability-family", "execution")["candidates"]
    assert ids(found) == [*FAMILIES["execution"], "acme-runner"]


@pytest.mark.parametrize(
    ("status", "body"),
    [(401, None), (200, "<html>"), (200, {"servers": 7}), (200, {"servers": [None, {}]})],
)
def test_a_failing_smithery_adds_nothing(discover, smithery, status, body):
    smithery.fail("GET", "/servers", status, body, times=None)
    assert ids(discover(**LIVE)) == [*CATALOGUE, *OURS] and smithery.searches


@pytest.mark.parametrize(
    ("brief", "families"),
    [
        (WRITING, []),
        (CODING, ["evaluation", "execution"]),
        (
            "<p>Implement <code>maze_solvers.py</code>.</p>",
            ["evaluation", "execution", "retrieval"],
        ),
    ],
    ids=["writing", "coding", "maze"],
)
def test_a_plan_names_up_to_three_candidates_for_each_need(serve, canvas, brief, families):
    canvas.add_assignment(1, description=brief)
    plan = serve().http().post("/plan", {"course_id": 1})["plan"]
    needs = {need["capability"]: need for need in plan["delegation_candidates"]}
    assert list(needs) == [*families, "identity_policy"]
    for family, need in needs.items():
        assert ids(need["candidates"]) == FAMILIES[family][:3]
        priority = {"retrieval": "medium", "identity_policy": "later"}.get(family, "high")
        assert need["priority"] == priority and not lacks(need, "why ecosystem_signals")
    delegated = [each for each in plan["subtasks"] if each["mode"] == "delegation_candidate"]
    assert [each["preferred_capability"] for each in delegated] == families
