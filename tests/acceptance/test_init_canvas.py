"""`init` from a Canvas assignment, and the copy of a spec that students get."""

from pathlib import Path

import pytest
import tomllib

from grading import call, toml, write_files
from samples import files_in, only
from teaching import LAB, RIGHT, RUBRIC

SECRET = "zanzibar"
BRIEF = "<h2>Task</h2><p>Write a Java program. Implement <code>mean</code>.</p>"
SUITE = """import sys, main
failure = "" if main.f() == 1 else "<failure/>"
open("report.xml", "w").write(f'<testsuite><testcase name="one">{failure}</testcase></testsuite>')
"""


@pytest.fixture
def init(homeroom, canvas):
    def init(*flags, name="Lab 1", **fields):
        canvas.enroll(7, 1, "teacher")
        canvas.add_assignment(1, 5, name, description=BRIEF, **fields)
        homeroom.run("init", "spec", *flags or LAB)
        return tomllib.loads((homeroom.folder / "spec/homeroom.toml").read_text())

    return init


@pytest.fixture
def student_copy(homeroom, course):
    def student_copy(text, **files):
        course.spec(text, **files)
        homeroom.run("init", "handout", "--student-copy", "spec")
        return files_in(homeroom.folder / "handout")

    return student_copy


@pytest.mark.parametrize("by_url", [False, True])
def test_the_spec_has_the_brief_and_the_rubric_with_its_ids(homeroom, canvas, init, by_url):
    spec = init(*[f"{canvas.url}/courses/1/assignments/5"] if by_url else LAB, rubric=RUBRIC)
    assert (spec["title"], spec["language"]) == ("Lab 1", "java")
    assert (spec["canvas_course_id"], spec["canvas_assignment_id"]) == (1, 5)
    assert "`mean`" in (homeroom.folder / "spec" / spec["brief"]).read_text()
    style, viva = spec["criteria"]
    assert (style["id"], style["name"], style["points"], viva["id"]) == ("_1", "Style", 4, "_2")
    assert style["description"] == "Names say what they hold."
    assert [set(level.values()) for level in style["levels"]] == [
        {4, "Clear"},
        {2, "Fair"},
        {0, "Poor"},
    ]


def test_the_spec_grades_as_it_is_written_whatever_the_rubric_says(course, init):
    awkward = 'A "b" \\ c\n[[tests]] é'
    rubric = [
        {"description": awkward, "long_description": "x &amp; y<br/>z", "points": 2.5},
        {"description": "Same", "ratings": [{"description": awkward, "points": 10}]},
        {"description": "Same"},
        {"description": "Outcome", "ignore_for_scoring": True},
        {"description": "Remarks", "points": 0},
    ]
    spec = init(*LAB, "--language", "python", name=awkward, rubric=rubric, points_possible=22.5)
    assert "tests" not in spec and spec["criteria"][0]["description"].startswith("x & y")
    result = course.grade_one(RIGHT)
    assert (result["status"], result["max_score"]) == ("needs_review", 22.5)


def test_a_criterion_scored_in_ranges_can_get_any_score(homeroom, canvas, course, init):
    rubric = [RUBRIC[0] | {"criterion_use_range": True}]
    init(*LAB, "--language", "python", rubric=rubric, points_possible=4)
    course.grade_one(RIGHT)
    homeroom.run("review", course.run["run_id"], input="1 3.5\na\n")
    assert course.grade({})["ann"]["score"] == 3.5


def test_with_no_rubric_the_points_are_still_written_down(homeroom, init):
    assert init(points_possible=37.5, published=False)["title"] == "Lab 1"
    assert "37.5" in (homeroom.folder / "spec/homeroom.toml").read_text()


def test_nothing_is_overwritten_or_left_half_made(homeroom, canvas):
    homeroom.fails("init", "spec", *LAB)
    assert not (homeroom.folder / "spec").exists()
    canvas.add_assignment(1, 5)
    write_files(homeroom.folder / "spec", {"brief.md": "Mine"})
    assert "exists already" in homeroom.fails("init", "spec", *LAB)
    assert files_in(homeroom.folder / "spec") == {"brief.md": b"Mine"}


def test_a_student_copy_has_nothing_secret_and_grades_the_visible_tests(course, student_copy):
    tests = [
        call("f()", "1", name="shown", files=["shown.txt"]),
        call(f"len('{SECRET}')", "8", name=SECRET, hidden=True, files=["key.txt"]),
        {"cases": "cases"},
        {"cases": "more", "hidden": True},
    ]
    text = f"# The trick is {SECRET}.\n" + toml(*tests, entry="main.py", solution="solution")
    answer = f"{RIGHT}if __name__ == '__main__': print(input())  # {SECRET}\n"
    cases = {"cases/a": "1", "cases/secret/b": SECRET, "more/c": SECRET}
    files = {name + end: case for name, case in cases.items() for end in (".in", ".out")}
    files |= {"solution/main.py": answer, "shown.txt": "", "key.txt": SECRET, "todo.md": SECRET}
    copy = student_copy(text, **files)
    assert {Path(path).name for path in copy} == {"homeroom.toml", "shown.txt", "a.in", "a.out"}
    assert SECRET not in str(copy)
    result = course.grade_one(answer, spec="handout")
    assert (result["score"], result["max_score"]) == (2, 2)


def test_a_shared_folder_does_not_carry_secrets_into_the_copy(student_copy):
    tests = [call("f()", "1"), call("g()", "2", hidden=True, files=["key.txt"]), {"cases": "cases"}]
    text = toml(*tests, entry="main.py", solution="solution", files=["."])
    files = {"solution/main.py": f"{RIGHT}# {SECRET}", "cases/a.in": "", "cases/a.out": ""}
    files |= {"cases/secret/b.in": SECRET, "cases/secret/b.out": "", "data.txt": "1"}
    files["key.txt"] = SECRET
    copy = student_copy(f"# {SECRET}\n{text}", **files)
    assert "data.txt" in str(copy) and SECRET not in str(copy)


def test_a_suite_in_the_copy_names_the_cases_that_the_solution_gave(course, student_copy):
    suite = {"files": ["suite.py"], "command": "python3 suite.py", "junit": "report.xml"}
    text = toml(suite, entry="main.py", solution="solution")
    copy = student_copy(text, **{"suite.py": SUITE, "solution/main.py": RIGHT})
    assert only(tomllib.loads(copy["homeroom.toml"].decode())["tests"])["expected"] == ["one"]
    assert course.grade_one(RIGHT, spec="handout")["score"] == 1


def test_each_part_loses_its_secrets_too(course, student_copy):
    part = toml(call("f()", "1"), call(f"'{SECRET}'", "1", hidden=True), entry="main.py")
    copy = student_copy('parts = ["one"]\n', **{"one/homeroom.toml": part})
    assert "one/homeroom.toml" in copy and SECRET not in str(copy)


def test_a_student_copy_never_replaces_the_spec(homeroom, course):
    course.spec(text := toml(call("f()", "1"), call("g()", "2", hidden=True)))
    homeroom.fails("init", "spec", "--student-copy", "spec")
    assert files_in(homeroom.folder / "spec") == {"homeroom.toml": text.encode()}
