"""What is not understood is held: zeros, and scores that do not fit the run's total."""

import json

import pytest
from playwright.sync_api import expect

from grading import toml, write_files
from samples import only, zip_of
from teaching import HALF, LAB, RIGHT, STYLE, TESTS, WRONG, Lab, by_id, column
from test_web_staff import graded

# Each student's file is the results.json that the autograder writes.
COPIES_RESULTS = {"run_autograder": "#!/bin/bash\ncat submission/* > results/results.json\n"}
ZEROS = {
    "wrong.py": WRONG,
    "loop.py": "def f():\n    while True: pass\ng = f",
    "library.py": "import nowhere",
    "notes.txt": "Sorry",
    "typo.py": "def f(:",
}


def results(*tests, **more):
    listed = [{"score": score, "max_score": most} for score, most in tests]
    return json.dumps({"tests": listed} | more)


WHOLE, CUT_SHORT = results((1, 1), (11, 11)), results((1, 1))


def outcome(result):
    return result["status"], result["score"], result["max_score"], result["flag_codes"]


@pytest.fixture
def lab(homeroom, canvas):
    return Lab(homeroom, canvas)


@pytest.fixture
def autograded(homeroom, canvas):
    """An assignment of 12 points in Canvas."""
    lab = Lab(homeroom, canvas, points_possible=12)
    (homeroom.folder / "spec/homeroom.toml").unlink()
    write_files(homeroom.folder / "spec", COPIES_RESULTS)
    return lab


class TestZeros:
    def test_they_are_listed_and_accepted_by_cause_and_stay_accepted(self, homeroom, course):
        course.spec(toml(*TESTS, limits={"cpu_seconds": 0.2}))
        held = course.grade(ZEROS | {"half.py": HALF})
        causes = column(held, "zero_cause")
        assert causes == {
            "half": None,
            "library": "missing_library",
            "loop": "limit",
            "notes": "no_file",
            "typo": "no_answer",
            "wrong": "wrong_answers",
        }
        assert all((held[id]["status"] == "needs_review") == bool(causes[id]) for id in held)
        review = ("review", course.run["run_id"])
        assert "--cause no_file" in homeroom.run(*review, input="").stderr
        assert homeroom.json(*review, "--accept-unflagged")["accepted"] == []
        assert homeroom.json(*review, "--accept-zeros", "--cause", "limit")["accepted"] == ["loop"]
        assert homeroom.json(*review, "--accept-zeros")["accepted"][:3] == [
            "library",
            "notes",
            "typo",
        ]
        again = course.grade({"wrong.py": WRONG + "# Again\n"}, "--no-cache")
        assert [id for id in again if again[id]["status"] != "graded"] == ["wrong"]

    def test_points_for_rules_do_not_hide_one(self, course):
        course.spec(toml(*TESTS, rules=[{"name": "No eval", "forbid_calls": ["eval"]}]))
        assert outcome(course.grade_one(WRONG)) == ("needs_review", 1, 7, ["zero"])

    def test_accepting_one_settles_nothing_else(self, homeroom, canvas):
        lab = Lab(homeroom, canvas, STYLE)
        lab.settle(work={41: WRONG})
        assert outcome(lab.grade()[41]) == ("needs_review", 0, 10, [])

    def test_none_is_posted_until_it_is_accepted(self, lab):
        lab.grade(work={41: RIGHT, 43: WRONG})
        assert lab.post()[43]["action"] == "skip" and lab.gradebook == {41: 10}
        lab.settle()
        assert lab.post() and lab.gradebook == {41: 10, 43: 0}

    def test_a_spec_that_breaks_takes_no_posted_grade_away(self, lab):
        lab.grade(work={41: RIGHT, 42: HALF})
        lab.post()
        lab.spec(tests=[each | {"expect": "7"} for each in TESTS])
        lab.grade()
        assert "the spec is the likely cause" in lab.run["warnings"][0]
        assert lab.post() and lab.gradebook == {41: 10, 42: 5}

    def test_the_app_accepts_a_cause_at_a_time(self, serve, visit):
        server = serve()
        client, run = graded(server, {"ann.py": WRONG, "bob.txt": "Sorry"}, toml(*TESTS))
        app = visit(server, at=f"/app{run}")
        app.sees("Zeros to accept", "there was no file to test")
        app.inspect("zeros")
        app.click("Accept 1 zero where there was no file to test")
        expect(app.page.get_by_role("link", name="Look at one")).to_have_count(1)
        assert only(client.get(f"{run}/review")["zeros"])["ids"] == ["ann"]


