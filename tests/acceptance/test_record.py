"""An assignment's record: what lasts from one run to the next, and what is kept apart."""

import csv
import shutil

import pytest

from fakes.canvas.gradebook import gradebook
from grading import call, toml, write_files
from hosting import grade, upload
from samples import files_in, only, zip_of
from stores import sql
from teaching import DUE, HALF, LAB, LATE, RIGHT, STYLE, TESTS, WRONG, Lab, by_id, column

pytestmark = pytest.mark.usefixtures("each_database")

# The second test is wrong, so right work fails it.
BROKEN = [TESTS[0], call("g()", "3", name="second", points=3)]
UNTITLED = {"homeroom.toml": toml(*TESTS, criteria=[STYLE])}
CLASS = {"ann.py": RIGHT, "bob.py": HALF}


def state(results):
    return {id: (each["status"], each["score"]) for id, each in results.items()}


def canvas_zip(lab, work, name="main.py"):
    """Saves what "Download Submissions" would give, under a name that Canvas has not seen."""
    files = {f"lee_{id}_{id}0_{name}": source for id, source in work.items()}
    write_files(lab.homeroom.folder, {"class.zip": zip_of(files)})
    return "class.zip"


def hand_in_as_zipped(lab, work):
    for id, source in work.items():
        lab.hand_in(id, files=[lab.canvas.add_file(None, id * 10, "main.py", source)])


@pytest.fixture
def lab(homeroom, canvas):
    return Lab(homeroom, canvas)


@pytest.fixture
def api(serve):
    return (server := serve()).http(server.token)


def mark(api, run, id, **change):
    path = f"/runs/{run['run_id']}/submissions/{id}"
    version = api.get(path)["submission"]["version"]
    return api.post(path, {"version": version} | change)["submission"]


def scores(run):
    return {each["id"]: each["score"] for each in run["result"]["submissions"]}


