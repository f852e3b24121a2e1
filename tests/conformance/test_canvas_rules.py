import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from html import unescape

import pytest

from fakes import FakeCanvas

from .client import ANONYMOUS, TOKEN, bearer, get

COURSE = "/api/v1/courses/1"


def test_the_profile_has_the_time_zone(canvas):
    assert get(canvas, "/api/v1/users/self/profile").json["time_zone"] == "Europe/London"


def test_a_request_without_a_user_agent_gets_html(canvas):
    response = get(canvas, COURSE, {"User-Agent": None})
    assert (response.status, response.headers.get_content_type()) == (403, "text/html")


@pytest.mark.parametrize(("query", "rows"), [("", 10), ("?per_page=7", 7), ("?per_page=500", 100)])
def test_pages_have_a_default_size_and_a_cap(canvas, query, rows):
    for _ in range(101):
        canvas.add_assignment(1)
    assert len(get(canvas, f"{COURSE}/assignments{query}").json) == rows


def test_links_vary_and_cannot_be_guessed(canvas):
    assert 'rel="last"' in get(canvas, "/api/v1/courses").headers["Link"]
    canvas.omit_last_link, canvas.link_header = True, "link"
    assert 'rel="last"' not in dict(get(canvas, "/api/v1/courses").headers)["link"]
    assert get(canvas, "/api/v1/courses?page=2").status == 400


def test_the_twelfth_parallel_request_is_throttled(canvas):
    holds = [canvas.hold(skip=n) for n in range(11)]
    with ThreadPoolExecutor(11) as pool:
        pending = [pool.submit(get, canvas, COURSE) for _ in holds]
        assert all(hold.reached.wait(10) for hold in holds)
        refused = get(canvas, COURSE)
        for hold in holds:
            hold.release()
    assert {each.result().status for each in pending} == {200}
    assert refused.status == 403
    assert b"Rate Limit Exceeded" in refused.body
    assert "Retry-After" not in refused.headers
    assert float(get(canvas, COURSE).headers["X-Rate-Limit-Remaining"]) > 590


def test_ids_can_exceed_a_double_and_come_as_strings_on_request():
    with FakeCanvas(shard=1000) as canvas:
        canvas.add_user(TOKEN)
        id = canvas.add_course()["id"]
        path = f"/api/v1/courses/1000~{id % 10**13}"
        assert get(canvas, path).json["id"] == id > 2**53
        strings = {"Accept": "application/json+canvas-string-ids"}
        assert get(canvas, path, strings).json["id"] == str(id)


def test_a_scoped_token_is_confined_and_may_lose_includes(canvas):
    scope = "url:GET|/api/v1/courses/:course_id/assignments"
    canvas.add_user("scoped", scopes=[scope], allow_includes=False)
    canvas.add_assignment(1)
    refused = get(canvas, COURSE, bearer("scoped"))
    assert (refused.status, refused.headers["WWW-Authenticate"]) == (401, None)
    (row,) = get(canvas, f"{COURSE}/assignments?include[]=submission", bearer("scoped")).json
    assert "submission" not in row


@pytest.mark.parametrize(
    ("fields", "locked", "readable"),
    [
        ({"unlock_at": "2027-01-01T00:00:00Z"}, False, True),
        ({"unlock_at": "2027-03-01T00:00:00Z"}, True, False),
        ({"lock_at": "2027-01-01T00:00:00Z"}, True, True),
        ({"locked": True}, True, False),
    ],
)
def test_only_a_lock_that_has_yet_to_open_hides_the_description(canvas, fields, locked, readable):
    canvas.now = datetime(2027, 2, 1, tzinfo=UTC)
    canvas.add_assignment(1, 5, **fields)
    row = get(canvas, f"{COURSE}/assignments/5").json
    assert row["locked_for_user"] == ("lock_info" in row) == locked
    assert (row["description"] is not None) == readable


def test_a_large_module_omits_its_items(canvas):
    for count in (100, 101):
        canvas.add_module(1, items=[{"type": "SubHeader", "title": "Part"}] * count)
    small, large = get(canvas, f"{COURSE}/modules?include[]=items").json
    assert len(small["items"]) == 100
    assert "items" not in large
    assert len(get(canvas, large["items_url"]).json) == 10


def test_page_bodies_count_as_viewed_and_locked_pages_have_none(canvas):
    canvas.add_page(1, "Open")
    canvas.add_page(1, "Shut", locked=True)
    assert ["body" in row for row in get(canvas, f"{COURSE}/pages").json] == [False, False]
    rows = get(canvas, f"{COURSE}/pages?include[]=body").json
    assert ["body" in row for row in rows] == [True, False]
    assert canvas.viewed_pages == ["open"]


def test_hidden_tabs_refuse_lists_but_not_single_items(canvas):
    canvas.add_course(1, hidden_tabs=["pages", "files"])
    canvas.add_page(1, "Notes")
    canvas.add_file(1, 9)
    paths = ["pages", "pages/notes", "files", "files/9"]
    assert [get(canvas, f"{COURSE}/{path}").status for path in paths] == [404, 200, 403, 200]


def test_a_locked_file_has_no_url_and_cannot_be_downloaded(canvas):
    canvas.add_file(1, 9, locked=True)
    assert get(canvas, "/api/v1/files/9").json["url"] == ""
    assert get(canvas, "/files/9/download").status == 403


def test_without_verifiers_an_anonymous_download_is_a_sign_in_page(canvas):
    canvas.add_file(1, 9)
    url = get(canvas, "/api/v1/files/9").json["url"]
    assert get(canvas, url, ANONYMOUS).status == 302
    canvas.verifiers = False
    response = get(canvas, url, ANONYMOUS)
    assert (response.status, response.headers.get_content_type()) == (200, "text/html")
    assert get(canvas, url).status == 302


def test_the_store_notices_a_forwarded_token(canvas):
    image = canvas.file_image(canvas.add_file(1, name="a.png", content=b"PNG"))
    redirect = get(canvas, unescape(re.search('src="(.*?)"', image)[1]))
    assert get(canvas.store, redirect.headers["Location"]).body == b"PNG"
    assert canvas.store.saw_authorization
