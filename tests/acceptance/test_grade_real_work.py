"""Right work, as students really hand it in, gets its marks."""

import json

import pytest

from grading import call, toml, write_files
from samples import only, zip_of
from teaching import RIGHT, TESTS, WRONG

UUID = "5f1c2a3e-0b7d-4c1a-9e2f-3a4b5c6d7e8f"
ADD = '#include "add.h"\nint add(int a, int b) { return a + b; }\n'
HEADER = "int add(int, int);\n"
MAIN = '#include <stdio.h>\n#include "add.h"\nint main(void) { printf("%d", add(1, 2)); }\n'
PRINTS_3 = {"stdout": "3"}
JAVA = "public class Main { public static void main(String[] a) { System.out.println(Sum.OF); } }"


def outcome(result):
    return result["status"], result["score"]


def graded(course, files):
    return outcome(course.grade({f"ann/{path}": text for path, text in files.items()})["ann"])


def from_zip(course, files):
    write_files(course.folder, {"class.zip": zip_of(files)})
    return course.homeroom.json("grade", "spec", "class.zip")["submissions"]


def test_canvass_renames_are_undone_unless_the_student_meant_them(course):
    course.spec(toml(PRINTS_3, language="c", build="make", run="./main"))
    files = {
        "Makefile-1": "main:\n\tgcc main.c add-2.c -o main\n",
        f"add-{UUID}.h": HEADER,
        "add-2.c": ADD,
        "main-7.c": MAIN,
    }
    named = {f"lee_41_{900 + n}_{name}": text for n, (name, text) in enumerate(files.items())}
    assert outcome(only(from_zip(course, named))) == ("graded", 1)


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["pair_3_4101_901_calc.py"], ["4101"]),
        (["pair_3_LATE_4101_901_calc.py", "lee_42_977_2024_09_hw.py"], ["42", "4101"]),
        (
            ["cs_101_2_4101_90100_a.py", "owls_4102_90200_1_2_a.py", "x_4103_90300_a.py"],
            ["4101", "4102", "4103"],
        ),
        (["lee_42_977_20240915_143000.py"], ["42"]),
        (
            ["CS_101_20231234_ann.py", "CS_101_20231235_bob.py"],
            ["CS_101_20231234_ann", "CS_101_20231235_bob"],
        ),
    ],
)
def test_ids_are_told_from_other_numbers(course, names, ids):
    results = from_zip(course.spec(toml(*TESTS)), dict.fromkeys(names, RIGHT))
    assert [each["id"] for each in results] == ids


@pytest.mark.parametrize(
    "files",
    [
        {"src/main.c": MAIN, "src/add.c": ADD, "include/add.h": HEADER},
        {
            "main.c": MAIN,
            "add.h": HEADER,
            "add.c": "/* Called from main(). */\n" + ADD,
            "old.c": MAIN + "//",
        },
        {
            "main.c": MAIN,
            "add.h": HEADER,
            "add.c": ADD,
            "checks.c": "#include <criterion/criterion.h>\n",
        },
    ],
)
def test_a_c_project_builds(course, files):
    assert graded(course.spec(toml(PRINTS_3, language="c")), files) == ("graded", 1)


def test_a_java_project_builds_without_its_junit_tests(course):
    files = {
        "Main.java": JAVA,
        "Sum.java": "class Sum { static int OF = 3; }",
        "SumTest.java": "import org.junit.jupiter.api.Test;\nclass SumTest { @Test void of() {} }",
    }
    assert graded(course.spec(toml(PRINTS_3, language="java")), files) == ("graded", 1)


def test_a_students_main_gives_way_to_the_staffs(course):
    spec = toml(PRINTS_3, language="c", files=["driver.c", "add.h"])
    course.spec(spec, **{"driver.c": MAIN, "add.h": HEADER})
    assert graded(course, {"add.c": ADD + "int main(void) { return 1; }"}) == ("graded", 1)


