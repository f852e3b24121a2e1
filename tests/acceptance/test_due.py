"""`due`: what is still to hand in, as a list and as a calendar."""

import re

import pytest

from mcp_sessions import Stdio
from samples import in_days, only


def names(result):
    return [each["name"] for each in result["assignments"]]


def events(calendar):
    """Each event's properties, having checked the lines against RFC 5545."""
    *lines, end = calendar.split(b"\r\n")
    assert (lines[0], lines[-1], end) == (b"BEGIN:VCALENDAR", b"END:VCALENDAR", b"")
    assert all(len(line) <= 75 and line.decode().isprintable() for line in lines)
    text = calendar.decode().replace("\r\n ", "")
    assert "\r\nVERSION:2.0\r\n" in text and "\r\nPRODID:" in text
    bodies = re.findall(r"BEGIN:VEVENT\r\n(.*?)END:VEVENT", text, re.DOTALL)
    return [dict(re.findall(r"([A-Z-]+)[^:]*:(.*)\r\n", body)) for body in bodies]


def test_work_of_every_course_comes_soonest_first_and_undated_last(homeroom, canvas):
    canvas.add_course(2, "Poetry")
    canvas.add_assignment(1, name="Undated")
    canvas.add_assignment(1, name="Far", due_at=in_days(200))
    near = canvas.add_assignment(2, name="Near", due_at=in_days(1), points_possible=7.5)
    canvas.add_assignment(1, name="Overdue", due_at=in_days(-1))
    result = homeroom.json("due")
    assert names(result) == ["Overdue", "Near", "Far", "Undated"]
    assert [each["overdue"] for each in result["assignments"]] == [True, False, False, False]
    expected = {
        "course_id": 2,
        "course_name": "Poetry",
        "id": near["id"],
        "name": "Near",
        "due_at": near["due_at"],
        "overdue": False,
        "points_possible": 7.5,
        "url": near["html_url"],
    }
    assert result["assignments"][1].items() >= expected.items()
    assert len(homeroom.run("due").stdout.splitlines()) == 4


@pytest.mark.parametrize(("days", "listed"), [(30, ["Soon", "Later"]), (7, ["Soon"]), (1, [])])
def test_days_reaches_as_far_as_it_says(homeroom, canvas, days, listed):
    canvas.add_assignment(1, name="Later", due_at=in_days(20))
    canvas.add_assignment(1, name="Soon", due_at=in_days(2))
    assert names(homeroom.json("due", "--days", days)) == listed


@pytest.mark.parametrize("days", ["-1", "soon"])
def test_days_must_be_a_count(homeroom, canvas, days):
    assert "days" in homeroom.fails("due", "--days", days, code=2)


def test_work_that_is_done_excused_or_closed_is_left_out(homeroom, canvas):
    canvas.hand_in(canvas.add_assignment(1), 7, body="Done")
    canvas.give_grade(canvas.add_assignment(1, submission_types=["on_paper"]), 7, 90)
    canvas.add_assignment(1, submission={"excused": True})
    canvas.add_assignment(1, due_at=in_days(-2), lock_at=in_days(-1))
    canvas.add_assignment(1, name="Open", due_at=in_days(-2), lock_at=in_days(1))
    canvas.add_assignment(1, name="Not yet open", due_at=in_days(9), unlock_at=in_days(2))
    canvas.hand_in(
        canvas.add_assignment(1, name="Theirs", has_submitted_submissions=True), 8, url="x"
    )
    assert names(homeroom.json("due")) == ["Open", "Not yet open", "Theirs"]


def test_courses_that_one_teaches_has_finished_or_cannot_open_are_left_out(homeroom, canvas):
    canvas.enroll(7, canvas.add_course(2), "teacher")
    canvas.add_course(3, enrollment_state="completed")
    canvas.add_course(4, restricted=True)
    for course in (2, 3, 4):
        canvas.add_assignment(course, due_at=in_days(1))
    assert homeroom.json("due") == {"assignments": [], "warnings": []}


def test_many_courses_and_pages_do_not_trip_the_throttle(homeroom, canvas):
    canvas.max_per_page, canvas.delay = 5, 0.01
    for course in range(2, 16):
        canvas.add_course(course)
        for _ in range(6):
            canvas.add_assignment(course)
    assert len(names(homeroom.json("due"))) == 84
    assert {request.status for request in canvas.requests} == {200}


def test_a_course_that_fails_is_named_and_the_rest_are_listed(homeroom, canvas):
    canvas.add_course(2, "Poetry")
    canvas.add_assignment(1, name="Lab")
    canvas.fail("GET", "courses/2/assignments", 403, times=None)
    result = homeroom.json("due", code=1)
    assert names(result) == ["Lab"] and "Poetry" in only(result["warnings"])


def test_the_calendar_escapes_and_folds_and_keeps_an_events_id_when_it_moves(homeroom, canvas):
    title = "Sets; maps, a\\b\r\n" + "é" * 60
    lab = canvas.add_assignment(1, name=title, due_at="2035-01-16T04:59:00Z")
    canvas.add_assignment(1, name="Undated")
    homeroom.run("due", "--ics", "due.ics")
    first = only(events((homeroom.folder / "due.ics").read_bytes()))
    assert r"Sets\; maps\, a\\b" in first["SUMMARY"] and "é" * 60 in first["SUMMARY"]
    assert first["DTSTART"] == "20350116T045900Z" and first["DTSTAMP"]
    lab["due_at"] = "2035-02-01T12:00:00Z"
    printed = homeroom.run("due", "--ics").stdout.replace("\n", "\r\n").encode()
    assert only(events(printed)).items() >= {("UID", first["UID"]), ("DTSTART", "20350201T120000Z")}


def test_http_and_mcp_give_what_the_command_does(homeroom, canvas, serve):
    for days in (2, 20):
        canvas.add_assignment(1, due_at=in_days(days))
    http, expected = serve().http(), homeroom.json("due", "--days", 7)
    with Stdio(homeroom) as session:
        assert session.open().call("list_due", days=7) == http.get("/due?days=7") == expected
    calendar = http.request("GET", "/due.ics")
    assert calendar.headers["Content-Type"].startswith("text/calendar")
    assert len({event["UID"] for event in events(calendar.content)}) == 2
