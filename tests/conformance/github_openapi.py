"""Checks requests recorded by FakeGitHub, and their replies, against GitHub's OpenAPI file."""

import functools
import json
import re
from pathlib import Path

from jsonschema import Draft4Validator
from jsonschema.exceptions import best_match

SPEC = Path(__file__).parents[1] / "node_modules/@octokit/openapi/generated/api.github.com.json"


class Mismatch(AssertionError):
    def __init__(self, record, problem):
        super().__init__(f"{record.method} {record.path}: {problem}")


def validate_request(record):
    """Returns the operation's id, or raises Mismatch. Undeclared keys are refused."""
    operation = _operation(record)
    parameters = map(_resolve, operation.get("parameters", ()))
    declared = {each["name"]: each for each in parameters if each["in"] == "query"}
    for name, values in record.query.items():
        if name not in declared:
            raise Mismatch(record, f"undeclared query parameter {name!r}")
        schema = _resolve(declared[name]["schema"])
        for value in values:
            _validate(record, f"query {name}", _typed(value, schema), schema)
    for name, parameter in declared.items():
        if parameter.get("required") and name not in record.query:
            raise Mismatch(record, f"missing query parameter {name!r}")

    expected = _resolve(operation.get("requestBody", {}))
    if record.body:
        if not (schema := _json_schema(expected)):
            raise Mismatch(record, "takes no JSON body")
        try:
            body = record.json()
        except ValueError as error:
            raise Mismatch(record, f"body is not JSON: {error}") from None
        _validate(record, "body", body, schema, closed=True)
    elif expected.get("required"):
        raise Mismatch(record, "needs a body")
    return operation["operationId"]


def validate_response(record):
    """Returns the operation's id, or raises Mismatch.

    The description omits many errors that GitHub gives, so only a success must be declared.
    """
    operation = _operation(record)
    declared = operation["responses"].get(str(record.status))
    if declared is None and record.status and record.status < 300:
        raise Mismatch(record, f"undeclared status {record.status}")
    schema = _json_schema(_resolve(declared or {}))
    if schema and isinstance(record.reply.body, dict | list):
        _validate(record, "reply", record.reply.body, schema)
    return operation["operationId"]


@functools.cache
def _spec():
    if not SPEC.exists():
        raise FileNotFoundError(f"{SPEC} is missing; run `npm ci --prefix tests --ignore-scripts`")
    return json.loads(SPEC.read_bytes())


@functools.cache
def _operations(method):
    """Path patterns with their operations, the most literal first."""
    found = []
    for template, item in _spec()["paths"].items():
        if operation := item.get(method.lower()):
            pattern = template
            for parameter in map(_resolve, operation.get("parameters", ())):
                segment = ".*[^/]" if parameter.get("x-multi-segment") else "[^/]+"
                pattern = pattern.replace(f"{{{parameter['name']}}}", segment)
            found.append((len(re.sub(r"\{.*?\}", "", template)), re.compile(pattern), operation))
    return [entry[1:] for entry in sorted(found, key=lambda entry: -entry[0])]


def _operation(record):
    # The root listing is documented as the contents route with its path left out.
    path = re.sub(r"^(/repos/[^/]+/[^/]+/contents)$", r"\1/.", record.path.removeprefix("/api/v3"))
    for pattern, operation in _operations(record.method):
        if pattern.fullmatch(path):
            return operation
    raise Mismatch(record, "no such operation")


def _resolve(node):
    while "$ref" in node:
        node = functools.reduce(dict.get, node["$ref"].split("/")[1:], _spec())
    return node


def _json_schema(message):
    return message.get("content", {}).get("application/json", {}).get("schema")


def _typed(text, schema):
    if schema.get("type") == "integer" and text.isdecimal():
        return int(text)
    if schema.get("type") == "boolean":
        return {"true": True, "false": False}.get(text, text)
    return text


def _translate(schema, closed):
    """Turns an OpenAPI 3.0 schema into JSON Schema, which has no `nullable`."""
    schema = dict(_resolve(schema))
    if "properties" in schema:
        schema["properties"] = {k: _translate(v, closed) for k, v in schema["properties"].items()}
        if closed:
            schema.setdefault("additionalProperties", False)
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            schema[key] = _translate(schema[key], closed)
    for key in schema.keys() & {"oneOf", "anyOf", "allOf"}:
        # Each part of an allOf declares only some of the keys, so none can be closed.
        schema[key] = [_translate(part, closed and key != "allOf") for part in schema[key]]
    return {"anyOf": [schema, {"type": "null"}]} if schema.get("nullable") else schema


def _validate(record, what, value, schema, closed=False):
    if error := best_match(Draft4Validator(_translate(schema, closed)).iter_errors(value)):
        raise Mismatch(record, f"{what}{error.json_path[1:]}: {error.message}")
