"""Canvas ends with what the preview showed, for those that it showed, whatever Canvas's rules."""

import pytest

from fakes.canvas.gradebook import gradebook, score_missing_work
from samples import only
from teaching import DUE, HALF, LATE, RIGHT, RUBRIC, STYLE, Lab, column

THREE_DAYS_LATE = "2026-02-04T09:00:00Z"


@pytest.fixture
def lab(homeroom, canvas):
    return Lab(homeroom, canvas)


@pytest.fixture
def marked(homeroom, canvas):
    """Bob has 3 from the tests and 2 for style."""
    lab = Lab(homeroom, canvas, STYLE, rubric=RUBRIC)
    lab.grade(work={42: HALF})
    lab.review("1 2 Terse", "a")
    return lab


@pytest.fixture
def owls(canvas, lab):
    lab.assignment["group_category_id"] = 1
    group = gradebook(canvas).add_group("Owls", 41, 42)
    lab.grade(work={41: HALF, 42: HALF})
    return group


def mark_in_canvas(lab, id, row, points, comments):
    held = lab.held(id)
    held.assessment = (held.assessment or {}) | {row: {"points": points, "comments": comments}}


def rows(lab, id):
    held = lab.held(id).assessment
    return {key: (row["points"], row["comments"]) for key, row in held.items() if "points" in row}


@pytest.mark.parametrize("text", ["Use vector<int> here", "Loop while i<n", "a &lt; b && <b>c</b>"])
def test_a_comment_arrives_whole_and_once(lab, text):
    lab.grade(work={42: HALF})
    lab.adjust(42, "--points", 1, reason=text)
    shown = lab.preview()[42]["comment"]
    assert [lab.post()[42]["action"] for _ in range(2)] == ["posted", "unchanged"]
    assert text in shown and lab.comments(42) == [shown]


@pytest.mark.parametrize(("least", "kept"), [(None, 4), (50, 5)])
def test_the_preview_has_the_penalty_of_the_latest_attempt(homeroom, canvas, lab, least, kept):
    gradebook(canvas).late_percent, gradebook(canvas).least_percent = 20, least
    lab.hand_in(41, RIGHT)
    lab.hand_in(41, HALF, THREE_DAYS_LATE)
    lab.grade("--as-of", DUE)
    assert (
        f"late penalty of {10 - kept}"
        in homeroom.run("post-grades", lab.run_id, input="n\n").stdout
    )
    for row in (lab.preview()[41], lab.post()[41]):
        assert (row["score"], row["late_penalty"], row["final_score"]) == (10, 10 - kept, kept)
    assert lab.held(41)["score"] == kept


def test_a_penalty_is_waived_on_request_and_undo_brings_the_lateness_back(canvas, lab):
    gradebook(canvas).late_percent = 20
    lab.hand_in(41, RIGHT, LATE)
    lab.grade(work={42: RIGHT})
    lab.post()
    assert lab.preview("--waive-late-penalty")[41]["final_score"] == 10
    assert column(lab.post("--waive-late-penalty"), "action") == {41: "posted", 42: "unchanged"}
    assert lab.held(41)["score"] == lab.post()[41]["final_score"] == 10
    lab.post("--undo")
    assert (lab.gradebook, lab.held(41)["late_policy_status"]) == ({}, None)


@pytest.mark.parametrize("lost", [100, 40])
def test_the_missing_policys_grade_is_nobodys_work(canvas, lab, lost):
    gradebook(canvas).missing_percent = lost
    score_missing_work(canvas, lab.assignment, 41)
    canvas.give_grade(lab.assignment, 42, 10 - lost / 10)
    lab.grade(work={41: RIGHT, 42: RIGHT})
    assert column(lab.post(code=1), "action") == {41: "posted", 42: "skip"}


def test_a_grade_given_by_hand_before_the_pull_is_kept(canvas, lab):
    lab.hand_in(42, HALF)
    canvas.give_grade(lab.assignment, 42, 9)
    lab.grade()
    assert "--overwrite" in lab.post(code=1)[42]["reason"] and not lab.writes


def test_undo_brings_back_a_grade_that_was_overwritten(canvas, lab):
    lab.grade(work={42: HALF})
    lab.post()
    canvas.give_grade(lab.assignment, 42, 9)
    lab.post("--overwrite")
    assert lab.post("--undo")[42]["score"] == lab.gradebook[42] == 9


def test_a_row_that_staff_filled_in_is_kept_though_the_total_is_the_same(marked):
    mark_in_canvas(marked, 42, "_1", 2, "See me")
    assert '"Style"' in marked.post(code=1)[42]["reason"] and not marked.writes
    marked.post("--overwrite")
    assert rows(marked, 42) == {"_1": (2, "Terse")}
    marked.post("--undo")
    assert rows(marked, 42) == {"_1": (2, "See me")}


def test_a_regrade_and_an_undo_stop_at_a_row_that_staff_have_reworded(marked):
    marked.post()
    mark_in_canvas(marked, 42, "_1", 2, "See me")
    assert marked.post()[42]["action"] == "unchanged"
    marked.adjust(42, "--points", 1)
    for flags in ([], ["--undo"]):
        assert marked.post(*flags, code=1)[42]["action"] == "skip"
    assert (marked.gradebook, rows(marked, 42)) == ({42: 5}, {"_1": (2, "See me")})


def test_undo_leaves_the_rows_that_are_staffs(marked):
    mark_in_canvas(marked, 42, "_2", 0, "Absent")
    marked.post()
    mark_in_canvas(marked, 42, "_2", 1, "Came later")
    marked.post("--undo")
    assert (marked.gradebook, rows(marked, 42)) == ({}, {"_2": (1, "Came later")})


