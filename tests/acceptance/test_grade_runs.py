import csv
import json
import time

import pytest

from grading import call, toml, write_files
from readback import parse_html
from stores import sql

pytestmark = pytest.mark.usefixtures("each_database")


def test_a_second_run_grades_only_what_changed(course):
    course.spec(toml(call("f()", "1")))
    first = course.grade({"ann.py": "def f(): return 1", "bob.py": ""})
    assert course.grade({}) == first and course.run["reused"] == 2
    assert (
        course.grade({"bob.py": "f = lambda: 1"})["bob"]["score"] == 1 and course.run["reused"] == 1
    )
    course.grade({}, "--no-cache")
    assert course.run["reused"] == 0
    assert course.spec(toml(call("f()", "2"))).grade({})["ann"]["score"] == 0


def test_a_run_that_is_killed_carries_on(course):
    course.spec(toml({"stdout": "1"}))
    slow = "import time; time.sleep(0.2); print(1)"
    write_files(course.folder / "class", {f"{n}.py": slow for n in range(12)})
    course.homeroom.fails("review", "0")  # makes the store

    def stored():
        return sql(course.homeroom, "SELECT run_id FROM results")

    with course.homeroom.start("grade", "spec", "class", "--jobs", 1, "--no-cache") as run:
        while not stored() and run.poll() is None:
            time.sleep(0.02)
        run.kill()
    before = stored()
    results = course.grade({}, "--no-cache")
    assert (course.run["run_id"], course.run["reused"]) == (before[0][0], len(before))
    assert len(before) < 12 and [each["score"] for each in results.values()] == [1] * 12


def test_a_students_page_shows_the_difference_and_nothing_hidden(course):
    tests = [
        {"name": "SECRET name", "stdin": "SECRET in", "stdout": "SECRET out", "hidden": True},
        call("leak('SECRET arg')", "'SECRET value'", hidden=True),
        {"stdin": "a", "stdout": "a\tb\n"},
    ]
    source = """import os
def leak(x): open("/tmp/kept", "w").write(x); raise ValueError(x)
if __name__ == "__main__": print(input(), "b", *[open("/tmp/kept").read()] if os.path.exists("/tmp/kept") else [])
"""
    course.spec(toml(*tests)).grade_one(source, "--out", "out")
    page = (course.folder / "out/feedback/ann.html").read_text()
    assert "SECRET" not in page and "Hidden test 2" in page
    assert [side.text for side in parse_html(page).select(".sides pre")] == ["a→\tb↵", "a·b↵"]
    assert "SECRET arg" in (course.folder / "out/index.html").read_text()


def test_students_text_stays_text_in_pages_sheets_and_the_terminal(course):
    markup = "<img src=x onerror=alert(1)></pre>{{style}}<!-- students -->\x1b[2J"
    name = '=1+1,"<b>\x1b[2J'
    course.spec(toml({"stdout": "1"}, call("f()", "1"), title="<i>Lab"))
    course.grade(
        {f"{name}.py": f"print({markup!r})\ndef f(): raise ValueError({markup!r})"}, "--out", "out"
    )
    pages = [course.folder / "out/index.html", *(course.folder / "out/feedback").iterdir()]
    for page in (parse_html(path.read_text()) for path in pages):
        assert not page.select("img, script, h1 i, summary b b") and "<img src=x" in page.text
    link = parse_html(pages[0].read_text()).select_one("details a")["href"]
    assert link.count("/") == 1 and link.startswith("feedback/")
    assert list(csv.reader((course.folder / "out/grades.csv").open()))[1][0] == "'=1+1,\"<b> [2J"
    shown = course.homeroom.run("grade", "spec", "class")
    assert "\x1b" not in shown.stdout + shown.stderr + json.dumps(course.run, ensure_ascii=False)


def test_the_staff_page_and_the_summary_describe_the_class(course):
    course.spec(toml({"name": "easy", "exit_code": 0}, {"name": "hard", "stdout": "1"}))
    course.grade({"a.py": "print(1)", "b.py": "", "c.py": "", "d.txt": ""}, "--out", "out")
    page = parse_html((course.folder / "out/index.html").read_text())
    assert [bar.text for bar in page.select(".column")] == list("10000200001")
    assert [row.text for row in page.select("tr")] == ["easy75% (3 of 4)", "hard25% (1 of 4)"]
    assert [name.text for name in page.select("summary > b")] == list("dabc")
    summary = course.homeroom.run("grade", "spec", "class").stderr
    assert "3 graded, 1 to review" in summary and " 25% passed hard" in summary


def test_misplaced_arguments_are_explained(course):
    course.spec(toml({"stdout": "1"})).grade_one("")
    assert "--out" in course.homeroom.fails("grade", "spec", "class", "--out", "class/out", code=2)
    assert "SUBMISSIONS" in course.homeroom.fails("grade", "spec", code=2)
    assert "no tests" in course.homeroom.fails("grade", "class", "spec")
    assert "not a folder" in course.homeroom.fails("grade", "spec", "absent")
