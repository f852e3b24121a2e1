"""/capabilities, the OASF record and the fact card."""

import json
from datetime import datetime

import pytest

from driver import ROOT
from mcp_sessions import SLUG, TOOLS, URIS, Stdio, lacks

BASE = "https://homeroom.school.example"
# From the class files of the Open Agentic Schema Framework, github.com/agntcy/oasf, tag v1.0.0
# (Apache-2.0). An id is its parent's times 100 plus its own uid; a name is the path of classes.
LANGUAGE = "natural_language_processing"
TAXONOMY = {
    "skills": {
        1001: "agent_orchestration/task_decomposition",
        1004: "agent_orchestration/agent_coordination",
        1102: "evaluation_monitoring/test_case_generation",
        1103: "evaluation_monitoring/quality_evaluation",
        1402: "tool_interaction/workflow_automation",
        10101: f"{LANGUAGE}/natural_language_understanding/contextual_comprehension",
        10301: f"{LANGUAGE}/information_retrieval_synthesis/fact_extraction",
        50203: "analytical_skills/coding_skills/code_templates",
        60103: "retrieval_augmented_generation/retrieval_of_information/document_retrieval",
    },
    "domains": {
        603: "education/learning_management_systems",
        604: "education/educational_technology",
        10204: "technology/software_engineering/apis_integration",
    },
    "modules": {202: "integration/mcp"},
}
SCHEMAS = {
    "discovery": ("agent_candidate_v1", "status service query candidates"),
    "planning": ("assignment_plan_v1", "status service request assignment plan confidence"),
    "result": ("task_result_v1", "status service request assignment route artifacts details"),
    "task": ("task_status_v1", "task_id status service request submitted_at result error"),
    "task_step": ("execution_step_v1", "task_id step_id position mode status retry_history"),
    "scorecard": ("agent_scorecard_v1", "agent_id capability_family total_count success_rate"),
}
ENDPOINTS = {
    "capabilities": "/capabilities",
    "health": "/health",
    "create": "/create",
    "plan": "/plan",
    "discover_agents": "/discover-agents",
    "scorecards": "/agents/scorecards",
    "task_submission": "/tasks",
    "task_status": "/tasks/{task_id}",
    "task_steps": "/tasks/{task_id}/steps",
    "task_artifacts": "/tasks/{task_id}/artifacts",
    "task_resume": "/tasks/{task_id}/resume",
    "course_module_listing": "/courses/{course_id}/modules",
    "course_module_search": "/courses/{course_id}/modules/search",
    "course_context_ingest": "/courses/{course_id}/documents/ingest",
    "course_context_search": "/courses/{course_id}/context/search",
    "course_context_document_listing": "/courses/{course_id}/documents",
}
CONTEXT = "supported_languages course_context_backend course_context_parser course_context_sources"
RUNTIME = "architecture runtime entrypoint mcp_entrypoint mcp_stdio_command notebook_support"


@pytest.fixture
def http(homeroom, serve):
    homeroom.env["SERVICE_BASE_URL"] = BASE
    return serve().http()


def test_capabilities_has_every_key(http):
    body = http.get("/capabilities")
    service, transports = body["service"], body["transports"]
    assert (service["name"], service["slug"]) == ("Canvas Assignment Workflow", SLUG)
    assert (service["version"], service["base_url"]) == (http.get("/health")["version"], BASE)
    assert body["authentication"]["service"] == "session_cookie_optional"
    assert not lacks(body["authentication"], "description upstream_dependencies")
    paths = {"base_url": BASE, "health_path": "/health", "capabilities_path": "/capabilities"}
    assert transports["http"].items() >= paths.items()
    stdio = transports["mcp_stdio"]
    assert (stdio["server_name"], stdio["resources"]) == (SLUG, URIS) and stdio["command"]
    assert not lacks(body["routing"], "assignment_types destinations", CONTEXT)
    assert body["routing"]["course_context_sources"] == ["canvas_modules", "indexed_documents"]
    for key, (name, fields) in SCHEMAS.items():
        assert body[f"{key}_schema"]["name"] == name
        assert set(body[f"{key}_schema"]["top_level_fields"]) >= set(fields.split())