def test_each_member_has_a_line(lab, owls):
    lines = lab.preview()
    assert column(lines, "score") == {41: 5, 42: 5}
    assert (lines[42]["name"], lines[42]["submission_id"]) == ("Lee, Bob", "41")


def test_someone_who_joined_after_the_hand_in_is_graded_only_on_request(canvas, lab, owls):
    gradebook(canvas).move(43, owls)
    assert "43" in lab.post(code=1)[41]["reason"] and not lab.writes
    assert column(lab.post("--overwrite"), "score") == lab.gradebook == {41: 5, 42: 5, 43: 5}
    assert lab.post("--undo") and lab.gradebook == {}


@pytest.mark.parametrize("leaver", [41, 42])
def test_someone_who_left_the_group_still_gets_its_grade(canvas, lab, owls, leaver):
    gradebook(canvas).move(leaver, None)
    assert column(lab.post(), "score") == lab.gradebook == {41: 5, 42: 5}
    assert len(lab.comments(41)) == len(lab.comments(42)) == 1


def test_a_grade_never_reaches_the_work_of_another_group(canvas, lab, owls):
    larks = gradebook(canvas).add_group("Larks", 43, 44)
    lab.grade(work={43: RIGHT, 44: RIGHT})
    gradebook(canvas).move(41, larks)
    lines = lab.post("--overwrite", code=1)
    assert column(lines, "action") == {41: "skip", 42: "posted", 43: "skip", 44: "skip"}
    assert lab.gradebook == {42: 5}
    lab.assignment["grade_group_students_individually"] = True
    assert lab.post() and lab.gradebook == {41: 5, 42: 5, 43: 10, 44: 10}


def test_a_member_whom_an_assistant_cannot_see_is_not_graded(canvas, lab, owls):
    gradebook(canvas).unseen.add(42)
    assert "42" in lab.post("--overwrite", code=1)[41]["reason"] and not lab.writes


def test_someone_who_joins_during_the_post_is_named(homeroom, canvas, lab, owls):
    canvas.fail("GET", "/groups$", 200, [])
    gradebook(canvas).move(43, owls)
    row = lab.post(code=1)[41]
    assert row["action"] == "failed" and "user 43" in row["reason"]


def test_an_excused_member_stays_excused(homeroom, canvas):
    fields = {"rubric": RUBRIC, "use_rubric_for_grading": True, "group_category_id": 1}
    lab = Lab(homeroom, canvas, STYLE, **fields)
    gradebook(canvas).add_group("Owls", 41, 42, 43)
    lab.grade(work=dict.fromkeys((41, 42, 43), HALF))
    lab.review("1 2", "a")
    lab.held(41)["excused"] = True
    assert column(lab.post(), "action") == {41: "skip", 42: "posted", 43: "posted"}
    assert lab.gradebook == {42: 5, 43: 5} and lab.held(41)["excused"]
    assert [len(lab.comments(id)) for id in (41, 42, 43)] == [0, 1, 1]


def test_a_row_that_only_one_member_has_is_never_lost(homeroom, canvas):
    lab = Lab(homeroom, canvas, STYLE, rubric=RUBRIC, group_category_id=1)
    gradebook(canvas).add_group("Owls", 41, 42)
    lab.grade(work={41: HALF, 42: HALF})
    lab.review("1 2", "a")
    mark_in_canvas(lab, 42, "_2", 1, "Spoke well")
    assert lab.post("--overwrite") and rows(lab, 42)["_2"] == (1, "Spoke well")
    lab.assignment["grade_group_students_individually"] = True
    lab.post("--undo")
    assert (rows(lab, 41), rows(lab, 42)) == ({}, {"_2": (1, "Spoke well")})


def test_undo_never_evens_out_a_groups_grades(canvas, lab, owls):
    canvas.give_grade(lab.assignment, 41, 8)
    canvas.give_grade(lab.assignment, 42, 3)
    lab.post("--overwrite")
    assert "8 for user 41, 3 for user 42" in lab.post("--undo", code=1)[41]["reason"]
    lab.assignment["grade_group_students_individually"] = True
    assert lab.post("--undo") and lab.gradebook == {41: 8, 42: 3}


@pytest.mark.parametrize("points", [0, None])
def test_staff_must_choose_extra_credit(homeroom, lab, points):
    lab.assignment["points_possible"] = points
    lab.grade(work={41: RIGHT})
    assert "--extra-credit" in homeroom.fails("post-grades", lab.run_id, "--yes", code=2)
    assert not lab.writes and lab.post("--extra-credit") and lab.gradebook == {41: 6}


def test_a_moderated_assignment_takes_grades_once_they_are_published(lab):
    lab.assignment |= {"moderated_grading": True, "grades_published_at": LATE}
    lab.grade(work={41: RIGHT})
    assert lab.post() and lab.gradebook == {41: 10}


def test_one_student_in_a_closed_period_stops_nobody_else(canvas, lab):
    lab.assignment["in_closed_grading_period"] = True
    gradebook(canvas).closed.add(42)
    lab.grade(work={41: RIGHT, 42: RIGHT})
    assert "closed" in lab.post()[42]["reason"] and lab.gradebook == {41: 10}


def test_the_test_student_is_graded_only_by_name(canvas, lab):
    canvas.enroll(canvas.add_user("test", 49, "Test Student"), 1, "student_view")
    lab.grade(work={41: RIGHT})
    assert "49" not in [each["id"] for each in lab.run["absent"]] and not lab.run["warnings"]
    assert list(lab.grade(work={49: RIGHT})) == [41] and "Test Student" in only(lab.run["warnings"])
    assert list(lab.grade("--only", 49)) == [49]