class TestWhichAssignment:
    @pytest.mark.parametrize("named", ["in the spec", "by a flag", "by posting", "not at all"])
    def test_marks_on_a_zip_stay_when_the_same_work_is_pulled(self, homeroom, lab, named):
        hand_in_as_zipped(lab, work := {41: RIGHT, 42: HALF})
        if named != "in the spec":
            write_files(homeroom.folder / "spec", {"homeroom.toml": toml(*TESTS)})
        lab.grade(canvas_zip(lab, work, "my_main.py"), *(LAB if named == "by a flag" else ()))
        lab.adjust(42, "--points", 3)
        if named == "by posting":
            lab.post(*LAB)
        if named != "not at all":
            # From another folder, only Canvas's id can join the two.
            shutil.move(homeroom.folder / "spec", homeroom.folder / "moved")
        spec = "spec" if named == "not at all" else "moved"
        pulled = homeroom.json("grade", spec, *LAB)
        assert state(by_id(pulled["submissions"])) == {41: ("graded", 6), 42: ("graded", 6)}
        assert pulled["scope"] == lab.run["scope"] and not pulled["warnings"]

    def test_a_groups_marks_stay_whichever_member_the_zip_named(self, homeroom, canvas):
        lab = Lab(homeroom, canvas, group_category_id=1)
        gradebook(canvas).add_group("Owls", 41, 42)
        files = [canvas.add_file(None, 420, "main.py", HALF)]
        for id in (41, 42):
            lab.hand_in(id, files=files)
        lab.grade(canvas_zip(lab, {42: HALF}))
        lab.adjust(42, "--points", 3)
        assert state(lab.grade()) == {42: ("graded", 6)}
        lab.post()
        assert lab.gradebook == {41: 10, 42: 10}

    def test_a_spec_that_is_used_again_next_term_starts_afresh(self, homeroom, canvas, lab):
        lab.grade(work={41: HALF})
        lab.adjust(41, "--points", 3)
        canvas.hand_in(canvas.add_assignment(1, 6), 41, {"main.py": HALF})
        first, again = lab.run, lab.grade("--assignment-id", 6)
        assert state(again) == {41: ("graded", 3)} and lab.run["scope"] != first["scope"]
        refusal = homeroom.fails(
            "grade", "spec", "--assignment-id", 6, "--continue", first["run_id"], code=2
        )
        assert "another Canvas assignment" in refusal and not lab.run["warnings"]

    def test_a_folder_that_now_holds_the_next_labs_spec_starts_afresh(self, course):
        def scope(title, *tests):
            course.spec(toml(*tests, title=title)).grade(CLASS)
            return course.run["scope"]

        first = scope("Lab 1", *TESTS)
        assert scope("Lab one", TESTS[0]) == scope("Lab 1", call("g()", "2")) == first
        assert scope("Lab 2", call("h()", "3")) != first

    def test_a_post_that_sends_nothing_ties_nothing(self, homeroom, canvas, lab):
        hand_in_as_zipped(lab, work := {42: HALF})
        canvas.add_assignment(1, 6)
        write_files(homeroom.folder / "spec", {"homeroom.toml": toml(*TESTS)})
        lab.grade(canvas_zip(lab, work))
        lab.post("--course-id", 1, "--assignment-id", 6, code=1)
        lab.post(*LAB)
        assert only(homeroom.json("runs")["assignments"])["canvas_assignment_id"] == 5
        assert lab.post("--undo") and lab.gradebook == {}

    def test_a_post_warns_of_marks_that_it_does_not_count(self, homeroom, lab):
        hand_in_as_zipped(lab, work := {42: HALF})
        write_files(homeroom.folder / "other", {"homeroom.toml": toml(*TESTS)})
        marked = homeroom.json("grade", "other", canvas_zip(lab, work))["run_id"]
        homeroom.run("adjust", marked, 42, "--points", 1, "--reason", "x")
        assert lab.grade() and lab.preview()
        assert f"--continue {marked}" in only(lab.posting["warnings"])

    def test_a_zip_of_one_late_student_adds_to_the_class(self, homeroom, lab):
        hand_in_as_zipped(lab, work := {41: RIGHT, 42: HALF, 43: RIGHT})
        lab.grade(canvas_zip(lab, work), "--out", "out")
        whole = lab.run_id
        lab.grade(canvas_zip(lab, {42: RIGHT}), "--out", "out")
        assert "still stands" in only(lab.run["warnings"])
        assert len((homeroom.folder / "out/grades.csv").read_text().splitlines()) == 4
        assert column(lab.grade("--continue", whole), "score") == {41: 6, 42: 6, 43: 6}

    def test_a_spec_folder_joins_runs_only_of_mostly_the_same_students(self, course):
        course.spec(toml(*TESTS))

        def scope(*names, spec="spec"):
            shutil.rmtree(course.folder / "class", ignore_errors=True)
            course.grade({f"{name}.py": RIGHT for name in names}, spec=spec)
            return course.run["scope"]

        first = scope("ann", "bob", "cy")
        assert scope("ann", "bob", "cy", "di", spec="spec/homeroom.toml") == first
        assert scope("ann", "eve", "fay") != first
        assert scope("cy") == first

    def test_two_specs_in_one_folder_are_two_assignments(self, course):
        course.spec(**{"lab1.toml": toml(*TESTS), "lab2.toml": toml(*TESTS)})
        course.grade(CLASS, spec="spec/lab1.toml")
        first = course.run["scope"]
        course.grade({}, spec="spec/lab2.toml")
        assert course.run["scope"] != first

    def test_two_uploads_with_one_title_share_nothing_and_a_warning_offers_to(self, api):
        first = grade(api, UNTITLED, CLASS)
        mark(api, first, "ann", criterion="Style", points=4, comment="Private")
        second = grade(api, UNTITLED, CLASS)
        assert first["title"] == second["title"] == "spec"
        assert scores(second)["ann"] == 6 and "Private" not in str(second)
        assert not api.get(f"/runs/{second['run_id']}/submissions/bob")["used_comments"]
        assert f"continue_run_id {first['run_id']}" in only(second["result"]["warnings"])
        assert len(api.get("/runs")["assignments"]) == 2

    def test_the_warning_names_the_flag_at_the_command_line(self, homeroom, course):
        course.spec(toml(*TESTS)).grade(CLASS)
        homeroom.run(
            "adjust", (first := course.run["run_id"]), "bob", "--score", 6, "--reason", "x"
        )
        shutil.copytree(course.folder / "spec", course.folder / "copy")
        assert course.grade({}, spec="copy")["bob"]["score"] == 3
        assert f"--continue {first}" in only(course.run["warnings"])
        assert course.grade({}, "--continue", first[:8], spec="copy")["bob"]["score"] == 6
        assert course.grade({}, spec="copy")["bob"]["score"] == 6 and not course.run["warnings"]

    def test_grading_again_keeps_marks_and_needs_only_the_mended_spec(self, api):
        broken = {"homeroom.toml": toml(*BROKEN, criteria=[STYLE])}
        first = grade(api, broken, CLASS, spec_name="lab3.zip")
        mark(api, first, "ann", criterion="Style", points=4)
        again = {"spec_upload_id": upload(api, "lab3-fixed.zip", UNTITLED)}
        started = api.post("/runs", again | {"continue_run_id": first["run_id"]}, 202)
        second = api.finished("/runs/" + started["run_id"])
        assert scores(second) == {"ann": 10, "bob": 3}
        assignment = only(api.get("/runs")["assignments"])
        assert assignment["run_id"] == second["run_id"]
        assert [each["run_id"] for each in assignment["runs"]] == [
            second["run_id"],
            first["run_id"],
        ]
        # The first id still works, and its marks are the assignment's.
        assert (
            mark(api, first, "bob", criterion="Style", points=2)["superseded_by"]
            == second["run_id"]
        )
        assert scores(api.get("/runs/" + second["run_id"]))["bob"] == 5
        api.post("/runs", again | {"continue_run_id": "0" * 8}, 404)

    def test_a_regrade_that_fails_at_once_is_still_the_assignments(self, api):
        first = grade(api)
        again = grade(api, {"homeroom.toml": "nonsense"}, continue_run_id=first["run_id"])
        assert again["status"] == "failed"
        erased = api.call("DELETE", "/runs/" + first["run_id"])
        assert set(erased["run_ids"]) == {first["run_id"], again["run_id"]}

    def test_a_regrade_keeps_the_cut_off(self, lab):
        lab.hand_in(41, HALF)
        lab.hand_in(41, RIGHT, LATE)
        lab.grade("--as-of", DUE)
        assert lab.grade("--continue", lab.run_id)[41]["score"] == 3

    def test_runs_lists_each_assignment_with_its_history(self, homeroom, lab):
        assert homeroom.json("runs") == {"runs": []}
        lab.grade(work={41: RIGHT, 42: HALF})
        whole = lab.run_id
        lab.grade("--only", 42)
        rows = [line.split("\t") for line in homeroom.run("runs").stdout.splitlines()]
        assert [(row[0], row[1], row[4]) for row in rows] == [
            ("Lab 1", lab.run_id, "only 42"),
            ("Lab 1", whole, "current, Canvas assignment 5"),
        ]


