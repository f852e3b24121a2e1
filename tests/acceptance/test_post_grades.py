"""`post-grades`: shown first, written once, read back, and undone."""

import contextlib
import subprocess

import pytest

from fakes import FakeCanvas
from fakes.canvas.gradebook import gradebook
from grading import call, toml, write_files
from samples import only, zip_of
from serving import reached
from teaching import DUE, HALF, LAB, LATE, RIGHT, RUBRIC, STYLE, TESTS, WRONG, Lab, by_id, column

pytestmark = pytest.mark.usefixtures("each_database")

CLASS = {41: RIGHT, 42: HALF, 43: WRONG}
SCORES = {41: 10, 42: 5, 43: 0}
NUMBERED = {"5": 90, "4": 75, "3": 60, "2": 45, "1": 30, "0": 0}
BOB = "/submissions/42$"


@pytest.fixture
def lab(homeroom, canvas):
    return Lab(homeroom, canvas)


@pytest.fixture
def graded(lab):
    lab.settle(work=CLASS)
    return lab


@pytest.fixture
def with_rubric(homeroom, canvas):
    """Bob has 3 from the tests and 2 for style, and had 1 for his viva in Canvas's rubric."""

    def with_rubric(decides):
        lab = Lab(homeroom, canvas, STYLE, rubric=RUBRIC, use_rubric_for_grading=decides)
        lab.hand_in(42, HALF)
        canvas.give_grade(lab.assignment, 42, 1, {"_2": {"points": 1, "comments": "Spoke well"}})
        lab.grade()
        lab.review("1 l2 Terse & vague", "a")
        return lab

    return with_rubric


def comment_counts(lab):
    return [len(lab.comments(id)) for id in CLASS]


def rubric_points(lab, id):
    rows = column(lab.held(id).assessment, "points")
    return {key: points for key, points in rows.items() if points is not None}


def test_scores_are_scaled_shown_posted_and_read_back(canvas, graded):
    shown = graded.preview()
    assert (graded.posting["status"], graded.posting["students_see"]) == ("preview", "now")
    assert column(shown, "score").items() >= SCORES.items() and not graded.writes
    assert column(graded.post(), "action").items() >= dict.fromkeys(CLASS, "posted").items()
    assert canvas.requests[-1].method == "GET"
    assert graded.gradebook == SCORES and graded.comments(42) == [shown[42]["comment"]]


def test_full_marks_with_nothing_to_say_post_no_comment(graded):
    graded.post()
    assert comment_counts(graded) == [0, 1, 1]


def test_the_comment_explains_the_score_and_holds_nothing_hidden(lab):
    hidden = call("f() + len('zanzibar')", "0", name="zanzibar", hidden=True)
    lab.spec(tests=[*TESTS, hidden])
    lab.grade(work={42: HALF})
    lab.adjust(42, "--points", 1, reason="a&b=c + 100% é")
    lab.post()
    comment = only(lab.comments(42))
    assert "second" in comment and "a&b=c + 100% é" in comment and "zanzibar" not in comment


@pytest.mark.parametrize(("typed", "code", "sent"), [("y\n", 0, 3), ("n\n", 0, 0), ("", 2, 0)])
def test_it_asks_first(homeroom, graded, typed, code, sent):
    shown = homeroom.run("post-grades", graded.run_id, input=typed, code=code)
    assert "Bob" in shown.stdout + shown.stderr and len(graded.writes) == sent


def test_a_second_post_writes_nothing_even_from_a_new_run(graded):
    graded.post()
    assert graded.post()[42]["action"] == "unchanged"
    graded.grade("--no-cache")
    assert graded.post()[42]["action"] == "unchanged" and len(graded.writes) == 3


def test_one_regrade_request_is_settled_alone(graded):
    graded.post()
    for id in (42, 43):
        graded.adjust(id, "--points", 1.5)
    row = only(graded.post("--only", 42).values())
    assert (row["before"], row["score"]) == (5, 7.5) and graded.gradebook == SCORES | {42: 7.5}


def test_work_that_is_unsettled_excused_or_missing_gets_nothing(lab):
    lab.hand_in(41, files={"notes.txt": "Sorry"})
    lab.hand_in(42, url="http://127.0.0.1:9/video")
    statuses = column(lab.grade(work={43: RIGHT}, code=1), "status")
    assert statuses == {41: "needs_review", 42: "not_graded", 43: "graded"}
    lab.held(43)["excused"] = True
    rows = lab.post("--overwrite")
    assert all(rows[id]["action"] == "skip" and rows[id]["reason"] for id in statuses)
    assert not lab.writes


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_nothing_is_posted_over_a_newer_attempt(graded, flags):
    graded.hand_in(42, RIGHT, LATE)
    assert "attempt" in graded.post(*flags, code=1)[42]["reason"]
    assert graded.gradebook == {41: 10, 43: 0} and not graded.comments(42)


