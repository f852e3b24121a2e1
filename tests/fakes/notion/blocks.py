"""Checks the blocks of one request, all before any is stored."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from ..messages import Unsupported
from .errors import array, at_most, expect, fields, invalid, one_of, parse_id, refuse, variant
from .languages import LANGUAGES
from .rich_text import COLORS, expression, rich_text, url

MAX_BLOCKS = 1000
MAX_DEPTH = 3

NESTING = ("paragraph", "quote", "toggle", "bulleted_list_item", "numbered_list_item")
HEADINGS = ("heading_1", "heading_2", "heading_3", "heading_4")
MEDIA = ("image", "pdf", "file", "audio", "video")
NOT_MODELLED = ("column_list", "column", "synced_block", "link_to_page", "template")

# Each type's required and optional fields.
SHAPES = {
    **dict.fromkeys(NESTING, (["rich_text"], ["color", "children"])),
    **dict.fromkeys(HEADINGS, (["rich_text"], ["color", "children", "is_toggleable"])),
    **dict.fromkeys(MEDIA, ([], ["type", "external", "file_upload", "caption"])),
    "file": ([], ["type", "external", "file_upload", "caption", "name"]),
    "callout": (["rich_text"], ["color", "children", "icon"]),
    "to_do": (["rich_text"], ["color", "children", "checked"]),
    "code": (["rich_text", "language"], ["caption"]),
    "equation": (["expression"], []),
    "table": (["table_width", "children"], ["has_column_header", "has_row_header"]),
    "table_row": (["cells"], []),
    "bookmark": (["url"], ["caption"]),
    "embed": (["url"], ["caption"]),
    "table_of_contents": ([], ["color"]),
    "divider": ([], []),
    "breadcrumb": ([], []),
}
DEFAULTS = {
    "color": "default",
    "caption": [],
    "checked": False,
    "is_toggleable": False,
    "has_column_header": False,
    "has_row_header": False,
}


@dataclass
class Draft:
    kind: str
    body: dict
    children: list

    def size(self):
        return 1 + sum(child.size() for child in self.children)


def icon(value, where):
    if value is not None:
        kind = variant(value, ("emoji", "external", "file_upload"), where)
        return fields(value, where, [kind], ["type"]) | {"type": kind}
    return None


def _external(value, where):
    address = urlsplit(url(fields(value, where, ["url"])["url"], f"{where}.url"))
    # Notion would show a broken image. Refusing lets a test see that a Canvas link got here.
    if address.scheme not in ("http", "https") or address.hostname in ("127.0.0.1", "localhost"):
        raise invalid(f"{where}.url", "be a public URL")
    return value


def _upload(value, where):
    return {"id": parse_id(fields(value, where, ["id"])["id"], f"{where}.id")}


def _width(value, where):
    if expect(value, int, where) < 1:
        raise invalid(where, "be ≥ `1`")
    return value


CHECKS = {
    "rich_text": rich_text,
    "caption": rich_text,
    "cells": lambda value, where: [rich_text(*cell) for cell in array(value, where)],
    "color": lambda value, where: one_of(value, COLORS, where),
    "language": lambda value, where: one_of(value, LANGUAGES, where),
    "expression": expression,
    "url": url,
    "icon": icon,
    "external": _external,
    "file_upload": _upload,
    "table_width": _width,
    **dict.fromkeys(["type", "name"], lambda value, where: expect(value, str, where)),
    **dict.fromkeys(
        ["checked", "is_toggleable", "has_column_header", "has_row_header"],
        lambda value, where: expect(value, bool, where),
    ),
}


def read_blocks(notion, children, parent_kind, parent_body):
    drafts = _children(notion, children, "body.children", 1, parent_kind, parent_body)
    at_most(MAX_BLOCKS, sum(draft.size() for draft in drafts), "body.children (nested included)")
    return drafts


def _children(notion, children, where, depth, parent_kind, parent_body):
    drafts = [_block(notion, block, place, depth) for block, place in array(children, where)]
    if drafts and not _holds_children(parent_kind, parent_body):
        raise refuse(400, f"Block type {parent_kind} does not support children.")
    for draft in drafts:
        if (draft.kind == "table_row") != (parent_kind == "table"):
            raise refuse(400, "A table holds only table rows, and nothing else holds them.")
        if draft.kind == "table_row" and len(draft.body["cells"]) != parent_body["table_width"]:
            raise refuse(400, "Number of cells in table row must match the table width.")
    return drafts


def _holds_children(kind, body):
    if kind in HEADINGS:
        return body["is_toggleable"]
    return kind in (*NESTING, "callout", "to_do", "table", "child_page")


def _block(notion, block, where, depth):
    kind = variant(block, (*SHAPES, *NOT_MODELLED), where)
    if kind in NOT_MODELLED:
        raise Unsupported(f"{kind} blocks")
    fields(block, where, [kind], ["type", "object"])
    where = f"{where}.{kind}"
    required, optional = SHAPES[kind]
    given = dict(fields(block[kind], where, required, optional))
    # This also keeps a table, which needs its rows, off the last level.
    if "children" in given and depth == MAX_DEPTH:
        raise invalid(f"{where}.children", "be not present")
    nested = given.pop("children", [])

    body = {name: DEFAULTS[name] for name in optional if name in DEFAULTS}
    body |= {name: CHECKS[name](value, f"{where}.{name}") for name, value in given.items()}
    if kind in MEDIA:
        _check_source(notion, kind, body, where)
    children = _children(notion, nested, f"{where}.children", depth + 1, kind, body)
    if kind == "table" and not children:
        raise invalid(f"{where}.children.length", "be ≥ `1`, instead was `0`")
    return Draft(kind, body, children)


def _check_source(notion, kind, body, where):
    body["type"] = source = variant(body, ("external", "file_upload"), where)
    fields(body, where, [source], ["type", "caption", "name"])
    if source == "file_upload":
        upload = notion.uploads.get(body[source]["id"])
        if not upload:
            raise refuse(400, f"Could not find file_upload with ID: {body[source]['id']}.")
        upload.check_suits(kind)
