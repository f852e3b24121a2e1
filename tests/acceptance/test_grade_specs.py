import pytest

from grading import call, toml

HEAD = 'language = "python"\n'
TEST = '[[tests]]\nstdout = "1"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + TEST + "pionts = 2", 'line 4: unknown key "pionts"'),
        (HEAD + TEST + 'points = "2"', "line 4: points must be a number"),
        (HEAD + TEST + 'compare = "regex"\n[[tests]]\nstdout = "("\ncompare = "regex"', "line 6"),
        (HEAD + 'files = ["absent"]\n' + TEST, "line 2: spec/absent does not exist"),
        (HEAD + 'entry = "../a.py"\n' + TEST, "leads out"),
        (HEAD + "title = Lab\n", "line 2"),
        ('language = "cobol"\n' + TEST, "c, cpp, java"),
        (HEAD, "nothing to grade"),
        (HEAD + '[[tests]]\nstdin = "1"', "checks nothing"),
        (HEAD + '[[tests]]\ncases = "."', "no test cases"),
        (toml(call("f()", "1"), language="c"), "no call tests"),
        (toml(call("f(", "1")), "the call or the prelude is not valid Python"),
        (toml(call("f()", "true")), "expect is not valid Python"),
        (toml(call("f()", "object()")), "cannot be compared"),
        (toml(call("f(", "1"), language="javascript"), "not valid JavaScript"),
        (toml(call("f(", "1"), language="r"), "not valid R"),
    ],
    ids=range(16),
)
def test_a_wrong_spec_grades_nobody(course, text, cause):
    assert cause in course.spec(text).refuses()


def test_half_a_pair_is_a_wrong_spec(course):
    course.spec(toml({"cases": "cases"}), **{"cases/a.in": ""})
    assert "a.in has no partner" in course.refuses()


def test_a_solution_that_loses_points_stops_the_run(course):
    course.spec(
        toml(call("f()", "1", name="one"), solution="solution"),
        **{"solution/a.py": "def f(): return 2"},
    )
    assert 'solution fails "one"' in course.refuses()


def test_a_missing_toolchain_is_not_graded_and_names_the_package(course):
    course.homeroom.env["HOMEROOM_SANDBOX_HIDE"] = "/usr/bin/Rscript"
    course.spec(toml({"stdout": "1"}, language="r"))
    result = course.grade_one("cat(1)", name="ann.R", code=1)
    assert (result["status"], result["score"]) == ("not_graded", None)
    assert "apt install r-base-core" in result["reason"]
    del course.homeroom.env["HOMEROOM_SANDBOX_HIDE"]
    assert course.grade({})["ann"]["score"] == 1


def test_a_missing_program_in_the_staffs_command_is_not_graded(course):
    course.spec(toml({"stdout": "1"}, build="echo 'a; b' && X=1 no-such-tool --all"))
    assert course.grade_one("", code=1)["reason"].startswith("no-such-tool is not installed")


def test_criteria_are_left_for_staff(course):
    course.spec(toml({"stdout": "1"}, criteria=[{"name": "Style", "points": 3}]))
    result = course.grade_one("print(1)")
    assert (result["status"], result["score"], result["max_score"]) == ("needs_review", 1, 4)
    assert result["criteria"][0]["points"] is None


# For each language: code that keeps the rule, then pieces that each break it.
SAMPLES = {
    "python.py": (
        "import math, helper\n# sorted(x)\ndef need(xs):\n    sorted = ['sort()']\n    return len(sorted)\n",
        ["x.sort()", "y = sorted([])", "import os.path", "from os import path", "__import__('os')"],
    ),
    "c.c": (
        '#include <math.h>\n/* sort(x) */\nchar *need(void) { return "sort()"; }\n',
        ["void f(void) { sort(0); }", "#include <os.h>", "#define S sort"],
    ),
    "cpp.cpp": (
        "#include <math.h>\nint A::need() { return 1; } // sort(x)\n",
        ["void f() { std::sort(a, b); }", "void f() { p->sort(); }", "#include <os>"],
    ),
    "java.java": (
        'import math.Big;\nclass A { String need() { return "sort()"; } }\n',
        [
            "class B { void f() { Arrays.sort(a); } }",
            "class B { F f = List::sort; }",
            "import os.*;",
        ],
    ),
    "javascript.js": (
        "const m = require('math'), h = require('./helper');\nconst need = () => 'sort()';\n",
        ["xs.sort();", "require('node:os');", "import x from 'os';", "[].sort.call(xs);"],
    ),
    "r.R": (
        "library(math)\nneed <- function(x) my.sort(x) # sort(x)\n",
        ["sort(x)", "base::sort(x)", "library('os')", "os::f()", "lapply(x, sort)"],
    ),
}


@pytest.mark.parametrize("sample", SAMPLES)
def test_rules_are_judged_on_syntax(course, sample):
    language, extension = sample.split(".")
    good, breaches = SAMPLES[sample]
    rule = {
        "forbid_calls": ["sort", "sorted"],
        "allow_imports": ["math", "helper"],
        "require_functions": ["need"],
    }
    course.spec(toml(language=language, rules=[rule]))
    files = {"good": good, "unnamed": good.replace("need", "other"), "empty": ""}
    files |= {
        f"breach{n}": f"{good.replace('sorted', 's')}{line}\n" for n, line in enumerate(breaches)
    }
    results = course.grade({f"{id}.{extension}": text for id, text in files.items()})
    assert [id for id, each in results.items() if each["score"]] == ["good"]
    assert f"line {good.count(chr(10)) + 1}," in results["breach0"]["rules"][0]["message"]


def test_a_students_own_function_is_not_the_forbidden_one(course):
    course.spec(toml(rules=[{"forbid_calls": ["sort"], "forbid_imports": ["os"]}]))
    results = course.grade(
        {"own.py": "def sort(x): pass\nsort(1)\nimport oscar", "os.py": "import os"}
    )
    assert (results["own"]["score"], results["os"]["score"]) == (1, 0)
