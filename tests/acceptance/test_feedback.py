"""`feedback`: the grade, rubric and comments, as far as Canvas shows them to the student."""

import pytest

from mcp_sessions import Stdio
from samples import CREATE, RUBRIC, WRITING, only

FEEDBACK = ("feedback", "--course-id", 1, "--assignment-id", 5)
MARKS = {"_1": {"points": 7.5, "rating_id": "_1_1", "comments": "Bold claim."}}


@pytest.fixture
def essay(canvas):
    rubric = [*RUBRIC, {"description": "Sources", "points": 2.5}]
    return canvas.add_assignment(
        1, 5, "Essay", description=WRITING, rubric=rubric, due_at="2026-02-01T00:00:00Z"
    )


@pytest.fixture
def graded(canvas, essay):
    submission = canvas.hand_in(essay, 7, body="Mine", submitted_at="2026-02-02T00:00:00Z")
    marked = canvas.add_file(None, name="marked.pdf")
    canvas.add_comment(submission, "See my notes.", files=[marked])
    return canvas.give_grade(essay, 7, 90, MARKS, points_deducted=10.0)


def test_the_grade_comes_with_its_penalty_rubric_and_comments(homeroom, graded):
    result = homeroom.json(*FEEDBACK)
    assert (result["status"], result["attempt"], result["late"]) == ("graded", 1, True)
    assert (result["score"], result["points_possible"], result["points_deducted"]) == (80, 100, 10)
    thesis, sources = result["rubric"]
    assert thesis == {
        "description": "Thesis",
        "points": 7.5,
        "max_points": 7.5,
        "rating": "Strong",
        "comments": "Bold claim.",
    }
    assert (sources.get("points"), sources["max_points"]) == (None, 2.5)
    comment = only(result["comments"])
    assert (comment["author"], comment["comment"]) == ("Grace Teacher", "See my notes.")
    assert "marked.pdf" in str(comment["files"]) and "verifier" not in str(result)


def test_a_workspace_names_its_assignment(homeroom, graded):
    homeroom.run(*CREATE, "--to", "essay")
    shown = homeroom.run("feedback", "essay").stdout
    assert all(part in shown for part in ("80", "Thesis", "Bold claim.", "See my notes."))
    homeroom.folder /= "essay"
    assert homeroom.json("feedback")["score"] == 80


def test_a_folder_that_is_no_workspace_is_pointed_to_link(homeroom, essay):
    assert "link" in homeroom.fails("feedback", code=2)


def test_the_status_follows_the_work(homeroom, canvas, essay):
    assert homeroom.json(*FEEDBACK)["status"] == "not_submitted"
    submission = canvas.hand_in(essay, 7, body="Mine")
    assert homeroom.json(*FEEDBACK)["status"] == "submitted"
    canvas.give_grade(essay, 7, 0)
    assert homeroom.json(*FEEDBACK).items() >= {("status", "graded"), ("score", 0)}
    submission |= {"excused": True, "score": None, "grade": None}
    assert homeroom.json(*FEEDBACK)["status"] == "excused"


def test_a_grade_that_is_held_back_does_not_read_as_zero(homeroom, essay, graded):
    essay["post_manually"], graded["posted_at"] = True, None
    result = homeroom.json(*FEEDBACK)
    assert (result["status"], result.get("score"), result["comments"]) == ("submitted", None, [])


def test_a_grade_for_an_earlier_attempt_is_marked_so(homeroom, canvas, essay, graded):
    assert homeroom.json(*FEEDBACK)["is_for_latest_attempt"]
    canvas.hand_in(essay, 7, body="Better")
    result = homeroom.json(*FEEDBACK)
    assert (result["score"], result["attempt"], result["is_for_latest_attempt"]) == (80, 2, False)


def test_a_comment_cannot_drive_the_terminal(homeroom, canvas, graded):
    canvas.add_comment(graded, "Good\x1b[2J work")
    shown = homeroom.run(*FEEDBACK).stdout
    assert "Good" in shown and "\x1b" not in shown


def test_http_and_mcp_give_what_the_command_does(homeroom, graded, serve):
    expected = homeroom.json(*FEEDBACK)
    assert serve().http().get("/courses/1/assignments/5/feedback") == expected
    with Stdio(homeroom) as session:
        assert session.open().call("get_feedback", course_id=1, assignment_id=5) == expected


def test_each_user_of_a_server_reads_their_own(school, canvas, essay):
    canvas.give_grade(essay, 41, 90)
    path = "/courses/1/assignments/5/feedback"
    assert school.sign_in("ann").get(path)["score"] == 90
    assert school.sign_in("bob").get(path).get("score") is None
