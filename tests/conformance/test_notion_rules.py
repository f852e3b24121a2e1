import pytest

from fakes import Budget

from .client import TOKEN, bearer, call, get
from .notion_blocks import block, nested, paragraph, table, text

NEWEST = {"Notion-Version": "2026-03-11"}
SITE = "https://example.edu/"
MIB = 1024 * 1024


def append(notion, parent, *children):
    return call(notion, "PATCH", f"/blocks/{parent}/children", {"children": children})


def start_upload(notion, filename):
    return call(notion, "POST", "/file_uploads", {"filename": filename})


def send(notion, upload, content=b"x", content_type="text/plain"):
    head = 'Content-Disposition: form-data; name="file"; filename="a"\r\n'
    head += f"Content-Type: {content_type}"
    body = b"--edge\r\n%s\r\n\r\n%s\r\n--edge--\r\n" % (head.encode(), content)
    headers = {"Content-Type": "multipart/form-data; boundary=edge"}
    return call(notion, "POST", upload["upload_url"], body, headers)


def many(count):
    """So many blocks in all, in arrays of at most 100."""
    full, rest = divmod(count, 100)
    return [paragraph(children=[paragraph()] * 99)] * full + [paragraph()] * rest


LIMITS = {
    "blocks in an array": (100, lambda n: [paragraph()] * n),
    "table rows": (100, lambda n: [table(1, *"x" * n)]),
    "rich text items": (100, lambda n: [paragraph(*[text()] * n)]),
    "characters": (2000, lambda n: [paragraph(text("é" * n))]),
    "emoji": (1000, lambda n: [paragraph(text("😀" * n))]),
    "url": (2000, lambda n: [paragraph(text(url=SITE.ljust(n, "x")))]),
    "inline equation": (1000, lambda n: [paragraph({"equation": {"expression": "x" * n}})]),
    "equation": (1000, lambda n: [block("equation", expression="x" * n)]),
    "blocks in a request": (1000, many),
    "body size": (80, lambda n: [paragraph(*[text("x" * 2000)] * 3)] * n),
    "nesting": (3, lambda n: [nested(n, paragraph())]),
    "table depth": (2, lambda n: [nested(n, table(1, "x"))]),
    "cells": (2, lambda n: [table(2, "x" * n)]),
}


@pytest.mark.parametrize(("limit", "build"), LIMITS.values(), ids=LIMITS)
def test_a_limit_is_allowed_and_one_more_fails_the_whole_request(notion, limit, build):
    page = notion.add_page()
    refused = append(notion, page, *build(limit + 1))
    assert (refused.status, refused.json["code"]) == (400, "validation_error")
    assert notion.tree(page) == []
    assert append(notion, page, *build(limit)).status == 200


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (block("paragraph", rich_text=None), "body.children[0].paragraph.rich_text should"),
        (block("heading_5", rich_text=[]), "heading_5"),
        (block("heading_1", rich_text=[], children=[paragraph()]), "does not support children"),
        (block("code", rich_text=[], language="cpp"), "cpp"),
        (block("to_do", rich_text=[], checked=1), "boolean"),
        (block("table_row", cells=[]), "table rows"),
        (block("table", table_width=1, children=[paragraph()]), "table rows"),
        (table(0, ""), "table_width"),
        (table(1), "children.length"),
        (table(2, "x"), "table width"),
        (paragraph(text() | {"link": {"url": SITE}}), "link should be not present"),
        (paragraph(text() | {"annotations": {"color": "teal"}}), "teal"),
        (block("image", external={"url": "http://127.0.0.1/files/1"}), "public"),
        (block("image", file_upload={"id": "0" * 32}), "Could not find"),
        *(
            (paragraph(text(url=url)), "Invalid URL for link")
            for url in ("/courses/1", "#top", "example.edu", "https://", f"{SITE}a b")
        ),
    ],
)
def test_malformed_blocks_are_refused(notion, bad, message):
    response = append(notion, notion.add_page(), bad)
    assert response.status == 400
    assert message in response.json["message"]


