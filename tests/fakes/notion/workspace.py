"""The tree of pages and blocks, and the ways a test reads and edits it."""

import copy
import re
import uuid
from datetime import UTC, datetime

from .rich_text import plain, rich_text

PERSON_ID = "11111111-1111-4111-8111-111111111111"


def this_minute():
    # Notion rounds down to the minute, so times cannot order two quick writes.
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:00.000Z")


class Node:
    """A block. A page is a block of type `child_page`."""

    def __init__(self, kind, body, parent, author):
        self.id = str(uuid.uuid4())
        self.kind = kind
        self.body = body
        self.parent = parent
        self.author = self.editor = author
        self.created_time = self.edited_time = this_minute()
        self.children = []
        self.title = []
        self.decoration = {"icon": None, "cover": None}
        self.in_trash = False
        self.shared = False

    @property
    def url(self):
        words = re.findall(r"[A-Za-z0-9]+", plain(self.title))
        return f"https://www.notion.so/{'-'.join([*words, self.id.replace('-', '')])}"

    def set_title(self, title):
        self.title = title
        self.body = {"title": plain(title)}

    def lineage(self):
        return [self, *(self.parent.lineage() if self.parent else [])]

    def live_children(self):
        return [child for child in self.children if not child.in_trash]


class Workspace:
    """Ids may be given with or without dashes."""

    def __init__(self):
        self.nodes = {}
        self.uploads = {}

    def add_page(self, title="School", parent=None, shared=True):
        """Adds a page as a person would, and returns its id. Sharing reaches all below it."""
        page = self.add_node("child_page", {}, parent and self.node(parent), PERSON_ID)
        page.set_title(rich_text([{"text": {"content": title}}], "title"))
        page.shared = shared
        return page.id

    def add_paragraph(self, parent, text, after=None):
        """Types a paragraph, by default at the end, as a student would, and returns its id."""
        body = {"rich_text": rich_text([{"text": {"content": text}}], "text"), "color": "default"}
        index = after and self.node(parent).children.index(self.node(after)) + 1
        return self.add_node("paragraph", body, self.node(parent), PERSON_ID, index).id

    def find(self, parent, start):
        """The id of the first block directly below whose text starts so."""
        children = self.node(parent).live_children()
        return next(c.id for c in children if plain(c.body.get("rich_text", [])).startswith(start))

    def retype(self, id, text, **annotations):
        """Replaces a block's text, as a student would."""
        node, item = self.node(id), {"text": {"content": text}, "annotations": annotations}
        node.body["rich_text"] = rich_text([item], "text")
        node.editor, node.edited_time = PERSON_ID, this_minute()

    def trash(self, id):
        self.node(id).in_trash = True

    def node(self, id):
        return self.nodes[str(uuid.UUID(id))]

    def title(self, page_id):
        return plain(self.node(page_id).title)

    def child_pages(self, parent_id):
        """The ids of the pages directly below, leaving out those in the trash."""
        children = self.node(parent_id).live_children()
        return [child.id for child in children if child.kind == "child_page"]

    def tree(self, page_id):
        """The page's blocks, each with its `children`. Child pages are not entered."""
        return [
            {
                "id": child.id,
                "type": child.kind,
                child.kind: copy.deepcopy(child.body),
                "children": [] if child.kind == "child_page" else self.tree(child.id),
            }
            for child in self.node(page_id).live_children()
        ]

    def text(self, page_id):
        """All the text in order: a line for each block or caption, with tabs between cells."""
        return "\n".join(_lines(self.tree(page_id)))

    def add_node(self, kind, body, parent, author, index=None):
        node = Node(kind, body, parent, author)
        self.nodes[node.id] = node
        if parent:
            parent.children.insert(len(parent.children) if index is None else index, node)
        return node


def _lines(blocks):
    for block in blocks:
        body = block[block["type"]]
        if "rich_text" in body:
            yield plain(body["rich_text"])
        if "cells" in body:
            yield "\t".join(map(plain, body["cells"]))
        yield from (body[name] for name in ("expression", "title") if name in body)
        if body.get("caption"):
            yield plain(body["caption"])
        yield from _lines(block["children"])