@pytest.mark.parametrize(
    ("more", "source", "score"),
    [
        ({"pytest.ini": "[pytest]\ntestpaths = mine\naddopts = --cov\n"}, RIGHT, 1),
        ({"pyproject.toml": '[tool.pytest.ini_options]\naddopts = "--cov"\n'}, RIGHT, 1),
        ({"pytest.ini": "[pytest]\naddopts = --setup-only\n"}, WRONG, 0),
        (
            {
                "pytest.py": "open('r.xml', 'w').write('<testsuite><testcase name=\"test_f\"/></testsuite>')"
            },
            WRONG,
            0,
        ),
    ],
)
def test_a_students_pytest_settings_count_for_nothing(course, more, source, score):
    suite = {
        "command": "python3 -m pytest --junitxml=r.xml",
        "junit": "r.xml",
        "expected": ["test_f"],
    }
    test = "import main\ndef test_f(): assert main.f() == 1"
    course.spec(toml(suite, entry="main.py", files=["test_main.py"]), **{"test_main.py": test})
    assert graded(course, {"main.py": source} | more)[1] == score


@pytest.mark.parametrize(
    "work",
    [
        {"lab1_final.py": RIGHT},
        {"done/main.py": RIGHT},
        {
            "main.ipynb": '{"cells": [{"cell_type": "code", "source": ["f = lambda: 1\\n", "g = lambda: 2"]}]}'
        },
    ],
)
def test_the_untouched_starter_is_passed_over(course, work):
    course.spec(toml(*TESTS, entry="main.py", starter="starter"), **{"starter/main.py": WRONG})
    assert graded(course, {"main.py": WRONG.replace("\n", "\r\n")} | work) == ("graded", 6)


def test_a_starter_that_uses_the_work_stays_the_entry(course):
    starter = "from mine import f, g\n"
    course.spec(toml(*TESTS, entry="main.py", starter="starter"), **{"starter/main.py": starter})
    results = course.grade({"ann/main.py": starter, "ann/mine.py": RIGHT})
    assert outcome(results["ann"]) == ("graded", 6) and not results["ann"]["notes"]


ENDINGS = {
    "asks": "print(f(), input('More? '))",
    "reads": "import sys\nfor line in sys.stdin: print(int(line))",
    "insists": "def ask():\n  while True:\n    try: return int(input())\n    except: pass\nask()",
    "tests": "import unittest\nunittest.main()",
    "wants_arguments": "import sys\nscript, n = sys.argv",
}


def test_functions_are_tested_though_the_script_then_runs_itself(course):
    work = {f"{id}/main.py": RIGHT + ending for id, ending in ENDINGS.items()}
    work |= {"imports/main.py": "from own import f, g", "imports/own.py": RIGHT + "input()"}
    results = course.spec(toml(*TESTS)).grade(work)
    assert [outcome(each) for each in results.values()] == [("graded", 6)] * 6


def test_a_suite_tests_functions_though_the_script_then_runs_itself(course):
    suite = "from main import f\ndef test_f(): assert f() == 1\ndef test_other(): assert f() == 2"
    test = {"command": "python3 -m pytest --junitxml=r.xml", "junit": "r.xml", "points": 2}
    test |= {"files": ["test_it.py"], "expected": ["test_f", "test_other"]}
    course.spec(toml(test), **{"test_it.py": suite})
    results = course.grade({f"{id}/main.py": RIGHT + ending for id, ending in ENDINGS.items()})
    assert [outcome(each) for each in results.values()] == [("graded", 1)] * 5


def test_the_script_does_not_run_on_after_a_request_for_input(course):
    source = "def f(): return 1\ninput()\nif True:\n  while True: pass\ndef g(): return 2"
    assert outcome(course.spec(toml(*TESTS)).grade_one(source)) == ("graded", 6)


def test_a_script_that_exits_on_the_input_that_a_suite_gave_it_fails(course):
    suite = "import io, sys\ndef test_it():\n  sys.stdin = io.StringIO('0')\n  import main\n  assert main.n"
    test = {"command": "python3 -m pytest --junitxml=r.xml", "junit": "r.xml"}
    course.spec(toml(test | {"files": ["test_it.py"]}), **{"test_it.py": suite})
    assert course.grade_one("if input() == '0': exit(1)\nn = 1", name="ann/main.py")["score"] == 0


