"""A score that may be wrong goes to a person, and one that is plainly right does not."""

import json

import pytest

from grading import autograder, call, toml

HALF = "def square(n): return n * n\ndef cube(n): return 0\n"
WHOLE = "def square(n): return n * n\ndef cube(n): return n ** 3\n"
CALLS = toml(call("square(2)", "4"), call("cube(2)", "8"))


def notebook(code):
    return json.dumps({"cells": [{"cell_type": "code", "source": code}]})


def codes(results):
    return {id: each["flag_codes"] for id, each in results.items() if each["flag_codes"]}


def test_marks_that_are_lost_beside_another_version_are_held(course):
    held = {
        "renamed": {"main-1.py": WHOLE},
        "copy": {"main (1).py": WHOLE},
        "other_name": {"final.py": WHOLE},
        "notebook": {"main.ipynb": notebook(WHOLE)},
        "bare": {"main": WHOLE},
        "as_text": {"main.py.txt": WHOLE},
        "renamed_as_text": {"final.txt": WHOLE.encode("utf-16")},
    }
    final = {
        "exported": {"main.ipynb": notebook("%matplotlib inline\n" + HALF)},
        "other_exercise": {"main_part2.py": "def root(n): return n ** 0.5"},
        "tries_it": {"main_demo.py": "import main\nprint(main.square(3))"},
        "printed": {"main_output.txt": "square(2) gives 4", "main.txt": HALF},
        "right": {"main.py": WHOLE, "main_old.py": HALF},
        "helper": {"main.py": HALF + "import maths", "maths.py": WHOLE},
    }
    work = {
        f"{id}/{path}": text
        for id, files in (held | final).items()
        for path, text in ({"main.py": HALF} | files).items()
    }
    results = course.spec(CALLS).grade(work)
    assert codes(results) == dict.fromkeys(held, ["ambiguous_entry"])
    assert "final.py may be another version" in results["other_name"]["flags"][0]


def test_a_second_program_is_held_and_a_module_is_not(course):
    course.spec(toml({"stdout": "1"}, {"stdout": "2"}, language="c"))
    program = '#include <stdio.h>\nint main() { puts("%d"); }'
    work = {"ann/main.c": program % 1, "ann/main_fixed.c": program % 2}
    work |= {"bob/main.c": '#include "main_io.h"\n' + program % 1, "bob/main_io.h": ""}
    assert codes(course.grade(work | {"bob/main_io.c": "int one() { return 1; }"})) == {
        "ann": ["ambiguous_entry"]
    }


def test_a_class_is_no_version_of_another_with_the_same_methods(course):
    course.spec(toml(call("Fox().act()", "1"), call("Fox().act()", "2")))
    animal = "class %s:\n    def act(self): return 1"
    work = {"ann/main.py": animal % "Fox", "ann/hare.py": animal % "Hare"}
    assert not codes(
        course.grade(work | {"ann/main_unittest.py": "1", "ann/.history/main_1.py": "1"})
    )


def test_a_function_that_the_staffs_file_replaced_is_held(course):
    spec = toml(call("square(2)", "4"), call("cube(2)", "8"), files=["tools.py"])
    course.spec(spec, **{"tools.py": ""})
    uses = "import tools\ndef square(n): return n * n\ndef cube(n): return tools.power(n, 3)"
    tools = "def power(n, k): return n ** k"
    work = {"ann/main.py": uses, "ann/tools.py": tools, "bob/main.py": HALF, "bob/tools.py": tools}
    assert codes(course.grade(work)) == {"ann": ["replaced_file"]}