def test_an_attempt_that_as_of_passed_over_does_not_stop_the_post(lab):
    lab.hand_in(42, HALF)
    lab.hand_in(42, RIGHT, LATE)
    lab.grade("--as-of", DUE)
    assert lab.post()[42]["action"] == "posted" and only(lab.held(42).comments)["attempt"] == 1


def test_a_new_attempt_with_the_same_score_is_marked_as_graded(graded):
    graded.post()
    graded.grade(work={41: RIGHT + "# Tidied\n"})
    graded.post()
    assert graded.held(41)["grade_matches_current_submission"]


@pytest.mark.parametrize("when", ["after the pull", "after our post", "before a second pull"])
def test_a_grade_that_someone_changed_is_kept_unless_overwritten(canvas, graded, when):
    if when != "after the pull":
        graded.post()
    canvas.give_grade(graded.assignment, 42, 9)
    if when == "before a second pull":
        graded.grade()
    assert graded.post(code=1)[42]["action"] == "skip" and graded.gradebook[42] == 9
    assert graded.post("--overwrite")[42]["before"] == 9
    assert graded.gradebook == SCORES and comment_counts(graded) == [0, 1, 1]


def test_canvas_takes_the_late_penalty_and_that_is_no_change(canvas, lab):
    gradebook(canvas).late_percent = 10
    lab.hand_in(41, RIGHT, LATE)
    lab.grade()
    assert [lab.post()[41]["action"] for _ in range(2)] == ["posted", "unchanged"]
    assert (lab.held(41)["entered_score"], lab.held(41)["score"]) == (10, 9)


@pytest.mark.parametrize(
    ("fields", "grades"),
    [
        ({"grading_type": "pass_fail"}, ["complete", None, "incomplete"]),
        ({"grading_type": "percent"}, ["100%", "50%", "0%"]),
        ({"grading_type": "letter_grade"}, ["A", "F", "F"]),
        ({"points_possible": 0.25}, ["0.25", "0.13", "0"]),
        ({"grading_type": "gpa_scale", "grading_scheme": NUMBERED}, ["5", "2", "0"]),
        ({"grading_type": "letter_grade", "grading_scheme": NUMBERED}, ["5", "2", "0"]),
    ],
)
def test_each_way_of_grading_gets_a_grade_that_it_takes(graded, fields, grades):
    graded.assignment |= fields
    graded.post()
    assert [graded.held(id)["grade"] for id in CLASS] == grades


@pytest.mark.parametrize(
    ("fields", "word"),
    [
        ({"published": False}, "publish"),
        ({"moderated_grading": True}, "moderat"),
        ({"in_closed_grading_period": True}, "period"),
    ],
)
def test_an_assignment_that_takes_no_grades_is_refused_at_once(homeroom, graded, fields, word):
    graded.assignment |= fields
    assert word in homeroom.fails("post-grades", graded.run_id, "--yes") and not graded.writes


@pytest.mark.parametrize("decides", [True, False])
def test_the_preview_is_what_canvas_holds_whether_or_not_the_rubric_decides(with_rubric, decides):
    lab = with_rubric(decides)
    shown = lab.preview("--overwrite")[42]
    assert (shown["before"], shown["score"], shown["has_rubric"]) == (1, 5, True)
    assert [lab.post("--overwrite")[42]["action"] for _ in range(2)] == ["posted", "unchanged"]
    assert lab.gradebook == {42: 5} and len(lab.comments(42)) == 1
    style, viva = lab.held(42).assessment.values()
    assert style == {"points": 2, "rating_id": "_1_2", "comments": "Terse & vague"}
    assert (viva["points"], viva["comments"]) == (1, "Spoke well")


@pytest.mark.parametrize("change", ["replaced", "removed"])
def test_a_rubric_that_is_no_longer_the_specs_is_warned_of(with_rubric, change):
    lab = with_rubric(False)
    rubric = lab.assignment.pop("rubric")
    if change == "replaced":
        lab.assignment["rubric"] = [rubric[0] | {"id": "_9", "description": "Other"}]
    row = lab.post("--overwrite")[42]
    assert (row["action"], row["has_rubric"]) == ("posted", False) and lab.posting["warnings"]


def test_a_crash_between_the_rubric_and_the_grade_is_mended(homeroom, canvas, with_rubric):
    lab = with_rubric(True)
    hold = canvas.hold("PUT", BOB, skip=1)
    with homeroom.start("post-grades", lab.run_id, "--yes", "--overwrite") as process:
        reached(hold)
        process.kill()
    hold.release()
    assert lab.gradebook == {42: 3}
    assert lab.post()[42]["action"] == "posted" and len(lab.comments(42)) == 1
    lab.post("--undo")
    assert (lab.gradebook, rubric_points(lab, 42)) == ({42: 1}, {"_2": 1})


