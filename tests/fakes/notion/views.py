"""Replies, in the shape of the API version that the request named."""

from urllib.parse import quote

VERSIONS = ("2022-06-28", "2025-09-03", "2026-03-11")


def is_newest(request):
    return request.headers["Notion-Version"] == VERSIONS[-1]


def trash_fields(request):
    return ["in_trash"] if is_newest(request) else ["in_trash", "archived"]


def me(notion, connection):
    return {
        "object": "user",
        "id": connection.id,
        "name": connection.name,
        "avatar_url": None,
        "type": "bot",
        "bot": {
            "owner": {"type": "workspace", "workspace": True},
            "workspace_name": "Ada's Notion",
            "workspace_limits": {"max_file_upload_size_in_bytes": notion.max_upload_bytes},
        },
    }


def page(request, node):
    return _common(request, node) | {
        "object": "page",
        "properties": {"title": {"id": "title", "type": "title", "title": node.title}},
        "url": node.url,
        "public_url": None,
        **node.decoration,
    }


def block(notion, request, node):
    body = dict(node.body)
    # An attached upload reads back as a hosted file; its id is not shown again.
    if source := body.pop("file_upload", None):
        upload = notion.uploads[source["id"]]
        url = f"https://files.notion.example/{node.id}/{quote(upload.filename)}"
        body |= {"type": "file", "file": {"url": url, "expiry_time": upload.expiry.isoformat()}}
    return _common(request, node) | {
        "object": "block",
        "has_children": bool(node.live_children()),
        "type": node.kind,
        node.kind: body,
    }


def block_list(notion, request, nodes, next_cursor):
    return {
        "object": "list",
        "results": [block(notion, request, node) for node in nodes],
        "next_cursor": next_cursor,
        "has_more": next_cursor is not None,
        "type": "block",
        "block": {},
    }


def _common(request, node):
    parent = {"type": "workspace", "workspace": True}
    if node.parent:
        key = "page_id" if node.parent.kind == "child_page" else "block_id"
        parent = {"type": key, key: node.parent.id}
    return {
        "id": node.id,
        "parent": parent,
        "created_time": node.created_time,
        "last_edited_time": node.edited_time,
        "created_by": {"object": "user", "id": node.author},
        "last_edited_by": {"object": "user", "id": node.editor},
    } | dict.fromkeys(trash_fields(request), any(each.in_trash for each in node.lineage()))