@pytest.mark.parametrize(
    ("language", "kind", "main", "tools"),
    [
        ("python", "py", "import tools\ndef f(): return 1\ndef g(): return tools.N", "N = 2"),
        (
            "python",
            "py",
            "from tools import *\ndef f(): return 1\ndef g(): return Two.n",
            "class Two:\n  n = 2",
        ),
        (
            "javascript",
            "js",
            "const t = require('./tools')\nconst f = () => 1, g = () => t.N",
            "exports.N = 2",
        ),
    ],
)
def test_a_value_or_class_that_the_staffs_file_replaced_is_held(
    course, language, kind, main, tools
):
    spec = toml(call("f()", "1"), call("g()", "2"), files=[f"tools.{kind}"], language=language)
    course.spec(spec, **{f"tools.{kind}": ""})
    work = {f"{id}/main.{kind}": main for id in ("ann", "bob")} | {f"ann/tools.{kind}": tools}
    assert codes(course.grade(work)) == {"ann": ["replaced_file"]}


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("return 0.1 + 0.2", "unsure_verdict"),
        ("import itertools; return itertools.from_a_later_version()", "missing_library"),
        ("import math; return math.power(1, 1)", None),
        ("return 0.31", None),
        ("return type('A', (), {'__eq__': lambda a, b: b == 0.3})()", "unsure_verdict"),
        ("return type('A', (), {})()", None),
        ("import tools; return tools.absent()", None),
    ],
)
def test_a_failure_for_rounding_or_a_librarys_version_is_held(course, body, code):
    course.spec(toml(call("1", "1"), call("f()", "0.3")))
    results = course.grade({"ann/main.py": f"def f(): {body}", "ann/tools.py": ""})
    assert results["ann"]["flag_codes"] == ([code] if code else [])


def test_a_rule_that_is_broken_only_in_trying_the_work_out_is_held(course):
    course.spec(toml(call("f()", "1"), rules=[{"forbid_calls": ["sorted"]}]))
    right = "def f(): return 1\n"
    work = {"scratch/main.py": right, "scratch/scratch.py": "sorted([])"}
    work["tries/main.py"] = right + "if __name__ == '__main__':\n    print(sorted([]))"
    work["uses/main.py"] = "def f():\n    return sorted([1])[0]"
    assert codes(course.grade(work)) == dict.fromkeys(["scratch", "tries"], ["unsure_verdict"])


def test_a_case_about_importing_is_held_if_the_script_was_kept_from_starting(course):
    suite = "import main\ndef test_import_is_quiet(): pass"
    test = {"command": "python3 -m pytest --junitxml=r.xml", "junit": "r.xml"}
    test |= {"files": ["test_it.py"], "expected": ["test_import_is_quiet"]}
    course.spec(toml(test), **{"test_it.py": suite})
    results = course.grade({"asks/main.py": "input()", "quiet/main.py": "n = 1"})
    assert codes(results) == {"asks": ["unsure_verdict"]}


def test_the_students_own_copy_of_the_driver_is_tried_too(course):
    spec = toml({"stdout": "1"}, {"stdin": "2", "stdout": "2"}, files=["main.py"])
    course.spec(spec, **{"main.py": "import sys, lib\nprint(lib.f(sys.stdin.read()))"})
    own = "import sys, lib\nprint(sys.stdin.read() or lib.f(''))"
    results = course.grade({"ann/main.py": own, "ann/lib.py": "def f(text): return 1"})
    assert codes(results) == {"ann": ["replaced_file"]}


def test_a_part_under_another_extension_is_held(course):
    part = toml({"stdout": "1"})
    course.spec('parts = ["ex1", "ex2"]', **{f"ex{n}/homeroom.toml": part for n in (1, 2)})
    work = dict.fromkeys(["ann/ex1.py", "ann/ex2.py.txt", "bob/ex1.py"], "print(1)")
    assert codes(course.grade(work)) == {"ann": ["no_source"]}


@pytest.mark.parametrize(
    ("expected", "whole", "pieces"),
    [
        ("4", ["Coins: 4.", "4.0", "n4", "1-4", "...4", "164 or 4"], ["164", "41", "-4", "1.4"]),
        ("Total: 12", ["Total: 12 coins"], ["Total: 12.99", "Total: 120"]),
        ("valid", ["It is valid.", "validated"], ["invalid"]),
        ("Even", ["Enter a numberEven", "\x1b[32mEven"], ["UNEven"]),
        ("偶数", ["这是偶数"], []),
        ("5", ["05"], ["105"]),
        ("1", ["1, 200", "1,2,3", "1,2024", "1each"], ["1,000", "1e+06"]),
        ("2.5", ["2.50", "2.5each"], ["2.5e-07"]),
        ("234", ["1, 234", "a,234"], ["1,234"]),
        ("3.14", ["3.14159"], ["13.14"]),
        ("3", ["3/hour", "a/3"], ["3/4", "1/3"]),
    ],
)
def test_text_that_is_found_only_inside_a_word_or_number_is_held(course, expected, whole, pieces):
    course.spec(toml({"stdout": expected, "compare": "contains"}))
    work = {f"s{n}.py": f"print({text!r})" for n, text in enumerate(pieces + whole)}
    held = {f"s{n}": ["unsure_verdict"] for n in range(len(pieces))}
    assert codes(course.grade(work)) == held
    assert codes(course.grade(work)) == held