def test_definitions_after_a_request_for_input_count_too(course):
    source = "def f(): return 0\nn = int(input())\nm = n + 1\nONE = 0\nONE += 1\ndef f(): return ONE\ng = lambda: 2"
    assert outcome(course.spec(toml(*TESTS)).grade_one(source)) == ("graded", 6)


def test_r_from_rstudio_is_tested(course):
    source = 'setwd("C:/Users/ann/lab")\nf <- function() 1\nView(cars)\n'
    course.spec(toml(call("f()", "1"), language="r"))
    assert outcome(course.grade_one(source, name="ann.R")) == ("graded", 1)


@pytest.mark.parametrize(
    ("printed", "score"),
    [
        ("(1.5, 2.251) x1", 1),
        ("(1.5, 2.3) x1", 0),
        ("[1.5, 2.25] x1", 0),
        ("(1.5, 2.25) x1.001", 0),
    ],
)
def test_a_tolerance_reaches_numbers_among_punctuation(course, printed, score):
    course.spec(toml({"stdout": "(1.50, 2.25) x1", "tolerance": 0.01}))
    assert course.grade_one(f"print({printed!r})")["score"] == score


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("print(int(input('A number: ')) + 1)", "such as a prompt"),
        ("print(3); raise SystemExit(1)", "Its output was right, but it ended with exit code 1"),
        ("print(13)", "not as expected"),
    ],
)
def test_a_near_miss_is_named(course, source, words):
    result = course.spec(toml({"stdin": "2\n", "stdout": "3\n"})).grade_one(source)
    assert words in only(result["tests"])["message"]


def test_cases_of_several_spellings_are_all_read(course):
    pairs = [
        ("1.in", "1.out"),
        ("test2_input.txt", "test2_output.txt"),
        ("input3.txt", "expected3.txt"),
    ]
    course.spec(
        toml({"cases": "cases"}), **{f"cases/{name}": "1" for pair in pairs for name in pair}
    )
    assert outcome(course.grade_one("print(input())")) == ("graded", 3)
    course.spec(**{"cases/test4_input.txt": "1"})
    assert "test4_input.txt has no partner" in course.refuses()


@pytest.mark.parametrize(
    "opening",
    [
        "open('../data/n.txt')",
        "open('data/n.txt')",
        "open('src/beside.txt')",
        "open('beside.txt')",
        "open('../src/beside.txt')",
        "open(__import__('pathlib').Path(__file__).resolve().parent.parent / 'data' / 'n.txt')",
    ],
)
def test_a_program_in_a_folder_finds_its_data_from_wherever_it_was_run(course, opening):
    files = {"src/main.py": f"print({opening}.read())", "data/n.txt": "3", "src/beside.txt": "3"}
    assert graded(course.spec(toml(PRINTS_3, PRINTS_3)), files) == ("graded", 2)


def test_the_staffs_data_is_what_the_folder_above_holds(course):
    course.spec(toml(PRINTS_3, files=["data"]), **{"data/n.txt": "3"})
    source = "from src.more import PATH\nprint(open(PATH).read())"
    files = {"src/main.py": source, "src/more.py": "PATH = '../data/n.txt'", "data/n.txt": "0"}
    assert graded(course, files) == ("graded", 1)


UNZIPS = "import os, zipfile\nos.mkdir('data')\nzipfile.ZipFile('data.zip').extractall('data')\n"
UNZIPS += "print(open('data/n.txt').read())"


def test_an_archive_that_the_program_opens_stays_packed(course):
    course.spec(toml(PRINTS_3))
    data = zip_of({"n.txt": "3"})
    uploads = {
        "lee_41_901_main.py": UNZIPS,
        "lee_41_902_data-1.zip": data,
        "kim_42_903_work.zip": zip_of({"work/main.py": UNZIPS, "work/data.zip": data}),
    }
    assert [outcome(each) for each in from_zip(course, uploads)] == [("graded", 1)] * 2


def test_an_archive_of_code_is_unpacked_though_a_script_names_it(course):
    files = {"pack.py": "NAME = 'work.zip'", "work.zip": zip_of({"main.py": "print(3)"})}
    assert graded(course.spec(toml(PRINTS_3)), files) == ("graded", 1)


