"""Notebooks, which run cell by cell, and nbgrader's assignments."""

import copy
import json

import pytest

from grading import call, statuses, toml


def cell(source, kind="code", **nbgrader):
    return {"cell_type": kind, "source": source, "metadata": {"nbgrader": nbgrader}}


def notebook(*cells):
    return json.dumps({"cells": [cell(each) if isinstance(each, str) else each for each in cells]})


HABITS = [
    "files = !echo a; echo b\nshell = get_ipython()",
    "scratch = (",
    "import asyncio\nwaited = await asyncio.sleep(0, 5)",
    "def part_two():\n    ...\nraise NotImplementedError()",
    "name = input()",
    "import sys; sys.exit()",
    "%%time\nseen = []\ndef f(): return seen.append(1) or len(seen)",
    "%timeit -n 10 sorted([2, 1])\n%timeit len(files)\ndisplay(files)\nlen?",
    "%%writefile helper.py\nx = '\"\\\\é'",
    "import helper",
]


def test_a_cell_that_fails_is_reported_and_the_rest_go_on(course):
    tests = [
        call("list(files), waited, helper.x", "['a', 'b'], 5, '\"\\\\é'"),
        call("f()", "1"),
        call("f()", "1"),
        call("scratch", "1"),
    ]
    course.spec(toml(*tests, rules=[{"forbid_calls": ["sorted"]}, {"forbid_imports": ["asyncio"]}]))
    result = course.grade_one(notebook(*HABITS), name="ann.ipynb")
    assert statuses(result) == ["passed"] * 3 + ["failed"]
    assert "code cell 2 failed with SyntaxError" in result["tests"][3]["log"]
    assert [note.split()[3] for note in result["notes"] if "failed" in note] == list("2456")
    assert [rule["status"] for rule in result["rules"]] == ["failed", "failed"]


@pytest.mark.parametrize(
    "test",
    [
        {"stdin": "4", "stdout": "8"},
        {"command": "python3 -m pytest --junitxml=r.xml", "junit": "r.xml", "files": ["test_a.py"]},
    ],
)
def test_programs_and_suites_run_notebooks_too(course, test):
    suite = "from lab import double\ndef test(): assert double(2) == 4"
    course.spec(toml(test, entry="lab.py"), **{"test_a.py": suite})
    work = notebook("1 / 0", "def double(n): return 2 * n\n7", "print(double(int(input())))")
    assert course.grade_one(work, name="ann.ipynb")["score"] == 1


def test_a_script_that_jupyter_exported_runs_as_its_notebook(course):
    script = "# In[1]:\n1 / 0\n# In[2]:\nget_ipython().run_line_magic('time', 'x = 3')\n"
    assert course.spec(toml(call("x", "3"))).grade_one(script)["score"] == 1


def test_a_hidden_tests_input_is_not_in_what_is_said_of_a_cell(course):
    course.spec(toml({"stdin": "zanzibar", "stdout": "1", "hidden": True}))
    assert "zanzibar" not in str(
        course.grade_one(notebook("int(input())"), name="a.ipynb")["notes"]
    )


def test_a_notebook_that_ends_its_process_fails_each_test_once(course):
    course.spec(toml(call("1", "1"), call("2", "2")))
    result = course.grade_one(notebook("import os; os._exit(0)"), name="ann.ipynb")
    assert (statuses(result), result["status"]) == (["failed"] * 2, "needs_review")


@pytest.mark.parametrize(
    ("language", "name"), [("r", "a.Rmd"), ("r", "a.qmd"), ("python", "a.qmd")]
)
def test_chunks_run_as_cells_do(course, language, name):
    chunks = ["x = 1", "x = (", "absent()", "#| eval: false\nx = 9", 'y = x + 1 # "é\\']
    text = "".join(f"Text\n```{{{language}}}\n{chunk}\n```\n" for chunk in chunks)
    course.spec(toml(call("y", "2", before="x = 5"), call("x", "1"), language=language))
    result = course.grade_one(text, name=name)
    assert result["score"] == 2
    assert [note.split()[4] for note in result["notes"] if "failed" in note] == ["6", "10"]


def graded(id, source, points):
    return cell(source, grade=True, grade_id=id, points=points, locked=True)


SOURCE = [
    cell("N = 3", locked=True, grade_id="given"),
    cell("### BEGIN SOLUTION\ndef f(n): return n\n### END SOLUTION", solution=True, grade_id="f"),
    graded("plain", "assert f(1) == 1", 1),
    graded("more", "### BEGIN HIDDEN TESTS\nassert f(N) == 3\n### END HIDDEN TESTS", 2),
    graded("part", "(f(0) == 0) + (f(5) == 5) + float(open('data').read())", 4),
    cell("Why is it so?", "markdown"),
    cell("It is.", "markdown", grade=True, solution=True, grade_id="why", points=5),
]


def answer(code, *changes):
    cells = copy.deepcopy(SOURCE)
    cells[1]["source"], cells[3]["source"] = code, ""
    for change in changes:
        change(cells)
    return notebook(*cells)