class TestMarks:
    def test_a_renamed_criterion_keeps_its_marks_by_its_canvas_id(self, homeroom, canvas):
        lab = Lab(homeroom, canvas, STYLE)
        lab.grade(work={41: RIGHT})
        lab.review("1 2 Terse", "a")
        lab.spec(STYLE | {"name": "Readability"})
        result = lab.grade()[41]
        assert (result["status"], result["score"]) == ("graded", 8)
        assert only(result["criteria"])["reason"] == "Terse"

    def test_an_adjustment_for_a_wrong_test_is_held_once_the_test_is_mended(self, lab):
        lab.spec(tests=BROKEN)
        lab.grade(work={41: RIGHT, 42: HALF})
        for id in (41, 42):
            lab.adjust(id, "--points", 3)
        lab.spec()
        results = lab.grade()
        assert state(results) == {41: ("needs_review", 9), 42: ("graded", 6)}
        assert results[41]["flag_codes"] == ["outdated_adjustment"]
        assert not lab.homeroom.json("review", lab.run_id, "--accept-unflagged")["accepted"]
        assert column(lab.post(), "action") == {41: "skip", 42: "posted"}
        lab.homeroom.run("adjust", lab.run_id, 41, "--remove", 1)
        lab.post()
        assert lab.gradebook == {41: 10, 42: 10}

    @pytest.mark.parametrize(("key", "score"), [("r", 0), ("a", 6)])
    def test_new_bytes_are_held_beside_the_earlier_marks(self, lab, key, score):
        lab.grade(canvas_zip(lab, {41: RIGHT, 42: HALF}))
        lab.adjust(41, "--score", 0, reason="Copied")
        results = lab.grade(canvas_zip(lab, {41: RIGHT + "\n", 42: HALF}))
        assert state(results) == {41: ("needs_review", 6), 42: ("graded", 3)}
        assert results[41]["flag_codes"] == ["earlier_marks"]
        assert only(results[41]["earlier_marks"])["comment"] == "Copied"
        assert "Total set to 0. Copied" in lab.review(key)
        result = lab.grade("class.zip")[41]
        assert (result["status"], result["score"]) == ("graded", score)
        assert "earlier_marks" not in result

    def test_a_mistyped_adjustment_is_edited_or_removed_and_the_student_never_reads_it(self, lab):
        lab.grade(work={41: HALF})
        lab.adjust(41, "--points", 20, reason="Typo")
        lab.adjust(41, "--points", 1, reason="Rude")

        def adjust(*flags):
            return lab.homeroom.json("adjust", lab.run_id, 41, *flags)["submission"]

        assert adjust("--edit", 1, "--points", 2)["score"] == 6
        adjust("--edit", 1, "--reason", "Unclear brief")
        assert adjust("--remove", 2)["adjustments"] == [
            {"points": 2, "reason": "Unclear brief", "number": 1}
        ]
        assert "number 2" in lab.homeroom.fails("adjust", lab.run_id, 41, "--remove", 2, code=2)
        lab.post()
        comment = only(lab.comments(41))
        assert "+2: Unclear brief" in comment and "Typo" not in comment and "Rude" not in comment

    def test_each_flag_has_its_code(self, course):
        work = {"ann.py": "import no_such_library", "bob.txt": "Hello"}
        results = course.spec(toml(*TESTS)).grade(work)
        codes = {"ann": ["missing_library", "zero"], "bob": ["no_source", "zero"]}
        assert column(results, "flag_codes") == codes
        listed = course.homeroom.json("review", course.run["run_id"])["submissions"]
        assert [each["flag_codes"] for each in listed] == list(codes.values())