class TestTotal:
    def test_an_autograder_is_out_of_canvass_points(self, autograded):
        stated = results((2, 2), score=10)
        work = {41: WHOLE, 42: CUT_SHORT, 43: stated, 44: results((2, 2), score=13)}
        assert [*map(outcome, autograded.grade(*LAB, work=work).values())] == [
            ("graded", 12, 12, []),
            ("needs_review", 1, 12, ["other_total"]),
            ("graded", 10, 12, []),
            ("needs_review", 13, 12, ["above_total"]),
        ]
        autograded.review("a", "q")
        assert autograded.post() and autograded.gradebook == {41: 12, 42: 1, 43: 10}

    @pytest.mark.parametrize("flags", [["--total", 6], ["--solution", "right.json"]])
    def test_staff_or_a_solution_give_another_total_which_lasts(self, homeroom, autograded, flags):
        write_files(homeroom.folder, {"right.json": results((6, 6))})
        assert autograded.grade(*LAB, work={41: results((3, 6))})[41]["status"] == "needs_review"
        assert "--total" in autograded.run["warnings"][0]
        assert outcome(autograded.grade(*LAB, *flags)[41]) == ("graded", 3, 6, [])
        assert autograded.grade(*LAB) and autograded.post() and autograded.gradebook == {41: 6}

    def test_a_stated_score_that_is_only_the_sum_says_nothing_of_the_total(self, autograded):
        held = autograded.grade(*LAB, work={41: results((3, 3), (3, 3), score=6)})
        assert outcome(held[41]) == ("needs_review", 6, 12, ["other_total"])

    def test_with_no_total_one_students_list_does_not_set_it(self, course):
        course.spec(**COPIES_RESULTS)
        held = course.grade({"ann.json": WHOLE, "bob.json": CUT_SHORT})
        assert outcome(held["bob"]) == ("needs_review", 1, 12, ["other_total"])
        assert outcome(course.grade({}, "--only", "bob")["bob"]) == outcome(held["bob"])

    def test_a_total_that_was_assumed_is_never_scaled_from(self, homeroom, canvas, autograded):
        work = {41: results((2, 2), score=1), 42: results((2, 2))}
        for id, text in work.items():
            autograded.hand_in(id, files=[canvas.add_file(None, id * 10, "r.json", text)])
        files = {f"lee_{id}_{id}0_r.json": text for id, text in work.items()}
        write_files(homeroom.folder, {"class.zip": zip_of(files)})
        autograded.grade("class.zip")
        assert "--total" in autograded.post(*LAB)[42]["reason"] and autograded.gradebook == {41: 1}

    def test_a_spec_with_points_takes_no_other_total(self, homeroom, course):
        course.spec(toml(*TESTS)).grade({"ann.py": RIGHT})
        assert "Gradescope" in homeroom.fails("grade", "spec", "class", "--total", 5, code=2)

    def test_classroom_tests_with_no_points_weigh_equally(self, course):
        tests = [{"name": run, "run": run, "points": None} for run in ("true", "true", "false")]
        course.spec(**{"autograding.json": json.dumps({"tests": tests})})
        assert outcome(course.grade_one("", spec="spec/autograding.json")) == ("graded", 2, 3, [])


@pytest.mark.parametrize(
    ("spec", "right", "wrong"),
    [
        ({"homeroom.toml": toml(*TESTS)}, RIGHT, HALF),
        (COPIES_RESULTS, WHOLE, results((0, 1), (11, 11))),
        ({"autograding.json": '{"tests": [{"name": "t", "run": "grep 1 a.py"}]}'}, "1", "2"),
    ],
)
def test_a_solution_is_checked_first_in_every_format(homeroom, course, spec, right, wrong):
    course.spec(**spec)
    write_files(homeroom.folder, {"right/a.py": right, "wrong/a.py": wrong})
    given = ("grade", "spec", "class", "--solution")
    assert course.grade({"1/a.py": right}, "--solution", "right")["1"]["status"] == "graded"
    assert "solution fails" in homeroom.fails(*given, "wrong")
    assert by_id(homeroom.json(*given, "right")["submissions"])[1]["score"] > 0
