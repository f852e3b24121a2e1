"""Just past each limit of docs/limits.md on grading and similarity, under a memory cap."""

import json

import pytest

from capping import MB, cap, cases, lay_out, many, packed
from copying import honest_class, program
from grading import call, statuses, toml
from reviewing import SEARCH, spec
from samples import only

RIGHT = "def f(): return 1\n"
TEST = call("f()", "1")


@pytest.fixture(autouse=True)
def capped(homeroom):
    cap(homeroom, 512 * MB)


def nested(depth):
    return packed({"a.zip": nested(depth - 1)} if depth > 1 else {"main.py": RIGHT})


def padded(size, text="x = 1\n"):
    return text + "#" * (size - len(text) - 1) + "\n"


@cases(
    ("make_files", "limit"),
    {
        "a file": (lambda: {"ann.py": 50 * MB + 1}, "50 MB"),
        "a folder's size": (lambda: {"ann/a.py": 50 * MB, "ann/b.py": 1}, "50 MB"),
        "a folder's files": (lambda: many(2001, "ann/{}.py"), "2000 files"),
        "an archive's size": (lambda: {"ann.zip": packed({"main.py": 50 * MB + 1})}, "50 MB"),
        "an archive's files": (lambda: {"ann.zip": packed(many(2001))}, "2000 files"),
        "nesting": (lambda: {"ann.zip": nested(4)}, "3 deep"),
    },
)
def test_a_submission_past_a_limit_is_not_graded_and_the_rest_are(course, make_files, limit):
    lay_out(course.folder / "class", make_files())
    results = course.spec(toml(TEST, entry="main.py")).grade({"bob.py": RIGHT}, code=1)
    assert (results["ann"]["status"], results["ann"]["score"]) == ("not_graded", None)
    assert limit in results["ann"]["reason"] and results["bob"]["score"] == 1


@cases(
    ("files", "limit"),
    {
        "one file": ({"data/a": 100 * MB + 1}, "100 MB"),
        "total": (many(2, "data/{}", 50 * MB), "100 MB"),
        "count": (many(10_000, "data/{}"), "10000 files"),
    },
)
@pytest.mark.parametrize("form", ["folder", "archive"])
def test_a_spec_past_a_limit_is_refused(course, form, files, limit):
    if form == "folder":
        name = "spec"
        lay_out(course.folder / name, files | {"homeroom.toml": toml(TEST, files=["data"])})
    else:
        name = "spec.zip"
        lay_out(course.folder, {name: packed(files | {"run_autograder": "#!/bin/sh"})})
    assert limit in course.refuses(name)


@cases(
    ("source", "status", "message"),
    {
        "memory": ("import time\na = b'x' * (257 << 20)\ntime.sleep(9)", "memory_limit", "256 MB"),
        "output": ("print('x' * (8 << 20))", "output_limit", "8 MB"),
        "a file": (
            "with open('a', 'w') as a: print('x' * (8 << 20), 1, file=a)",
            "output_limit",
            "8 MB",
        ),
    },
)
def test_a_test_past_a_default_limit_fails(course, source, status, message):
    course.spec(toml({"stdout": "1"}, limits={"cpu_seconds": 20}))
    test = only(course.grade_one(source)["tests"])
    assert test["status"] == status and message in test["message"], test


@pytest.mark.parametrize("step", ["setup", "run"])
def test_a_classroom_step_past_its_timeout_fails(course, step):
    test = {"name": "slow", "run": "true", "points": 1, "timeout": 0.01, step: "sleep 60"}
    lay_out(course.folder, {"autograding.json": json.dumps({"tests": [test]})})
    result = course.grade_one(RIGHT, spec="autograding.json")
    assert statuses(result) == ["timeout"] and "0.6 s" in result["tests"][0]["message"], result


def test_work_past_1_mb_of_text_is_left_for_staff(course, agents):
    files = {"ann/search.py": SEARCH, "ann/more.py": "x = 1000000000\n" * (MB // 15)}
    result = course.spec(spec()).grade(files, "--review")["ann"]
    assert (result["status"], result["criteria"][0]["points"]) == ("needs_review", None)
    assert "1 MB" in result["flags"][0] and agents.model.calls == []


def test_staff_grades_past_16_mb_are_refused(homeroom, course, agents):
    course.spec(spec()).grade_one(SEARCH, "--review")
    lay_out(homeroom.folder, {"staff.csv": 16 * MB + 1})
    assert "16 MB" in homeroom.fails("calibrate", course.run["run_id"], "staff.csv")


@cases(
    ("make_files", "limit"),
    {
        "a file": (lambda: {"ann/a.py": program(0), "ann/last.py": padded(MB + 1)}, "1 MB"),
        "total": (lambda: many(4, "ann/{}.py", padded(MB)) | {"ann/last.py": "x"}, "4 MB"),
    },
)
def test_code_past_a_limit_is_left_out_of_the_comparison(homeroom, make_files, limit):
    lay_out(homeroom.folder / "class", honest_class() | make_files())
    warning = only(homeroom.json("similarity", "class")["warnings"])
    assert "last.py was left out" in warning and limit in warning


def test_all_pairs_of_more_than_5000_submissions_are_refused(homeroom):
    lay_out(homeroom.folder / "class", many(5001, content="x = 1"))
    assert "5000 submissions" in homeroom.fails("similarity", "class", "--all")


def test_unflagged_pairs_are_listed_up_to_200_and_shown_up_to_50(homeroom):
    lay_out(homeroom.folder / "class", honest_class(size=60))
    pairs = homeroom.json("similarity", "class", "--out", "out")["pairs"]
    assert len(pairs) == 200 and not any(pair["flagged"] for pair in pairs)
    assert len(list(homeroom.folder.glob("out/similarity/*.html"))) == 50


def test_pairs_past_the_1000th_have_a_score_alone(homeroom):
    rings = {f"r{n}-{m}.py": program(f"ring {n}") for n in range(23) for m in range(10)}
    lay_out(homeroom.folder / "class", rings)
    pairs = homeroom.json("similarity", "class", "--all")["pairs"]
    assert [bool(pair["matches"]) for pair in pairs[:1001]] == [True] * 1000 + [False]
    assert pairs[1000]["score"] > 0.9


def test_pairs_past_16_mb_of_code_have_no_page(homeroom):
    twins = {f"{n}{twin}.py": padded(MB, program(n)) for n in range(9) for twin in "ab"}
    lay_out(homeroom.folder / "class", twins)
    pairs = homeroom.json("similarity", "class", "--out", "out")["pairs"]
    pages = {int(page.stem) for page in homeroom.folder.glob("out/similarity/*.html")}
    assert [pair["flagged"] for pair in pairs[:9]] == [True] * 9
    assert pages >= set(range(1, 9)) and 9 not in pages
