"""CANVAS_USE_MCP: listing through a third party's Canvas MCP server, with REST behind it."""

import pytest

from fakes.canvas_mcp import FakeCanvasMcp
from samples import CODING, CREATE, only

LIST = ("list-assignments", "--course-id", 1)


@pytest.fixture
def hosted(homeroom, canvas):
    canvas.add_assignment(1, 5, "Lab 1", description=CODING, due_at="2031-01-01T00:00:00Z")
    with FakeCanvasMcp(canvas) as fake:
        homeroom.env |= {"CANVAS_USE_MCP": "true", "CANVAS_MCP_URL": fake.url}
        yield fake
    fake.assert_clean()
    assert not fake.sent_to_default_school
    assert not any(request.query for request in fake.requests)


def test_it_is_off_unless_asked_for(homeroom, hosted):
    del homeroom.env["CANVAS_USE_MCP"]
    assert homeroom.json("list-courses")["courses"] and not hosted.requests


def test_courses_and_assignments_come_from_it_in_the_usual_shapes(homeroom, canvas, hosted):
    course = only(homeroom.json("list-courses")["courses"])
    listed = only(homeroom.json(*LIST)["assignments"])
    assert hosted.called == ["get_courses", "get_course_assignments"] and not canvas.requests
    assert (course["id"], course["name"]) == (1, "Data Structures")
    homeroom.env["CANVAS_USE_MCP"] = "false"
    direct = only(homeroom.json(*LIST)["assignments"])
    assert listed.keys() == direct.keys()
    for key in ("id", "name", "description", "due_at", "is_completed"):
        assert listed[key] == direct[key]


@pytest.mark.parametrize("status", [None, 401, 200])
def test_rest_answers_when_it_fails(homeroom, hosted, status):
    hosted.fail("POST", "/", status, times=None)
    assert only(homeroom.json(*LIST)["assignments"])["id"] == 5 and hosted.requests


def test_its_prose_is_not_taken_for_an_answer(homeroom, canvas, hosted):
    assert "Canvas" in homeroom.fails("list-assignments", "--course-id", 404)
    assert hosted.called == ["get_course_assignments"] and canvas.requests


def test_rest_answers_when_there_may_be_a_second_page(homeroom, canvas, hosted):
    for number in range(100):
        canvas.add_course(name=f"Course {number}")
        canvas.add_assignment(1)
    assert len(homeroom.json("list-courses")["courses"]) == 101
    assert len(homeroom.json(*LIST)["assignments"]) == 101 and len(hosted.called) == 2


def test_rest_answers_when_the_user_may_have_submitted(homeroom, canvas, hosted):
    mine = {"workflow_state": "submitted", "submitted_at": "2026-02-01T00:00:00Z"}
    canvas.add_assignment(1, 6, has_submitted_submissions=True, submission=mine)
    canvas.add_assignment(1, 7, has_submitted_submissions=True)
    listed = homeroom.json(*LIST)["assignments"]
    assert [each["id"] for each in listed if each["is_completed"]] == [6] and hosted.called


def test_creating_always_uses_rest(homeroom, hosted):
    assert homeroom.json(*CREATE, "--to", "lab")["assignment"]["id"] == 5 and not hosted.requests


def test_a_signed_in_users_token_never_goes_to_it(homeroom, canvas, github, hosted, serve):
    homeroom.use_login(canvas)
    http = serve().http()
    tokens = {"canvas_token": "canvas-token", "github_token": "github-token"}
    http.post("/auth/session", tokens | {"github_username": "ada"})
    assert http.get("/courses")["courses"] and http.get("/courses/1/assignments")["assignments"]
    assert not hosted.requests