@pytest.mark.parametrize("individually", [False, True])
def test_each_member_of_a_group_gets_the_grade_and_one_comment(canvas, lab, individually):
    lab.assignment |= {"group_category_id": 1, "grade_group_students_individually": individually}
    gradebook(canvas).add_group("Owls", 41, 42)
    lab.grade(work={41: HALF, 42: HALF})
    assert lab.post() and lab.post()
    assert lab.gradebook == {41: 5, 42: 5} and comment_counts(lab) == [1, 1, 0]


def test_a_grade_changed_for_any_member_holds_back_the_group(canvas, lab):
    lab.assignment["group_category_id"] = 1
    gradebook(canvas).add_group("Owls", 41, 42)
    lab.grade(work={41: HALF, 42: HALF})
    canvas.give_grade(lab.assignment, 42, 9)
    assert lab.post(code=1)[41]["action"] == "skip" and lab.gradebook == {42: 9}


@pytest.mark.parametrize("anonymous", [False, True])
def test_held_grades_stay_hidden_until_they_are_released(graded, anonymous):
    graded.assignment |= {"post_manually": True, "anonymous_grading": anonymous}
    graded.post()
    assert graded.posting["students_see"] == "after_release" and not graded.held(42)["posted_at"]
    graded.preview("--release")
    assert graded.posting["students_see"] == "now" and not graded.held(42)["posted_at"]
    graded.post("--release")
    assert all(graded.held(id)["posted_at"] for id in CLASS) and len(graded.comments(42)) == 1


def test_a_release_leaves_other_held_grades_alone(canvas, graded):
    graded.assignment["post_manually"] = True
    canvas.give_grade(graded.assignment, 44, 3, posted=False)
    graded.post("--release")
    assert graded.held(42)["posted_at"] and not graded.held(44)["posted_at"]


def test_a_release_that_canvas_refuses_is_a_failure(homeroom, canvas, graded):
    graded.assignment["post_manually"] = True
    canvas.fail("POST", "/graphql", 200, {"errors": [{"message": "not today"}]})
    shown = homeroom.run("post-grades", graded.run_id, "--yes", "--release", code=1)
    assert "not today" in shown.stderr and graded.gradebook == SCORES


@pytest.mark.parametrize("status", [None, 500, 504])
def test_a_lost_reply_is_found_by_reading_back_and_never_sent_again(canvas, graded, status):
    canvas.fail("PUT", "/submissions/", status, after_effect=True, times=None)
    rows = graded.post()
    assert [rows[id]["action"] for id in CLASS] == ["posted"] * 3
    assert graded.gradebook == SCORES and comment_counts(graded) == [0, 1, 1]


@pytest.mark.parametrize(
    ("status", "body"), [(None, None), (500, None), (400, {"error": "No"}), (200, {"score": 5})]
)
def test_a_write_that_did_not_happen_fails_and_the_next_post_makes_it(canvas, graded, status, body):
    canvas.fail("PUT", BOB, status, body, times=None)
    row = graded.post(code=1)[42]
    assert row["action"] == "failed" and row["reason"] and graded.gradebook == {41: 10, 43: 0}
    canvas.clear_failures()
    assert graded.post()[42]["action"] == "posted" and comment_counts(graded) == [0, 1, 1]


def test_a_throttled_write_is_sent_again(canvas, graded):
    canvas.fail("PUT", BOB, 403, "403 Forbidden (Rate Limit Exceeded)")
    assert graded.post()[42]["action"] == "posted" and comment_counts(graded) == [0, 1, 1]


def test_success_is_not_claimed_when_it_cannot_be_read_back(homeroom, canvas, graded):
    canvas.fail("GET", "/submissions$", 404, skip=1)
    assert '"action": "posted"' not in (
        homeroom.run("post-grades", graded.run_id, "--yes", "--json", code=1).stdout
    )
    assert graded.post()[42]["action"] == "unchanged" and comment_counts(graded) == [0, 1, 1]


@pytest.mark.parametrize("after_effect", [False, True])
def test_a_post_that_is_killed_is_finished_with_no_comment_twice(
    homeroom, canvas, lab, after_effect
):
    canvas.give_grade(lab.assignment, 42, 2)
    lab.settle(work=CLASS)
    hold = canvas.hold("PUT", BOB, after_effect=after_effect)
    with homeroom.start("post-grades", lab.run_id, "--yes", "--overwrite") as process:
        reached(hold)
        process.kill()
    hold.release()
    lab.post("--overwrite")
    assert lab.gradebook == SCORES and comment_counts(lab) == [0, 1, 1]
    assert lab.post("--undo") and lab.gradebook == {42: 2}