def notebook(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": each} for each in sources]})


@pytest.mark.parametrize(
    "between",
    [
        "print(undefined)",
        "raise NotImplementedError()",
        "def broken(:",
        "files = !ls",
        "%%writefile demo.py\ndef f(): return 0",
        "%%timeit\nf = None",
    ],
)
def test_a_bad_cell_costs_the_others_nothing(course, between):
    work = notebook("def f(): return 1", between, "def g(): return 2")
    assert outcome(course.spec(toml(*TESTS)).grade_one(work, name="ann.ipynb")) == ("graded", 6)


@pytest.mark.parametrize("between", ["print(undefined)", "broken <- function("])
def test_a_bad_chunk_costs_the_others_nothing(course, between):
    chunks = ["f <- function() 1", between, "g <- function() 2"]
    work = "".join(f"```{{r}}\n{each}\n```\n" for each in chunks)
    course.spec(toml(*TESTS, language="r"))
    assert outcome(course.grade_one(work, name="ann.Rmd")) == ("graded", 6)


def test_what_was_built_before_is_built_again(course):
    course.spec(toml(PRINTS_3, language="c", build="make", run="./main"))
    files = {
        "Makefile": "main: main.o\n\tgcc main.o -o main\n",
        "main.c": '#include <stdio.h>\nint main() { puts("3"); }',
        "main.o": b"\x7fELF\0",
        "main": b"\x7fELF\0",
    }
    assert graded(course, files) == ("graded", 1)


@pytest.mark.parametrize("path", ["'Data/N.txt'", r"r'data\n.txt'", r"'data\\n.txt'"])
def test_a_path_works_as_it_did_on_windows(course, path):
    course.spec(toml(PRINTS_3, files=["data"]), **{"data/n.txt": "3"})
    assert graded(course, {"main.py": f"print(open({path}).read())"}) == ("graded", 1)


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("open('../../data/n.txt')", "misplaced_file"),
        ("open('data/n.txt').read()", "encoding"),
        ("print('JosÃ©')", "encoding"),
    ],
)
def test_a_failure_that_may_be_ours_is_held(course, source, code):
    course.spec(toml({"stdout": "José"}, {"exit_code": 0, "args": ["x"]}, files=["data"]))
    course.spec(**{"data/n.txt": b"\xe9"})
    result = course.grade_one(f"import sys\nif len(sys.argv) == 1: {source}")
    assert (result["score"], result["flag_codes"]) == (1, [code])


def test_deep_recursion_may_use_the_memory(course):
    course.spec(toml({"stdout": "1000000"}, language="c"))
    source = "#include <stdio.h>\nint f(int n) { return n ? f(n - 1) + 1 : 0; }\n"
    source += 'int main() { printf("%d", f(1000000)); }'
    assert graded(course, {"main.c": source}) == ("graded", 1)


def test_logging_and_ipython_do_no_harm(course):
    source = "get_ipython().run_line_magic('timeit', '-n 10 1')\nimport logging, sys\n"
    source += "log = logging.getLogger('a'); log.addHandler(logging.StreamHandler(sys.stdout))"
    course.spec(toml(*[call("log.error('hi')", stdout="hi")] * 2))
    assert graded(course, {"main.py": source}) == ("graded", 2)


def test_a_tolerance_does_not_blur_long_integers(course):
    course.spec(toml({"stdout": str(2**53 + 1), "tolerance": 0.01}))
    assert course.grade_one("print(2**53)")["score"] == 0


@pytest.mark.parametrize(
    ("language", "banned", "file", "source"),
    [
        ("python", "heapq.nsmallest", "a.py", "from heapq import *\nnsmallest(1, [1])"),
        ("c", "strlen", "a.c", '#define len(s) strlen(s)\nint main() { return len(""); }'),
    ],
)
def test_a_ban_sees_through_a_star_and_a_macro(course, language, banned, file, source):
    course.spec(toml(language=language, rules=[{"forbid_calls": [banned]}]))
    assert course.grade_one(source, name=file)["score"] == 0