def test_mail_links_and_languages_of_several_words_pass(notion):
    code = block("code", rich_text=[text(url="mailto:ta@example.edu")], language="plain text")
    assert append(notion, notion.add_page(), code).status == 200


def test_rows_appended_to_a_table_must_fit_it(notion):
    id = append(notion, notion.add_page(), table(1, "x")).json["results"][0]["id"]
    statuses = [append(notion, id, block("table_row", cells=[[]] * n)).status for n in (1, 2)]
    assert statuses == [200, 400]


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Notion-Version": None}, "missing_version"),
        ({"Notion-Version": "2020-01-01"}, "validation_error"),
        (bearer("wrong"), "unauthorized"),
    ],
)
def test_bad_headers_are_refused(notion, headers, code):
    assert get(notion, "/users/me", headers).json["code"] == code


def test_malformed_json_and_ids_are_refused(notion):
    assert call(notion, "POST", "/pages", b"{").json["code"] == "invalid_json"
    assert get(notion, "/pages/Essay-1").json["code"] == "validation_error"


def test_the_newest_version_drops_archived(notion):
    path = f"/pages/{notion.add_page()}"
    assert "archived" not in get(notion, path, NEWEST).json
    assert call(notion, "PATCH", path, {"archived": True}, NEWEST).status == 400
    assert call(notion, "PATCH", path, {"archived": True}).json["in_trash"]


def test_nothing_below_a_trashed_page_can_be_edited(notion):
    parent = notion.add_page()
    page = notion.add_page("Essay", parent)
    notion.trash(parent)
    assert append(notion, page, paragraph()).status == 400


def test_only_a_personal_token_reaches_unshared_pages_and_the_top_level(notion):
    page = notion.add_page(shared=False)
    for personal, statuses in [(False, (404, 400)), (True, (200, 200))]:
        notion.add_token(TOKEN, personal=personal)
        top = call(notion, "POST", "/pages", {"parent": {"workspace": True}})
        assert (get(notion, f"/pages/{page}").status, top.status) == statuses


def test_a_read_only_connection_cannot_write(notion):
    notion.add_token(TOKEN, read_only=True)
    assert append(notion, notion.add_page(), paragraph()).json["code"] == "restricted_resource"


def test_a_free_workspace_runs_out_of_blocks(notion):
    page, notion.blocks_left = notion.add_page(), 1000
    assert append(notion, page, *many(1000)).status == 200
    assert append(notion, page, paragraph()).status == 400


def test_a_spent_budget_says_how_long_to_wait(notion):
    notion.budget = Budget(2, 60)
    responses = [get(notion, "/users/me") for _ in range(3)]
    assert [each.status for each in responses] == [200, 200, 429]
    assert 0 < int(responses[-1].headers["Retry-After"]) <= 60


@pytest.mark.parametrize("filename", ["main.py", "lab.ipynb", "Makefile", "é" * 449 + ".txt"])
def test_unlisted_types_and_long_names_cannot_be_uploaded(notion, filename):
    assert start_upload(notion, filename).status == 400


def test_an_upload_must_fit_match_its_type_and_be_sent_once(notion):
    upload = start_upload(notion, "a.txt").json
    assert send(notion, upload, bytes(5 * MIB + 1)).status == 400
    assert send(notion, upload, content_type="image/png").status == 400
    assert send(notion, upload, bytes(5 * MIB)).json["status"] == "uploaded"
    assert send(notion, upload).status == 400


def test_an_upload_must_be_sent_and_suit_its_block(notion):
    page, upload = notion.add_page(), start_upload(notion, "a.txt").json

    def attach(kind):
        return append(notion, page, block(kind, file_upload={"id": upload["id"]})).status

    assert attach("file") == 400
    send(notion, upload)
    assert [attach(kind) for kind in ("image", "pdf", "file", "file")] == [400, 400, 200, 200]
