"""The replies that clients of the Python tool rely on, and checks of a reply's shape."""

import re

from jsonschema import Draft202012Validator

from hosting import operations

TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z")
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
NUMBER = int | float
TEXT, OBJECT = str | None, dict | None
WHEN = (TIME, None)


def assert_shape(value, shape, where="reply"):
    """A shape is a type, a pattern, a value, a tuple of choices, `[item]`, or the keys needed."""
    if isinstance(shape, dict):
        assert isinstance(value, dict), f"{where} is {value!r}"
        for key, inner in shape.items():
            assert key in value, f"{where} has no {key}"
            assert_shape(value[key], inner, f"{where}.{key}")
    elif isinstance(shape, list):
        assert isinstance(value, list) and bool(value) == bool(shape), f"{where} is {value!r}"
        for item in value:
            assert_shape(item, shape[0], where + "[]")
    else:
        assert _fits(value, shape), f"{where} is {value!r}, not {shape}"


def _fits(value, shape):
    if isinstance(shape, tuple):
        return any(_fits(value, choice) for choice in shape)
    if isinstance(shape, re.Pattern):
        return isinstance(value, str) and shape.fullmatch(value)
    if isinstance(shape, type | type(TEXT)):
        return type(value) in getattr(shape, "__args__", [shape])
    return value == shape and isinstance(value, bool) == isinstance(shape, bool)


def assert_described(document, template, reply):
    """The reply's status, media type and JSON are what the OpenAPI document says."""
    status = str(reply.status_code)
    where = f"{reply.request.method} {template} {status}"
    listed = operations(document)[reply.request.method, template]["responses"]
    described = listed.get(status) or listed.get(status[0] + "XX")
    described = described or (listed.get("default") if reply.status_code >= 400 else None)
    assert described, f"{where} is not described"
    if "$ref" in described:
        described = document["components"]["responses"][described["$ref"].split("/")[-1]]
    if not reply.content:
        return
    media = reply.headers["Content-Type"].partition(";")[0]
    assert {media, "*/*"} & set(described.get("content", {})), (
        f"{where} is not described as {media}"
    )
    if media == "application/json":
        schema = described["content"][media]["schema"] | {"components": document.get("components")}
        errors = Draft202012Validator(schema).iter_errors(reply.json())
        assert not [f"{error.json_path}: {error.message}" for error in errors], where


def delegation_defaults(family, tool):
    unset = (f"{family}_{name}" for name in ("agent_id", "connection_id", "connection_url"))
    return dict.fromkeys(unset) | {
        f"enable_delegated_{family}": False,
        f"{family}_tool_name": tool,
        f"{family}_include_live_results": False,
    }


REQUEST = {
    "course_id": 1,
    **dict.fromkeys(["assignment_id", "language", "assignment_type", "notion_content_mode"]),
    **delegation_defaults("evaluation", "evaluate"),
    **delegation_defaults("execution", "execute"),
}
NAMED = {"name": "Canvas Assignment Workflow", "slug": "canvas-assignment-workflow"}
SERVICE = NAMED | {"version": str}
PRODUCER = NAMED | {"type": "service"}
ASSIGNMENT = {"id": int, "name": str, "due_at": WHEN, "workflow_state": TEXT, "is_completed": bool}
LISTED_ASSIGNMENT = ASSIGNMENT | {
    "description": TEXT,
    "updated_at": WHEN,
    "has_submitted_submissions": bool,
    "submission": OBJECT,
    "submitted_at": WHEN,
}
STAMPS = {"updated_at": WHEN, "published_at": WHEN}
ITEM = {"id": int, "title": str, "type": str, "content_id": int | None, **STAMPS}
ITEM |= dict.fromkeys(["page_url", "html_url", "url", "external_url"], TEXT)
MODULE = {"id": int, "name": str, "position": int, "unlock_at": WHEN, "items": [ITEM], **STAMPS}
HIT = {"course_id": int, "source_path": TEXT, "distance": NUMBER}
HIT |= dict.fromkeys(["id", "document_id", "document_name", "section_title", "text"], str)
PROVENANCE = {
    "artifact_id": str,
    "kind": str,
    "producer": {"type": str, "name": str},
    "inputs": dict,
    "validation_status": str,
    "lineage": [str],
    "generated_at": TIME,
}
RESULT = {
    "status": "completed",
    "service": SERVICE,
    "request": dict,
    "assignment": ASSIGNMENT,
    "route": {"assignment_type": str, "destination": str, "language": TEXT},
    "artifacts": [{"kind": str, "url": str}],
    "details": {"artifact_provenance": [PROVENANCE]},
}
TASK = {
    "task_id": UUID,
    "status": ("queued", "running", "completed", "failed"),
    "service": SERVICE,
    "request": dict,
    "submitted_at": TIME,
    **dict.fromkeys(["started_at", "completed_at", "failed_at"], WHEN),
    "result": OBJECT,
    "error": OBJECT,
}
STEP = {
    "task_id": UUID,
    "step_id": str,
    "title": str,
    "position": int,
    "mode": ("local", "delegated"),
    "status": ("running", "completed", "failed", "blocked"),
    "capability_family": TEXT,
    **dict.fromkeys(["started_at", "completed_at", "failed_at", "last_retry_at"], WHEN),
    "attempt_count": int,
    "retry_count": int,
    "retry_history": list,
    **dict.fromkeys(["agent", "policy", "summary", "result", "error"], OBJECT),
}
PLAN = {
    "status": "planned",
    "service": SERVICE,
    "request": dict,
    "assignment": ASSIGNMENT,
    "recommendations": [str],
    "confidence": NUMBER,
    "plan": {
        "domain": str,
        "assignment_type": str,
        "language": TEXT,
        "destination": str,
        "notion_content_mode": TEXT,
        "required_artifacts": [str],
        "validation_steps": [str],
        "context_summary": {"match_count": int, "top_sections": list},
        "subtasks": [dict.fromkeys(["id", "title", "mode", "purpose"], str)],
        "delegation_candidates": [
            dict.fromkeys(["capability", "priority", "why"], str)
            | {"ecosystem_signals": list, "candidates": list}
        ],
    },
}
