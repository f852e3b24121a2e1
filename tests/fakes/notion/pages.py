"""Routes for pages and their blocks."""

from ..messages import Unsupported
from ..routes import Routes
from . import views
from .blocks import icon, read_blocks
from .errors import expect, fields, invalid, parse_id, read_body, refuse, variant
from .rich_text import rich_text
from .workspace import this_minute

PAGE_FIELDS = ["properties", "icon", "cover"]

route = Routes()


@route("GET", "/users/me")
def get_user(notion, request):
    return views.me(notion, request.caller)


@route("POST", "/pages")
def create_page(notion, request):
    body = read_body(request, ["parent"], [*PAGE_FIELDS, "children", "markdown"])
    if "markdown" in body:
        if "children" in body:
            raise invalid("body.markdown", "be not present beside `children`")
        raise Unsupported("Markdown bodies")
    title, decoration = _title(body), _decoration(body)
    drafts = read_blocks(notion, body.get("children", []), "child_page", {})
    parent = _parent(notion, request, body["parent"])
    notion.spend_blocks(request, 1 + sum(draft.size() for draft in drafts))

    page = notion.add_node("child_page", {}, parent, request.caller.id)
    page.set_title(title or [])
    page.decoration |= decoration
    for draft in drafts:
        _store(notion, request, draft, page)
    return views.page(request, page)


@route("GET", "/pages/:id")
def get_page(notion, request, id):
    return views.page(request, _open(notion, request, id, "page"))


@route("PATCH", "/pages/:id")
def update_page(notion, request, id):
    page = _open(notion, request, id, "page")
    trash_fields = views.trash_fields(request)
    body = read_body(request, optional=PAGE_FIELDS + trash_fields)
    title, decoration = _title(body), _decoration(body)
    flags = [expect(body[name], bool, f"body.{name}") for name in trash_fields if name in body]
    if not flags or (flags[0] and (title is not None or decoration)):
        _check_editable(page)

    if flags:
        page.in_trash = flags[0]
    if title is not None:
        page.set_title(title)
    page.decoration |= decoration
    page.edited_time = this_minute()
    return views.page(request, page)


@route("GET", "/blocks/:id")
def get_block(notion, request, id):
    return views.block(notion, request, _open(notion, request, id, "block"))


@route("DELETE", "/blocks/:id")
def delete_block(notion, request, id):
    block = _open(notion, request, id, "block")
    _check_editable(block)
    block.in_trash = True
    return views.block(notion, request, block)


@route("GET", "/blocks/:id/children")
def list_children(notion, request, id):
    children = _open(notion, request, id, "block").live_children()
    size = request.number("page_size", 0) if "page_size" in request.query else 100
    if not 1 <= size <= 100:
        raise invalid("query.page_size", "be a number from 1 to 100")
    ids = [child.id for child in children]
    cursor = request.param("start_cursor")
    if cursor is not None and cursor not in ids:
        raise invalid("query.start_cursor", "be a cursor from an earlier reply")
    start = ids.index(cursor) if cursor else 0
    following = ids[start + size] if start + size < len(ids) else None
    return views.block_list(notion, request, children[start : start + size], following)


@route("PATCH", "/blocks/:id/children")
def append_children(notion, request, id):
    parent = _open(notion, request, id, "block")
    placing = ["position"] if views.is_newest(request) else ["position", "after"]
    body = read_body(request, ["children"], placing)
    drafts = read_blocks(notion, body["children"], parent.kind, parent.body)
    _check_editable(parent)
    index = _insertion_index(parent, body)
    notion.spend_blocks(request, sum(draft.size() for draft in drafts))

    made = [_store(notion, request, draft, parent, at) for at, draft in enumerate(drafts, index)]
    parent.edited_time = this_minute()
    return views.block_list(notion, request, made, None)


def _open(notion, request, id, noun, where=None):
    node = notion.nodes.get(parse_id(id, where or f"path.{noun}_id"))
    visible = node and (request.caller.personal or any(n.shared for n in node.lineage()))
    if not visible or (noun == "page" and node.kind != "child_page"):
        advice = "Make sure the relevant pages and databases are shared with your integration."
        raise refuse(404, f"Could not find {noun} with ID: {id}. {advice}")
    return node


def _check_editable(node):
    if any(each.in_trash for each in node.lineage()):
        raise refuse(400, "Can't edit block that is archived. You must unarchive it first.")


def _parent(notion, request, given):
    kind = variant(given, ("page_id", "workspace", "database_id", "data_source_id"), "body.parent")
    fields(given, "body.parent", [kind], ["type"])
    if kind == "page_id":
        parent = _open(notion, request, given[kind], "page", "body.parent.page_id")
        _check_editable(parent)
        return parent
    if kind != "workspace":
        raise Unsupported("databases")
    if not request.caller.personal:
        raise refuse(400, "An internal connection cannot create a page at the workspace level.")
    return None


def _title(body):
    title = fields(body.get("properties", {}), "body.properties", optional=["title"]).get("title")
    where = "body.properties.title"
    if isinstance(title, dict):
        title, where = fields(title, where, ["title"], ["type", "id"])["title"], f"{where}.title"
    return None if title is None else rich_text(title, where)


def _decoration(body):
    return {name: icon(body[name], f"body.{name}") for name in ("icon", "cover") if name in body}


def _insertion_index(parent, body):
    position = body.get("position", {"type": "end"})
    if "after" in body:
        position = {"after_block": {"id": body["after"]}}
    kind = variant(position, ("start", "end", "after_block"), "body.position")
    if kind != "after_block":
        return 0 if kind == "start" else len(parent.children)
    where = "body.position.after_block"
    after = parse_id(fields(position.get(kind), where, ["id"])["id"], f"{where}.id")
    for index, child in enumerate(parent.children):
        if child.id == after and not child.in_trash:
            return index + 1
    raise invalid(f"{where}.id", "be a child of the block")


def _store(notion, request, draft, parent, index=None):
    node = notion.add_node(draft.kind, draft.body, parent, request.caller.id, index)
    for child in draft.children:
        _store(notion, request, child, node)
    return node