@pytest.mark.overlay
def test_nbgrader_is_scored_by_cell_with_locked_cells_restored(course):
    course.spec(**{"source/ps1/p.ipynb": notebook(*SOURCE), "source/ps1/data": "2"})
    right, constant = "def f(n): return n", "def f(n): return 1"
    results = course.grade(
        {
            "right.ipynb": answer(right, lambda cells: cells.insert(1, cell("oops("))),
            "edits/p.ipynb": answer(constant, lambda cells: cells[0].update(source="N = 1")),
            "edits/data": "4",
            "deletes/p.ipynb": answer(
                right, lambda cells: cells.pop(3), lambda cells: cells.pop(0)
            ),
            "warns/p.ipynb": answer("import warnings\ndef f(n): return warnings.warn(str(n)) or n"),
            "absent/notes.txt": "",
            "in_copy/p.ipynb": answer("", lambda cells: cells.insert(2, graded("given", right, 0))),
        }
    )
    points = {id: [test["points"] for test in each["tests"]] for id, each in results.items()}
    assert points == {
        "right": [1, 2, 4],
        "edits": [1, 0, 2],
        "deletes": [1, 2, 4],
        "warns": [0, 0, 0],
        "absent": [0, 0, 0],
        "in_copy": [1, 2, 4],
    }
    assert "unsure_verdict" in results["warns"]["flag_codes"]
    assert [bool(test.get("hidden")) for test in results["right"]["tests"]] == [False, True, False]
    (criterion,) = course.run["rubric"]
    assert (criterion["name"], criterion["points"]) == ("p: why", 5)
    assert "Why is it so?" in criterion["description"]


@pytest.mark.overlay
def test_what_the_teachers_answers_left_beside_the_source_is_not_given_to_students(course):
    code = "text = open('in.txt').read()\nfor n in ('in', 'out'):\n"
    code += "    with open(f'{n}.txt', 'w') as file: file.write(text)"
    writes = cell(code, solution=True, grade_id="a")
    tests = [
        graded("file", "assert open('out.txt').read() == open('in.txt').read()", 1),
        graded("module", "import helper\nassert helper.n == 1", 2),
    ]
    helper = "### BEGIN SOLUTION\nn = 1\n### END SOLUTION"
    files = {"out.txt": "7", "in.txt": "7", "helper.py": helper}
    course.spec(**files, **{"p.ipynb": notebook(writes, *tests)})
    work = {"right/p.ipynb": notebook(writes, *tests), "right/helper.py": "n = 1"}
    results = course.grade(work | {"blank/p.ipynb": notebook(*tests), "blank/helper.py": "n = 0"})
    assert (results["right"]["score"], results["blank"]["score"]) == (3, 0)


@pytest.mark.overlay
@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("o.txt", "if not os.path.exists('o.txt'): write('o.txt')"),
        ("out/o.txt", "os.mkdir('out')\nwrite('out/o.txt')"),
        ("out/o.txt", "write('out/o.txt')"),
    ],
)
def test_work_that_passes_only_with_a_leftover_is_held(course, path, code):
    start = "import os, pathlib\ndef write(path): pathlib.Path(path).write_text('7')"
    tests = [graded("file", f"assert os.path.exists({path!r})", 1), graded("free", "pass", 2)]
    right = notebook(start, cell(code, solution=True, grade_id="a"), *tests)
    course.spec(**{"p.ipynb": right, path: "7"})
    results = course.grade({"blank.ipynb": notebook(start, *tests), "right.ipynb": right})
    found = [(each["score"], each["flag_codes"]) for each in results.values()]
    assert found == [(2, ["replaced_file"]), (3, [])]


def test_a_cell_that_asks_for_input_still_defines_what_follows(course):
    course.spec(toml(call("f()", "1")))
    work = notebook("n = input()\nprint(n)\ndef f(): return 1")
    assert course.grade_one(work, name="ann.ipynb")["score"] == 1


@pytest.mark.overlay
def test_a_locked_cell_that_was_added_to_runs_once_and_what_it_loses_is_held(course):
    def cells(added, answer):
        return notebook(
            cell("seen = []", locked=True, grade_id="start"),
            cell("seen.append(1)" + added, locked=True, grade_id="given"),
            cell(answer, solution=True, grade_id="a"),
            graded("once", "assert seen == [1]", 1),
            graded("answer", "assert f() == 1", 2),
        )

    right = "def f(): return 1"
    course.spec(**{"p.ipynb": cells("", right)})
    work = {"ann.ipynb": cells("\ndef f(): return 0", right), "bob.ipynb": cells("\n" + right, "")}
    found = [(each["score"], each["flag_codes"]) for each in course.grade(work).values()]
    assert found == [(3, []), (1, ["unsure_verdict"])]


@pytest.mark.overlay
def test_a_cell_that_never_ends_is_interrupted(course):
    spec = 'autograder = "ps1"\n[limits]\ncpu_seconds = 1\n'
    course.spec(spec, **{"ps1/p.ipynb": notebook(*SOURCE), "ps1/data": "2"})
    result = course.grade_one(
        answer("def f(n):\n    while n == 1: pass\n    return n"), name="a.ipynb"
    )
    assert [test["points"] for test in result["tests"]] == [0, 2, 4]


@pytest.mark.overlay
def test_a_source_that_fails_its_own_tests_stops_the_run(course):
    assert 'fails "p: part"' in course.spec(**{"p.ipynb": notebook(*SOURCE)}).refuses()


def test_a_cell_that_ends_the_process_is_named(course):
    course.spec(toml(call("f()", "1")))
    cells = notebook("def f(): return 1", "import os; os._exit(1)")
    result = course.grade_one(cells, name="ann.ipynb")
    assert result["status"] == "needs_review" and "code cell 2 did not end" in str(result["notes"])