def test_two_posts_at_once_leave_one_comment(homeroom, canvas, graded):
    hold = canvas.hold("PUT", BOB)
    with homeroom.start("post-grades", graded.run_id, "--yes") as first:
        reached(hold)
        with homeroom.start("post-grades", graded.run_id, "--yes") as second:
            with contextlib.suppress(subprocess.TimeoutExpired):
                second.wait(1)
            hold.release()
            second.communicate()
        first.communicate()
    assert graded.gradebook == SCORES and comment_counts(graded) == [0, 1, 1]


def test_no_comment_is_repeated_when_canvas_withholds_the_comments(homeroom, canvas, graded):
    graded.post()
    canvas.users["canvas-token"].allow_includes = False
    with homeroom.start("post-grades", graded.run_id, "--yes") as process:
        process.communicate()
    assert comment_counts(graded) == [0, 1, 1]


def test_undo_restores_only_the_grades_that_are_still_ours(homeroom, canvas, lab):
    canvas.give_grade(lab.assignment, 42, 2)
    lab.settle(work=CLASS)
    lab.post("--overwrite")
    assert lab.preview("--undo")[42]["score"] == 2 and lab.gradebook == SCORES
    canvas.give_grade(lab.assignment, 43, 9)
    assert lab.post("--undo", code=1)[43]["action"] == "skip"
    assert lab.posting["status"] == "restored" and lab.gradebook == {42: 2, 43: 9}
    assert lab.post("--only", 42, "--overwrite")[42]["action"] == "posted" and comment_counts(
        lab
    ) == [0, 1, 1]


@pytest.mark.parametrize("decides", [True, False])
def test_undo_restores_the_rubric_too(with_rubric, decides):
    lab = with_rubric(decides)
    assert lab.post("--overwrite") and lab.post("--undo")
    assert (lab.gradebook, rubric_points(lab, 42)) == ({42: 1}, {"_2": 1})


def test_a_run_from_canvass_zip_is_posted_but_not_over_another_grade(homeroom, canvas, course, lab):
    files = {f"lee_{id}_{id}0_main.py": source for id, source in CLASS.items()}
    for id, source in CLASS.items():
        lab.hand_in(id, files=[canvas.add_file(None, id * 10, "main.py", source)])
    write_files(course.spec(toml(*TESTS)).folder, {"class.zip": zip_of(files)})
    lab.settle("class.zip")
    assert "--assignment-id" in homeroom.fails("post-grades", lab.run_id, "--yes", code=2)
    canvas.give_grade(lab.assignment, 43, 9)
    lab.hand_in(42, RIGHT, canvas.stamp())
    assert column(lab.post(*LAB, code=1), "action") == {41: "posted", 42: "skip", 43: "skip"}


def test_a_zips_run_is_posted_where_its_spec_says(canvas, course, lab):
    lab.hand_in(41, files=[canvas.add_file(None, 410, "main.py", RIGHT)])
    spec = toml(*TESTS, canvas_course_id=1, canvas_assignment_id=lab.assignment["id"])
    write_files(course.spec(spec).folder, {"class.zip": zip_of({"lee_41_410_main.py": RIGHT})})
    lab.settle("class.zip")
    assert column(lab.post(), "action") == {41: "posted"}


def test_a_run_is_not_posted_to_another_canvas(homeroom, graded):
    with FakeCanvas() as other:
        homeroom.use_canvas(other, id=7)
        other.add_course(1)
        wrong = Lab(homeroom, other)
        wrong.hand_in(42, HALF)
        assert graded.canvas.url in homeroom.fails("post-grades", graded.run_id, "--yes", code=2)
        assert not wrong.writes


def test_a_program_confirms_exactly_what_it_was_shown(serve, graded):
    server, path = serve(), f"/runs/{graded.run_id}/post"
    server.http().post(path, {"yes": True}, 401)
    api = server.http(server.token)
    stale = api.post(path, {})
    graded.adjust(42, "--points", 3)
    api.post(path, {"yes": True, "digest": stale["digest"]}, 409)
    assert not graded.writes
    posted = api.post(path, {"yes": True, "digest": api.post(path, {})["digest"]})
    assert by_id(posted["grades"])[42]["score"] == graded.gradebook[42] == 10


def test_complete_and_incomplete_are_posted_when_neither_has_points(homeroom, canvas):
    lab = Lab(homeroom, canvas, grading_type="pass_fail", points_possible=0)
    lab.settle(work={41: RIGHT, 43: WRONG})
    assert column(lab.post(), "action") == {41: "posted", 43: "posted"}
    assert [lab.held(id)["grade"] for id in (41, 43)] == ["complete", "incomplete"]
    assert column(lab.post(), "action") == {41: "unchanged", 43: "unchanged"}


def test_a_posting_with_a_failure_says_so_in_its_status(canvas, graded):
    canvas.fail("PUT", BOB, 400, times=None)
    graded.post(code=1)
    assert graded.posting["status"] == "incomplete"