class TestPosting:
    def test_an_older_run_is_refused_by_the_newer_ones_name(self, homeroom, lab):
        lab.spec(tests=BROKEN)
        lab.grade(work={41: RIGHT})
        older = lab.run_id
        lab.spec()
        lab.grade()
        lab.post()
        for flags in ([], ["--overwrite"], ["--only", 41]):
            assert lab.run_id in homeroom.fails("post-grades", older, "--yes", *flags)
        assert lab.gradebook == {41: 10}

    def test_an_older_run_that_gives_the_same_grades_still_posts(self, homeroom, lab):
        lab.grade(work={41: RIGHT})
        homeroom.run("grade", "spec", "--out", "reports")
        assert column(lab.post(), "action") == {41: "posted"}

    def test_a_run_of_one_student_supersedes_that_student_alone(self, lab):
        lab.spec(tests=BROKEN)
        lab.grade(work={41: RIGHT, 42: HALF})
        whole = lab.run_id
        lab.spec()
        lab.grade("--only", 41)
        lab.post()
        one, lab.run_id = lab.run_id, whole
        posted = lab.post(code=1)
        assert (
            column(posted, "action") == {41: "skip", 42: "posted"} and one in posted[41]["reason"]
        )
        assert lab.gradebook == {41: 10, 42: 5}

    def test_a_regrade_sends_nothing_to_those_whose_grade_is_unchanged(self, lab):
        lab.spec(tests=BROKEN)
        lab.settle(work={41: RIGHT, 42: HALF, 43: WRONG})
        lab.post()
        lab.spec()
        lab.grade()
        assert column(lab.post(), "action") == {41: "posted", 42: "unchanged", 43: "unchanged"}
        assert [len(lab.comments(id)) for id in (42, 43)] == [1, 1]
        # What staff add is news, though.
        lab.review("c See me", "q", flags=("--only", 42))
        assert lab.post()[42]["action"] == "posted" and "See me" in lab.comments(42)[1]