def test_the_operations_are_the_other_mcp_tools_and_each_has_a_route(homeroom, http):
    operations, routes = http.get("/capabilities")["operations"], http.get("/openapi.json")["paths"]
    with Stdio(homeroom) as session:
        tools = session.open().tools.keys() - {"get_capabilities"}
    assert sorted(each["name"] for each in operations) == sorted(tools)
    for each in operations:
        assert each["description"] and each["method"].lower() in routes[each["path"]]


def test_the_record_has_every_key_and_none_that_oasf_forbids(http):
    record = http.get("/metadata/oasf-record")
    keys = "name version schema_version description authors created_at skills domains locators"
    assert record.keys() - {"modules"} == {*keys.split(), "annotations"}
    assert record["schema_version"] == "1.0.0" and record["authors"]
    assert datetime.fromisoformat(record["created_at"]).tzinfo
    locators = {each["type"]: each["urls"] for each in record["locators"]}
    assert locators["source_code"]
    assert set(locators["url"]) >= {f"{BASE}/metadata/oasf-record", f"{BASE}/capabilities"}


def test_the_records_annotations_are_strings_that_lead_to_the_service(http):
    notes = http.get("/metadata/oasf-record")["annotations"]
    assert {type(value) for value in notes.values()} == {str}
    assert {name: notes[f"{name}_endpoint"].removeprefix(BASE) for name in ENDPOINTS} == ENDPOINTS
    for key, (name, _) in SCHEMAS.items():
        assert notes["task_status_schema" if key == "task" else f"{key}_schema"] == name
    assert not lacks(
        notes, CONTEXT, RUNTIME, "coding_destination writing_destination invocation_mode"
    )
    assert (notes["api_base_url"], notes["mcp_server_name"]) == (BASE, SLUG)
    assert [notes["mcp_capabilities_resource"], notes["mcp_oasf_resource"]] == URIS[:2]
    assert notes["course_context_sources"] == "canvas_modules,indexed_documents"


@pytest.mark.parametrize(
    ("kind", "kept"), [("skills", {1001, 10101, 10301}), ("domains", {10204}), ("modules", set())]
)
def test_the_records_ids_and_names_are_oasfs(homeroom, kind, kept):
    used = {each["id"]: each["name"] for each in homeroom.json("oasf-record").get(kind, [])}
    assert used.keys() >= kept and used.items() <= TAXONOMY[kind].items()


def test_the_fact_card_has_every_key_and_claims_no_registration(homeroom):
    card = homeroom.json("fact-card")
    assert (card["schema_version"], card["agent_id"]) == ("0.1-draft", SLUG)
    assert not lacks(card, "name summary domain source_repository")
    inner = "fetch_assignment infer_assignment_type create_github_repository generate_starter_files"
    assert set(card["capabilities"]) >= {*TOOLS, *inner.split(), "create_notion_page"}
    assert not lacks(card["interoperability"], "a2a mcp") and not lacks(card["registry"], "url")
    assert card["registry"]["status"] == "not_registered"
    lists = "inputs outputs tools_used constraints supported_course_document_formats"
    assert not lacks(card["metadata"], "version", RUNTIME, CONTEXT, lists)


def test_the_commands_print_what_http_returns(homeroom, http):
    assert homeroom.json("capabilities") == http.get("/capabilities")
    assert homeroom.json("oasf-record") == http.get("/metadata/oasf-record")


def test_a_server_with_login_describes_itself_to_anyone(homeroom, serve):
    homeroom.use_login()
    http = serve().http()
    assert http.get("/capabilities")["operations"] and http.get("/metadata/oasf-record")["skills"]


@pytest.mark.parametrize(
    ("command", "path"),
    [
        ("oasf-record", f"metadata/oasf-records/service.{SLUG}.record.json"),
        ("fact-card", f"metadata/agent-fact-cards/service.{SLUG}.fact-card.json"),
    ],
)
def test_the_committed_file_is_current(homeroom, command, path):
    printed = json.loads(homeroom.run(command).stdout)
    assert json.loads((ROOT / path).read_text()) == printed, f"Run: homeroom {command} > {path}"
