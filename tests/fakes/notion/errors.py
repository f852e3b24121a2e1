"""Notion's refusals, and the checks of JSON shape that lead to them."""

import re
import uuid

from ..messages import Refusal

CODES = {
    400: "validation_error",
    401: "unauthorized",
    403: "restricted_resource",
    404: "object_not_found",
    409: "conflict_error",
    413: "validation_error",
    429: "rate_limited",
    503: "service_unavailable",
    504: "gateway_timeout",
    529: "service_overload",
}
UUID = re.compile(r"[0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def error_body(status, message, code=None, **more):
    code = code or CODES.get(status, "internal_server_error")
    return {"object": "error", "status": status, "code": code, "message": message, **more}


def refuse(status, message, code=None, headers=None, **more):
    return Refusal(status, error_body(status, message, code, **more), headers)


def invalid(where, expected):
    return refuse(400, f"{where.partition('.')[0]} failed validation: {where} should {expected}.")


def expect(value, kind, where):
    # Compared exactly, because to Python a bool is an int.
    if type(value) is not kind:
        names = {dict: "an object", list: "an array", str: "a string", bool: "a boolean"}
        raise invalid(where, f"be {names.get(kind, 'an integer')}")
    return value


def fields(value, where, required=(), optional=()):
    expect(value, dict, where)
    for name in required:
        if name not in value:
            raise invalid(f"{where}.{name}", "be defined")
    for name in value.keys() - {*required, *optional}:
        raise invalid(f"{where}.{name}", "be not present")
    return value


def one_of(value, choices, where):
    if value not in list(choices):
        raise invalid(where, f"be a supported value, instead was `{value}`")
    return value


def at_most(limit, length, where):
    if length > limit:
        raise invalid(f"{where}.length", f"be ≤ `{limit}`, instead was `{length}`")


def string(value, limit, where):
    """Measures as JavaScript does, in UTF-16 units."""
    at_most(limit, len(expect(value, str, where).encode("utf-16-le", "surrogatepass")) // 2, where)
    return value


def array(value, where):
    """Returns each item with its place. No array may hold more than 100."""
    at_most(100, len(expect(value, list, where)), where)
    return [(item, f"{where}[{index}]") for index, item in enumerate(value)]


def variant(value, choices, where):
    """The type of a tagged object, whose `type` may be left for its key to imply."""
    expect(value, dict, where)
    kind = value.get("type") or next((name for name in value if name in choices), None)
    return one_of(kind, choices, f"{where}.type")


def parse_id(text, where):
    if not UUID.fullmatch(expect(text, str, where)):
        raise invalid(where, f"be a valid uuid, instead was `{text}`")
    return str(uuid.UUID(text))


def read_body(request, required=(), optional=()):
    # Notion parses nothing that is not declared as JSON, and so finds every field missing.
    declared = request.headers.get_content_type() == "application/json"
    try:
        body = request.json() if declared and request.body else {}
    except ValueError:
        raise refuse(400, "Error parsing JSON body.", "invalid_json") from None
    return fields(body, "body", required, optional)