def test_sharing_lasts_through_a_regrade_and_covers_late_work(homeroom, canvas, school):
    lab = Lab(homeroom, canvas, STYLE)
    lab.hand_in(canvas.add_user("token-51", 51), RIGHT)
    ann, bob = school.sign_in("ann", "teacher"), school.sign_in("bob", "ta")

    def pull():
        request = {"spec_upload_id": upload(ann, "spec.zip", lab.files)}
        started = ann.post("/runs", request | {"course_id": 1, "assignment_id": 5}, 202)
        return "/runs/" + ann.finished("/runs/" + started["run_id"])["run_id"]

    ann.post(pull() + "/share", {"users": ["42"]})
    lab.hand_in(canvas.add_user("token-52", 52), RIGHT)
    run = pull()
    mine = bob.get(run + "/review", params={"mine": "true"})["submissions"]
    assert [each["id"] for each in mine] == ["51", "52"]
    assert not only(bob.get("/runs")["assignments"])["is_own"]
    assert bob.request("DELETE", run).status_code == 403
    again = {"course_id": 1, "assignment_id": 5, "continue_run_id": run.removeprefix("/runs/")}
    assert bob.request("POST", "/runs", json=again).status_code == 403


def test_grading_one_student_updates_their_page_and_row_alone(course):
    course.spec(toml(*TESTS)).grade(CLASS | {"cy.py": WRONG}, "--out", "out")
    out = course.folder / "out"
    names, others = files_in(out), (out / "feedback/ann.html").read_text()
    course.grade({"bob.py": RIGHT, "cy.py": RIGHT}, "--only", "bob", "--out", "out")
    assert set(files_in(out)) == set(names) and (out / "feedback/ann.html").read_text() == others
    rows = csv.DictReader((out / "grades.csv").open())
    assert {row["id"]: row["score"] for row in rows} == {"ann": "6", "bob": "6", "cy": "0"}
    assert "6 / 6" in (out / "feedback/bob.html").read_text()


def test_reports_of_a_class_that_was_graded_elsewhere_are_left_alone(homeroom, course):
    write_files(course.folder / "out", {"feedback/ann.html": "Hers", "grades.csv": "Theirs"})
    course.spec(toml(*TESTS)).grade(CLASS, "--only", "bob", "--out", "out")
    assert "left as it was" in only(course.run["warnings"])
    assert (course.folder / "out/grades.csv").read_text() == "Theirs"


def test_each_file_is_kept_once_and_each_attempt_is_a_row(homeroom, lab):
    data = bytes(range(256)) * 40
    for id in (41, 42):
        lab.hand_in(id, files={"main.py": RIGHT, "data.bin": data})
    lab.grade()
    lab.hand_in(42, files={"main.py": HALF, "data.bin": data})
    lab.grade()
    sizes = sorted(int(size) for (size,) in sql(homeroom, "SELECT length(bytes) FROM files"))
    assert sizes == [len(RIGHT), len(HALF), len(data)]
    attempts = sql(homeroom, "SELECT student_id, status FROM attempts ORDER BY student_id")
    assert attempts == [["41", "tested"], ["42", "tested"], ["42", "tested"]]


def test_an_adjustment_is_held_if_the_total_changes_and_new_words_do_not_settle_it(lab):
    lab.grade(work={41: HALF})
    lab.review("c Good", "q", flags=["--only", 41])
    lab.adjust(41, "--points", 3)
    lab.spec(tests=[TESTS[0], TESTS[1] | {"points": 0}])
    assert lab.grade()[41]["flag_codes"] == ["outdated_adjustment"]
    assert (
        lab.adjust(41, "--edit", 1, reason="Other words")["submission"]["status"] == "needs_review"
    )
    lab.review("a")
    assert lab.adjust(41, "--edit", 1, reason="A bonus")["submission"]["status"] == "graded"
    assert lab.preview() and "more than full marks" in only(lab.posting["warnings"])


def test_a_student_is_told_when_a_posted_adjustment_is_taken_back(lab):
    lab.grade(work={41: RIGHT})
    lab.adjust(41, "--points", -2)
    lab.post()
    lab.homeroom.run("adjust", lab.run_id, 41, "--remove", 1)
    assert [lab.post()[41]["action"] for _ in range(2)] == ["posted", "unchanged"]
    assert len(lab.comments(41)) == 2 and "no longer applies" in lab.comments(41)[1]


def test_continuing_keeps_the_cut_off_of_the_run_that_is_named(lab):
    lab.hand_in(41, HALF)
    lab.hand_in(41, RIGHT, LATE)
    lab.grade()
    uncut = lab.run_id
    lab.grade("--as-of", DUE)
    assert lab.grade("--continue", uncut)[41]["score"] == 6
