"""The `canvasapi` package grades against the fake, and meets the traps that Canvas has."""

import pytest
from canvasapi import Canvas, exceptions

from fakes.canvas.gradebook import gradebook

from .client import TOKEN, call

pytestmark = pytest.mark.filterwarnings("ignore:Canvas may respond unexpectedly")
RELEASE = """mutation($id: ID!) {
  postAssignmentGrades(input: {assignmentId: $id, gradedOnly: true}) { progress { _id } }
}"""


@pytest.fixture
def api(canvas):
    canvas.enroll(7, 1, "teacher")
    for id in (41, 42, 43):
        canvas.add_user(f"token-{id}", id)
    return Canvas(canvas.url, TOKEN)


@pytest.fixture
def lab(canvas, api):
    def lab(**fields):
        record = canvas.add_assignment(1, 5, points_possible=10, **fields)
        canvas.hand_in(record, 41, {"a.py": "x"}, submitted_at="2026-02-02T00:00:00Z")
        return api.get_course(1).get_assignment(5)

    return lab


def column(assignment, field, **options):
    return [getattr(each, field, None) for each in assignment.get_submissions(**options)]


def wait(progress):
    return [progress.query().workflow_state for _ in range(2)][-1]


def test_lists_staff_and_every_student_even_with_no_work(api, lab):
    assert [user.id for user in api.get_course(1).get_users(enrollment_type=["teacher"])] == [7]
    assignment = lab(anonymous_grading=True)
    assert column(assignment, "workflow_state") == ["submitted", "unsubmitted", "unsubmitted"]
    assert column(assignment, "user", include=["user"]) == [None] * 3
    assert assignment.get_submission(41).attachments[0].get_contents() == "x"


def test_a_late_grade_loses_points_and_each_repeat_adds_a_comment(canvas, lab):
    gradebook(canvas).late_percent = 10
    work = lab(due_at="2026-02-01T00:00:00Z").get_submission(41)
    for _ in range(2):
        work.edit(submission={"posted_grade": "120%"}, comment={"text_comment": "Good"})
    assert (work.entered_score, work.score, len(work.submission_comments)) == (12, 11, 2)


def test_a_group_shares_its_grade_but_a_comment_only_if_asked(canvas, lab):
    gradebook(canvas).add_group("Owls", 41, 42)
    assignment = lab(group_category_id=1)
    work = assignment.get_submission(41)
    work.edit(submission={"posted_grade": 8}, comment={"text_comment": "One"})
    work.edit(comment={"text_comment": "All", "group_comment": True})
    comments = column(assignment, "submission_comments", include=["submission_comments"])
    assert (column(assignment, "score"), [*map(len, comments)]) == ([8, 8, None], [2, 1, 0])
    assert column(assignment, "user_id", grouped=True) == [42, 43]


@pytest.mark.parametrize(("decides", "score"), [(True, 3), (False, 9)])
def test_an_assessment_replaces_the_last_and_may_decide_the_grade(lab, decides, score):
    assignment = lab(rubric=[{}, {}], use_rubric_for_grading=decides)
    work = assignment.get_submission(41)
    work.edit(rubric_assessment={"_1": {"points": 1}})
    work.edit(
        submission={"posted_grade": 9}, rubric_assessment={"_2": {"points": 3}, "x": {"points": 1}}
    )
    read = assignment.get_submission(41, include=["rubric_assessment"])
    assert (read.score, list(read.rubric_assessment)) == (score, ["_2"])
    with pytest.raises(exceptions.BadRequest):
        work.edit(submission={"posted_grade": 5}, rubric_assessment={"x": {"points": 1}})
    assert assignment.get_submission(41).score == 5


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"published": False}, exceptions.Forbidden),
        ({"in_closed_grading_period": True}, exceptions.Forbidden),
        ({"moderated_grading": True}, exceptions.Forbidden),
        ({"grading_type": "pass_fail"}, exceptions.BadRequest),
    ],
)
def test_some_grades_are_refused(lab, fields, refusal):
    with pytest.raises(refusal):
        lab(**fields).get_submission(41).edit(submission={"posted_grade": 5})


def test_a_bulk_job_that_fails_has_written_the_others(lab):
    assignment = lab()
    grades = {41: {"posted_grade": 5}, 42: {"excuse": True}, 99: {"posted_grade": 5}}
    progress = assignment.submissions_bulk_update(grade_data=grades)
    assert wait(progress) == "failed" and "99" in progress.message
    assert (column(assignment, "score")[0], column(assignment, "excused")[1]) == (5, True)


def test_a_comment_can_carry_a_file(canvas, lab):
    work = lab().get_submission(41)
    path = "/api/v1/courses/1/assignments/5/submissions/41/comments/files"
    assert call(canvas, "POST", path, {"name": "notes.txt"}).json["upload_url"]
    work.edit(comment={"file_ids": [canvas.add_file(None)["id"]]})
    assert work.submission_comments[0]["attachments"][0]["display_name"] == "notes.txt"


def test_held_grades_are_released_through_graphql(api, lab):
    assignment = lab(post_manually=True)
    assignment.get_submission(41).edit(submission={"posted_grade": 5})
    job = api.graphql(RELEASE, {"id": "5"})["data"]["postAssignmentGrades"]["progress"]["_id"]
    assert not any(column(assignment, "posted_at"))
    assert wait(api.get_progress(job)) == "completed"
    assert [*map(bool, column(assignment, "posted_at"))] == [True, False, False]
    lab(anonymous_grading=True)
    assert api.graphql(RELEASE, {"id": "5"})["errors"]
