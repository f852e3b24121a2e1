"""Checks rich text, and gives it the full form that Notion replies with."""

import re
from urllib.parse import urlsplit

from ..messages import Unsupported
from .errors import array, expect, fields, one_of, refuse, string, variant

MAX_TEXT = 2000
MAX_URL = 2000
MAX_EQUATION = 1000
STYLES = ("bold", "italic", "strikethrough", "underline", "code")
HUES = ("default", "gray", "brown", "orange", "yellow", "green", "blue", "purple", "pink", "red")
COLORS = (*HUES, *(f"{hue}_background" for hue in HUES))


def rich_text(value, where):
    return [_item(item, place) for item, place in array(value, where)]


def plain(items):
    return "".join(item["plain_text"] for item in items)


def url(value, where):
    string(value, MAX_URL, where)
    try:
        parts = urlsplit(value)
        _ = parts.port  # Raises if it is not a number.
        target = parts.hostname if parts.scheme in ("http", "https") else parts.path or parts.netloc
        if parts.scheme and target and not re.search(r"[\x00-\x20\x7f]", value):
            return value
    except ValueError:
        pass
    raise refuse(400, "Invalid URL for link")


def expression(value, where):
    return string(value, MAX_EQUATION, where)


def _item(item, where):
    kind = variant(item, ("text", "equation", "mention"), where)
    if kind == "mention":
        raise Unsupported("mentions")
    fields(item, where, [kind], ["type", "annotations", "plain_text", "href"])
    annotations = _annotations(item.get("annotations", {}), f"{where}.annotations")
    where, href = f"{where}.{kind}", None
    if kind == "equation":
        body = fields(item[kind], where, ["expression"])
        text = expression(body["expression"], f"{where}.expression")
    else:
        body = {"link": None} | fields(item[kind], where, ["content"], ["link"])
        text = string(body["content"], MAX_TEXT, f"{where}.content")
        if body["link"] is not None:
            link = fields(body["link"], f"{where}.link", ["url"], ["type"])
            href = url(link["url"], f"{where}.link.url")
    return {"type": kind, kind: body, "annotations": annotations, "plain_text": text, "href": href}


def _annotations(given, where):
    fields(given, where, optional=[*STYLES, "color"])
    full = {style: expect(given.get(style, False), bool, f"{where}.{style}") for style in STYLES}
    return full | {"color": one_of(given.get("color", "default"), COLORS, f"{where}.color")}