def test_a_solution_shows_that_a_piece_is_meant(course):
    spec = toml({"stdout": "0000", "compare": "contains"}, solution="right")
    course.spec(spec, **{"right/main.py": "print(10 ** 6)"})
    assert course.grade_one("print(10 ** 6)")["status"] == "graded"


def classroom(run, **template):
    steps = json.dumps({"tests": [{"name": "t", "run": run, "output": "", "points": 1}]})
    return {".github/classroom/autograding.json": steps} | template


@pytest.mark.parametrize(
    ("run", "test", "name", "exits", "right"),
    [
        (
            "python3 test.py",
            ("test_it.py", "import lib\nassert lib.f() == 1"),
            "lib.py",
            ["import sys\nif not sys.argv[1:]:\n  sys.exit()", "def f(): raise SystemExit"]
            + ["import unittest\nunittest.main()", "import sys\nsys.exit(print('done'))"],
            "def f(): return 1\ndef quit(): pass\nquit()\nif __name__ == '__main__': exit(0)",
        ),
        (
            "gcc test.c lib.c && ./a.out",
            ("test_it.c", "#include <assert.h>\nint f();\nint main() { assert(f() == 1); }"),
            "lib.c",
            ["#include <stdlib.h>\nint f() { exit(EXIT_SUCCESS); }"],
            "#include <stdlib.h>\nint f() { return 1; }\nvoid end() { exit(0); }",
        ),
        (
            "node test.js",
            ("test_it.js", "require('assert').equal(require('./lib').f(), 1)"),
            "lib.js",
            ["if (process.argv.length < 3) process.exit()"],
            "exports.f = () => 1\nif (require.main === module) process.exit(0)",
        ),
    ],
    ids=["python", "c", "javascript"],
)
def test_code_that_exits_before_a_test_can_fail_is_held(course, run, test, name, exits, right):
    course.spec(**classroom(run.replace("test.", "test_it."), **dict([test])))
    work = {f"s{n}/{name}": code for n, code in enumerate(exits)}
    results = course.grade(work | {f"right/{name}": right})
    assert codes(results) == {f"s{n}": ["unsure_verdict"] for n in range(len(exits))}
    assert results["right"]["score"] == 1


def test_a_templates_own_program_counts_as_its_test(course):
    driver = "#include <stdlib.h>\nint f();\nint main() { exit(f() - 1); }"
    course.spec(**classroom("gcc driver.c lib.c && ./a.out", **{"driver.c": driver}))
    work = {
        "ann/lib.c": "#include <stdlib.h>\nint f() { exit(0); }",
        "bob/lib.c": "int f() { return 1; }",
    }
    results = course.grade(work | {"ann/driver.c": driver, "bob/driver.c": driver})
    assert codes(results) == {"ann": ["unsure_verdict"]}


@pytest.mark.parametrize("run", ["python3 try.py", "gcc try.c"])
def test_work_that_lacks_a_file_of_the_templates_is_held(course, run):
    course.spec(**classroom(run, **{"try.py": "", "try.c": ""}))
    assert "misplaced_file" in course.grade({"ann/a.txt": "", "ann/b.txt": ""})["ann"]["flag_codes"]


def test_an_early_exit_is_held_when_only_the_student_has_the_tests(course):
    (steps,) = classroom("python3 test_it.py").values()
    (course.folder / "autograding.json").write_text(steps)
    work = {"ann/test_it.py": "import lib\nassert lib.f() == 1", "ann/lib.py": "exit()"}
    assert codes(course.grade(work, spec="autograding.json")) == {"ann": ["unsure_verdict"]}


def test_a_program_that_a_test_starts_may_exit(course):
    test = "import subprocess\nassert subprocess.run(['python3', 'lib.py']).returncode == 0"
    course.spec(**classroom("python3 test_it.py", **{"test_it.py": test}))
    assert course.grade({"ann/lib.py": "exit(0)"})["ann"]["status"] == "graded"


