"""Untidy projects: which files are built, run and judged."""

import pytest

from grading import call, toml

ADD = "int add(int a, int b) { return a + b; }\n"
MAIN = '#include <stdio.h>\nint add(int, int);\nint main(void) { printf("%d", add(1, 2)); }\n'
JAVA_MAIN = "public static void main(String[] a) { System.out.println(3); }"


def outcomes(results):
    """The score, unless it is held for more than being a zero."""
    return {
        id: each["score"]
        if each["status"] == "graded" or each["flag_codes"] == ["zero"]
        else each["status"]
        for id, each in results.items()
    }


@pytest.mark.parametrize(
    ("language", "files"),
    [
        ("c", {"main.c": MAIN, "add.c": "/* called from main() */" + ADD}),
        ("c", {"main.c": '#include "add.c"\n' + MAIN, "add.c": ADD}),
        ("c", {"src/main.c": '#include "../include/add.h"\n' + MAIN, "include/add.h": ADD}),
        (
            "java",
            {
                "x.java": f"// This class adds\nclass Pair {{}}\nclass Adder {{ static class In {{}} {JAVA_MAIN} }}"
            },
        ),
        (
            "java",
            {
                "Ann.java": f"public class Ann {{ {JAVA_MAIN} }}",
                "test/AnnTest.java": "import org.absent.*;",
            },
        ),
        (
            "python",
            {
                "adder.py": "print(__builtins__.sum([3]))",
                "test_adder.py": "if __name__ == '__main__': pass",
            },
        ),
        (
            "python",
            {"program.py": "import calc\nprint(3)", "calc.py": "if __name__ == '__main__': pass"},
        ),
    ],
)
def test_a_correct_project_passes(course, language, files):
    course.spec(toml({"stdout": "3"}, language=language))
    assert outcomes(course.grade({f"ann/{name}": text for name, text in files.items()})) == {
        "ann": 1
    }


@pytest.mark.parametrize("entry", [{}, {"entry": "main.c"}])
def test_the_staffs_driver_is_the_program(course, entry):
    course.spec(toml({"stdout": "3"}, language="c", files=["main.c"], **entry), **{"main.c": MAIN})
    own_main = '#include <stdio.h>\nint main(void) { puts("3"); }'
    results = course.grade(
        {"right.c": ADD, "fakes.c": own_main, "tries/add.c": ADD, "tries/try.c": own_main}
    )
    assert outcomes(results) == {"right": 1, "fakes": 0, "tries": 1}


def test_parts_that_lie_together_are_kept_apart(course):
    part = '[[tests]]\nstdout = "3"\n[[rules]]\nforbid_calls = ["qsort"]\n'
    course.spec(
        'language = "c"\nparts = ["ex1", "ex2"]', **{f"ex{n}/homeroom.toml": part for n in (1, 2)}
    )
    right, broken = MAIN + ADD, "void f(void) { qsort(); }"
    results = course.grade(
        {
            "one/ex1.c": right,
            "one/ex2.c": broken,
            "named/lab1_ex1.c": right,
            "named/lab1-EX2.c": right,
            "deep/report.pdf": "",
            "deep/code/ex1/main.c": right,
            "deep/code/ex2/main.c": right,
            "unclear.c": right,
        }
    )
    assert outcomes(results) == {"one": 2, "named": 4, "deep": 4, "unclear": "needs_review"}


@pytest.mark.parametrize(
    ("language", "name", "error"),
    [("python", "a.py", "Exception"), ("javascript", "a.js", "Error"), ("r", "a.R", "error")],
)
def test_an_unwritten_function_does_not_pass_for_raising(course, language, name, error):
    assert (
        course.spec(toml(call("f(-1)", raises=error), language=language)).grade_one(
            "\n", name=name
        )["score"]
        == 0
    )


def test_calls_do_not_see_each_others_files(course):
    source = "sum = 0\ndef log():\n    print(1, file=open('log', 'a'), flush=True)\n    return [len(open('log').read())]"
    tests = [call("sum(log())", "2")] * 3 + [call("{2.0, 9.9999999999}", "{2, 10}", tolerance=1e-6)]
    assert course.spec(toml(*tests)).grade_one(source)["score"] == 4


def test_r_keeps_its_prelude_and_takes_any_missing_value_for_na(course):
    course.spec(
        toml(call("mean(c(given, NA))", "NA"), language="r", prelude="p.R"), **{"p.R": "given <- 1"}
    )
    assert course.grade_one("rm(list = ls())", name="a.R")["score"] == 1


def test_answers_inside_a_folder_of_files_are_not_handed_over(course):
    files = {
        "data/a.txt": "",
        "data/cases/x.in": "",
        "data/cases/x.out": "['./data/a.txt', './main.py']",
    }
    course.spec(toml({"cases": "data/cases"}, files=["."], entry="main.py"), **files)
    source = (
        "import glob, os\nprint(sorted(filter(os.path.isfile, glob.glob('./**', recursive=True))))"
    )
    assert course.grade_one(source)["score"] == 1


def test_a_students_own_tests_do_not_move_a_suites_score(course):
    suite = {
        "files": ["test_hw.py"],
        "command": "python3 -m pytest --junitxml=r.xml",
        "junit": "r.xml",
    }
    course.spec(toml(suite, entry="hw.py"), **{"test_hw.py": "import hw\ndef test(): assert hw.x"})
    results = course.grade(
        {
            "pads/hw.py": "x = 0",
            "pads/test_mine.py": "def test(): pass",
            "right/hw.py": "x = 1",
            "right/tests/test_hw.py": "(",
        }
    )
    assert outcomes(results) == {"pads": 0, "right": 1}


def test_cases_of_one_name_in_two_suites_are_two_cases(course):
    xml = "".join(
        f'<testsuite name="{name}"><testcase classname="test" name="zero">{body}</testcase></testsuite>'
        for name, body in (("add", ""), ("mul", "<failure/>"))
    )
    course.spec(
        toml({"command": f"echo '<testsuites>{xml}</testsuites>' > r.xml", "junit": "r.xml"})
    )
    assert course.grade_one("")["score"] == 0.5


def test_rules_follow_imports_and_know_the_students_own_names(course):
    rule = {"forbid_calls": ["math.sqrt", "numpy.sort", "sorted"], "forbid_imports": ["os.path"]}
    course.spec(toml(rules=[rule], entry="main.py"))
    results = course.grade(
        {
            "bad1.py": "from math import sqrt as root\nroot(1)",
            "bad2.py": "import numpy as np\nnp.sort(x)",
            "bad3.py": "from os import path",
            "bad4.py": "class A:\n    def sorted(self): return sorted(self)",
            "good/main.py": "import algos\nalgos.sorted(list(x.sorted))",
            "good/algos.py": "",
            "good/test_main.py": "sorted([])",
        }
    )
    assert outcomes(results) == {"bad1": 0, "bad2": 0, "bad3": 0, "bad4": 0, "good": 1}


def test_a_pattern_copes_with_a_long_output(course):
    course.spec(toml({"stdout": "(.|\\n)*d.ne", "compare": "regex"}))
    assert course.grade_one("print('x' * 300_000, 'dóne')")["score"] == 1


def test_the_page_of_a_submission_that_is_gone_is_removed(course):
    course.spec(toml({"stdout": ""})).grade({"a.py": "", "b.py": ""}, "--out", "out")
    (course.folder / "class/a.py").unlink()
    (course.folder / "out/feedback/mine.html").write_text("mine")
    course.grade({}, "--out", "out")
    assert {path.name for path in (course.folder / "out/feedback").iterdir()} == {
        "b.html",
        "mine.html",
    }
