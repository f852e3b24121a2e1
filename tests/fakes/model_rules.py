"""What a Chat Completions request must look like."""

import re

from .messages import Refusal, Unsupported

FIELDS = {
    "max_completion_tokens": int,
    "max_tokens": int,
    "messages": list,
    "model": str,
    "prompt_cache_key": str,
    "reasoning_effort": str,
    "response_format": dict,
    "seed": int,
    "stream": bool,
    "stream_options": dict,
    "temperature": int | float,
    "top_p": int | float,
}
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
ROLES = ("system", "developer", "user", "assistant")


def error(message, type="invalid_request_error", code=None, param=None):
    return {"error": {"message": message, "type": type, "code": code, "param": param}}


def refuse(message, param=None, code=None):
    return Refusal(400, error(message, code=code, param=param))


def require(holds, message, param=None, code=None):
    if not holds:
        raise refuse(message, param, code)


def check_request(body, needs_model, reasons):
    require(isinstance(body, dict), "The body must be an object.")
    if "tools" in body:
        raise Unsupported("tools")
    for name, value in body.items():
        require(name in FIELDS, f"Unknown parameter: '{name}'.", name, "unknown_parameter")
        require(isinstance(value, FIELDS[name]), f"Invalid type for '{name}'.", name)
    require(body.get("model") or not needs_model, "You must provide a model.", "model")
    require(body.get("messages"), "You must provide messages.", "messages")
    for message in body["messages"]:
        check_message(message)
    streams = body.get("stream") or "stream_options" not in body
    require(streams, "'stream_options' is only allowed when streaming.", "stream_options")
    limits = [body[name] for name in ("max_tokens", "max_completion_tokens") if name in body]
    require(len(limits) < 2 and min(limits, default=1) > 0, "Give one positive output limit.")
    effort = body.get("reasoning_effort", "medium")
    require(effort in EFFORTS, f"Invalid value: '{effort}'.", "reasoning_effort")
    if reasons:
        advice = "'max_tokens' is not supported with this model. Use 'max_completion_tokens'."
        require("max_tokens" not in body, advice, "max_tokens", "unsupported_parameter")
        for name in ("temperature", "top_p"):
            allowed = effort == "none" or body.get(name, 1) == 1
            require(allowed, f"'{name}' supports only 1.", name, "unsupported_value")
    if "response_format" in body:
        check_format(body["response_format"])


def check_message(message):
    require(isinstance(message, dict) and message.get("role") in ROLES, "Invalid role.", "messages")
    require(set(message) <= {"role", "content", "name"}, "Unknown message field.", "messages")
    require(re.fullmatch(r"[^\s<|\\/>]+", message.get("name", "-")), "Invalid name.", "messages")
    content = message.get("content")
    in_parts = isinstance(content, list) and all(
        isinstance(part, dict) and part.get("type") == "text" and isinstance(part.get("text"), str)
        for part in content
    )
    require(isinstance(content, str) or in_parts, "Invalid content.", "messages")


def check_format(format):
    kind = format.get("type")
    require(kind in ("text", "json_object", "json_schema"), "Invalid type.", "response_format")
    if kind != "json_schema":
        return
    named = format.get("json_schema", {})
    require(re.fullmatch(r"[\w-]{1,64}", named.get("name", "")), "Invalid name.", "response_format")
    schema = named.get("schema")
    require(isinstance(schema, dict), "Missing schema.", "response_format")
    if named.get("strict"):
        is_object = schema.get("type") == "object" and "anyOf" not in schema
        require(is_object, "The root of a schema must be an object.", "response_format")
        check_strict(schema)


def check_strict(schema):
    properties = schema.get("properties", {})
    kinds = schema.get("type", [])
    if kinds == "object" or "object" in kinds:
        closed = schema.get("additionalProperties") is False
        require(closed, "'additionalProperties' must be false.", "response_format")
        complete = sorted(schema.get("required", [])) == sorted(properties)
        require(complete, "'required' must list every property.", "response_format")
    inner = [*properties.values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", [])]
    for each in inner + ([schema["items"]] if "items" in schema else []):
        check_strict(each)