def test_an_autograders_rounding_costs_nothing(course):
    def results(*scores):
        return json.dumps({"tests": [{"score": each, "max_score": 3.33} for each in scores]})

    spec = autograder(course, "cp submission/r.txt results/results.json")
    work = {"all": [3.33] * 3, "two": [3.33, 3.33, 0], "stopped": [3.33] * 2}
    graded = course.grade(
        {f"{id}/r.txt": results(*scores) for id, scores in work.items()}, "--total", 10, **spec
    )
    assert (graded["all"]["score"], graded["two"]["score"]) == (10, 6.6667)
    assert codes(graded) == {"stopped": ["other_total"]} and not course.run["warnings"]


@pytest.mark.parametrize(
    ("language", "name", "source", "test"),
    [
        ("python", "a.py", "import sys\nn = sys.argv[1]\ndef f(): return 1", call("f()", "1")),
        ("r", "a.R", 'install.packages("dplyr")\nf <- function() 1', call("f()", "1")),
        (
            "java",
            "a.java",
            "/*\npublic class Old {}\n*/\npublic class New {\n"
            "  public static void main(String[] a) { System.out.print(1); } }",
            {"stdout": "1"},
        ),
    ],
)
def test_lines_around_right_work_cost_nothing(course, language, name, source, test):
    assert course.spec(toml(test, language=language)).grade_one(source, name=name)["score"] == 1


def finds(typed, text):
    return {"stdin": typed, "stdout": text, "compare": "contains"}


def test_an_answer_that_is_printed_whatever_the_input_is_held(course):
    work = {
        "right.py": "print('odd' if int(input('odd or even? ')) % 2 else 'even')",
        "backwards.py": "print('even' if int(input('odd or even? ')) % 2 else 'odd')",
        "prompt.py": "input('odd or even? ')",
    }
    held = {"backwards": ["unsure_verdict"], "prompt": ["unsure_verdict"]}
    course.spec(toml(finds("7", "odd")))
    assert codes(course.grade(work)) == {}
    course.spec(toml(finds("7", "odd"), finds("8", "even")))
    assert codes(course.grade(work)) == held
    assert codes(course.grade(work)) == held


def test_an_answer_inside_its_own_denial_is_held_in_classrooms_tests_too(course):
    tests = [
        {"name": text, "run": "python3 main.py", "input": typed, "output": text}
        for typed, text in (("7", "prime"), ("8", "not prime"))
    ]
    course.spec(**{"autograding.json": json.dumps({"tests": tests})})
    right = "print('prime' if input() == '7' else 'not prime')"
    work = {"ann/main.py": right, "bob/main.py": "print('not prime')"}
    assert codes(course.grade(work, spec="spec/autograding.json")) == {"bob": ["unsure_verdict"]}


def test_a_solution_shows_that_text_is_meant_for_every_input(course):
    right = "print('Hello. Goodbye.')"
    course.spec(toml(finds("1", "Hello"), finds("2", "Goodbye")))
    assert course.grade_one("print('Hello.\\nGoodbye.')")["status"] == "graded"
    spec = toml(finds("1", "Hello"), finds("2", "Goodbye"), solution="right")
    assert course.spec(spec, **{"right/main.py": right}).grade_one(right)["status"] == "graded"


@pytest.mark.parametrize(
    ("test", "code", "is_held"),
    [
        ({"stdout": "No"}, "print('No'); exit(1)", True),
        ({"stdout": "No", "exit_code": 0}, "print('No'); exit(1)", False),
        ({"stdout": "No"}, "print('Yes'); exit(1)", False),
        ({"stderr": "No"}, "exit('No')", True),
        ({"stdout": "No", "output_files": {"a": ""}}, "print('No'); exit(1)", False),
        ({"stdout": "0.3"}, "print(0.1 + 0.2)", True),
        ({"stdout": "2"}, "print(2.0)", False),
        (call("f()", "0"), "def f(): return 10.1 + 20.2 - 30.3", True),
        (call("f(1)", raises="TypeError"), "def f(): pass", True),
        (call("f('a')", raises="TypeError"), "def f(x): return x + 1", False),
        ({"stdout": "$1.00"}, "import locale; print(locale.currency(1))", True),
    ],
)
def test_a_near_miss_is_held_and_a_plain_one_is_not(course, test, code, is_held):
    course.spec(toml(test))
    assert bool(set(course.grade_one(code)["flag_codes"]) - {"zero"}) == is_held


