"""Reads a request's parameters as Rails does."""

import re
from email.parser import BytesParser
from email.policy import HTTP
from urllib.parse import parse_qsl

from ..messages import Refusal, Unsupported
from .errors import messages


def read_form(request):
    """Nests `a[b]=1&a[c][]=2` as {"a": {"b": "1", "c": ["2"]}}. A JSON body is nested already."""
    pairs = [(name, value) for name, values in request.query.items() for value in values]
    kind = request.headers.get_content_type()
    try:
        if kind == "application/json":
            return _nest(pairs) | request.json()
        if kind == "application/x-www-form-urlencoded":
            pairs += parse_qsl(request.body.decode(), keep_blank_values=True, errors="strict")
        elif request.body:
            raise Unsupported(f"a body of type {kind}")
        return _nest(pairs)
    except (ValueError, TypeError, AttributeError):
        raise Refusal(400, messages("The request's parameters are malformed.")) from None


def read_parts(request):
    """The names and contents of a multipart body, in order."""
    head = f"Content-Type: {request.headers.get('Content-Type')}\r\n\r\n".encode()
    parts = BytesParser(policy=HTTP).parsebytes(head + request.body).iter_parts()
    return [
        (part.get_param("name", header="Content-Disposition"), part.get_payload(decode=True))
        for part in parts
    ]


def _nest(pairs):
    form = {}
    for name, value in pairs:
        *parents, last = re.findall(r"[^\[\]]+", name)
        node = form
        for key in parents:
            node = node.setdefault(key, {})
        if name.endswith("[]"):
            node.setdefault(last, []).append(value)
        else:
            node[last] = value
    return form
