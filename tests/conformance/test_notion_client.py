"""The `notion-client` package, written against real Notion, works against the fake."""

from contextlib import closing

import pytest
from notion_client import APIResponseError, Client
from notion_client.helpers import collect_paginated_api, extract_page_id, is_full_page

from .client import TOKEN
from .notion_blocks import block, paragraph, table, text


@pytest.fixture
def api(notion):
    with closing(Client(auth=TOKEN, base_url=notion.origin)) as client:
        yield client


def create(api, parent, *children):
    properties = {"title": {"title": [text("Essay 1")]}}
    return api.pages.create(parent={"page_id": parent}, properties=properties, children=children)


def test_creates_a_page_that_its_parent_lists(notion, api):
    parent = notion.add_page()
    page = create(
        api,
        parent.replace("-", ""),
        paragraph(text("Let "), {"equation": {"expression": "x"}}, children=[table(2, "ab")]),
        block("equation", expression="x^2"),
        block("code", rich_text=[text("pass")], language="python", caption=[text("Hint")]),
    )
    assert is_full_page(page)
    assert extract_page_id(page["url"]) == page["id"]
    assert notion.text(page["id"]) == "Let x\na\tb\nx^2\npass\nHint"
    (listed,) = api.blocks.children.list(parent)["results"]
    assert listed["child_page"] == {"title": "Essay 1"}
    assert listed["created_by"]["id"] == api.users.me()["id"]


def test_appends_and_pages_through_blocks(notion, api):
    page, ids = notion.add_page(), []
    for _ in range(3):
        made = api.blocks.children.append(page, children=[paragraph(text())] * 70)["results"]
        ids += [each["id"] for each in made]
    listed = collect_paginated_api(api.blocks.children.list, block_id=page)
    assert len(ids) == 210
    assert [each["id"] for each in listed] == ids


def test_inserts_and_deletes_blocks(notion, api):
    page = notion.add_page()
    first, _ = (notion.add_paragraph(page, content) for content in "ad")
    api.blocks.children.append(page, children=[paragraph(text(c)) for c in "bc"], after=first)
    api.blocks.delete(first)
    assert api.blocks.retrieve(first)["in_trash"]
    assert notion.text(page) == "b\nc\nd"


def test_renames_and_trashes_a_page(notion, api):
    parent = notion.add_page()
    page = create(api, parent)["id"]
    api.pages.update(page, properties={"title": [text("Done")]})
    assert (notion.child_pages(parent), notion.title(page)) == ([page], "Done")
    api.pages.update(page, in_trash=True)
    assert api.pages.retrieve(page)["in_trash"]
    assert notion.child_pages(parent) == []


def test_uploads_and_attaches_a_file(notion, api):
    content = b"\r\n\x89PNG\r\n--\n\r\n"
    id = api.file_uploads.create(filename="a.png")["id"]
    api.file_uploads.send(id, file=("a.png", content, "image/png"))
    page = create(api, notion.add_page(), block("image", file_upload={"id": id}))["id"]
    assert notion.tree(page)[0]["image"]["file_upload"] == {"id": id}
    assert api.blocks.children.list(page)["results"][0]["image"]["type"] == "file"
    assert notion.uploads[id].content == content


def test_recognises_an_unshared_page(notion, api):
    with pytest.raises(APIResponseError) as caught:
        create(api, notion.add_page(shared=False))
    assert caught.value.code == "object_not_found"


def test_retries_an_injected_rate_limit(notion, api):
    # Longer than the package's own first wait.
    notion.fail("GET", "/users/me", 429, headers={"Retry-After": 2})
    api.users.me()
    assert [request.status for request in notion.requests] == [429, 200]