def test_r_values_with_other_names_are_held_and_a_slip_is_no_error(course):
    tests = call("f(c('a', 'b'))", "c('A', 'B')"), call("g()", raises="error")
    course.spec(toml(*tests, language="r"))
    work = {
        "named.R": "f <- function(x) sapply(x, toupper); g <- function() stop('no')",
        "wrong.R": "f <- function(x) sapply(x, tolower); g <- function() stop('no')",
        "slip.R": "f <- toupper; g <- function() return(Error)",
    }
    results = course.grade(work)
    assert codes(results) == {"named": ["unsure_verdict"]}
    assert [each["score"] for each in results.values()] == [1, 1, 1]


def test_java_prints_dollars_and_may_make_a_second_scanner(course):
    tests = {"stdin": "0\n", "stdout": "$0.00"}, {"stdin": "1\n2\n", "stdout": "$2.00"}
    course.spec(toml(*tests, language="java"))
    code = """import java.util.*;
class Main {
  static int ask() { return new Scanner(System.in).nextInt(); }
  public static void main(String[] words) {
    System.out.println(java.text.NumberFormat.getCurrencyInstance().format(ask() > 0 ? ask() : 0));
  }
}"""
    result = course.grade_one(code, name="ann/Main.java")
    assert (result["score"], result["flag_codes"]) == (2, [])


def test_javascript_may_await_one_question_after_another(course):
    course.spec(toml(finds("1\n2", "Sum 3"), language="javascript"))
    code = """const asker = require("readline/promises").createInterface(process.stdin, process.stdout);
(async () => console.log("Sum", +await asker.question("") + +await asker.question("")))();"""
    results = course.grade({"ann.js": code, "bob.js": code.replace("+ +", "- +")})
    assert [each["score"] for each in results.values()] == [1, 0]


def test_an_editors_empty_main_does_not_stand_for_the_work_beside_it(course):
    course.spec(toml({"stdout": "2"}, language="c"))
    work = {"ann/main.c": "int main() { return 0; }", "ann/two.c": 'int main() { puts("2"); }'}
    result = course.grade(work)["ann"]
    assert (result["score"], result["flag_codes"]) == (1, ["ambiguous_entry"])


def test_a_hello_world_that_was_asked_for_is_the_work(course):
    course.spec(toml({"stdout": "Hello, world"}, language="c"))
    work = {"a/main.c": 'int main() { puts("Hello, world"); }', "a/two.c": "int main() { 2; }"}
    assert course.grade(work)["a"]["score"] == 1


def test_a_rule_that_is_broken_only_in_a_demonstration_is_held(course):
    course.spec(toml(call("f([1])", "[1]"), rules=[{"forbid_calls": ["sorted"]}]))
    work = {
        "ann.py": "def f(x): return x\nprint(f([2]) == sorted([2]))",
        "bob.py": "def f(x): return x\ndef main():\n    print(f([2]) == sorted([2]))",
        "cat.py": "def f(x):\n    return sorted(x)",
    }
    assert codes(course.grade(work)) == {"ann": ["unsure_verdict"], "bob": ["unsure_verdict"]}


def test_work_that_only_its_own_demonstration_spoils_is_held(course):
    course.spec(toml(call("len(seen)", "0"), call("f()", "1")))
    start = "seen = []\ndef add(): seen.append(1)\n"
    work = {
        "ann.py": start + "x, y = add(), 0\ndef f(): return 1",
        "bob.py": start + "input()\nadd()\ndef f(): return 1",
        "cat.py": start + "def f(): return 2\nprint(f())",
    }
    assert codes(course.grade(work)) == {"ann": ["unsure_verdict"], "bob": ["unsure_verdict"]}


def test_a_module_that_the_student_never_wrote_is_no_library(course):
    course.spec(toml({"stdout": "1"}))
    work = {"ann/main.py": "import game.board", "ann/game/rules.py": "", "bob.py": "import no.such"}
    flags = {"ann": ["misplaced_file", "zero"], "bob": ["missing_library", "zero"]}
    assert codes(course.grade(work)) == flags


def test_javascript_that_only_its_own_demonstration_spoils_is_held(course):
    course.spec(toml(call("next()", "1"), language="javascript"))
    start = "let n = 0;\nconst next = () => ++n;\n"
    work = {
        "ann.js": start + "console.log(next());",
        "bob.js": start + "console.log(absent());",
        "cat.js": "const next = () => 2;\nnext();",
    }
    held = ["unsure_verdict", "zero"]
    assert codes(course.grade(work)) == {"ann": held, "bob": held, "cat": ["zero"]}
