import pytest

from grading import statuses, toml

LANGUAGES = ["python", "c", "cpp", "java", "javascript", "r"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_init_writes_a_spec_that_tells_right_from_wrong(course, language):
    course.homeroom.run("init", "spec", "--language", language)
    (solution,) = (course.folder / "spec/solution").iterdir()
    right = solution.read_text()
    saved_on_windows = b"\xef\xbb\xbf" + right.replace("\n", "\r\n").encode()
    files = {"right": right, "windows": saved_on_windows, "utf16": right.encode("utf-16")}
    files["wrong"] = right.replace(" + ", " * ")
    results = course.grade({id + solution.suffix: source for id, source in files.items()})
    assert {id: each["score"] / each["max_score"] for id, each in results.items()} == {
        "right": 1,
        "windows": 1,
        "utf16": 1,
        "wrong": 0,
    }
    assert "UTF-16" in results["utf16"]["notes"][0]
    assert "exists already" in course.homeroom.fails("init", "spec")


@pytest.mark.parametrize(
    ("compare", "expected", "printed", "passes"),
    [
        ("exact", "3\n", "3", False),
        ("trimmed", "3\n", "3", True),
        ("trimmed", "a\nb\n", "a \r\nb\n\n\n", True),
        ("trimmed", "a b\n", "a  b\n", False),
        ("trimmed", "a\n", "\na\n", False),
        ("tokens", "a b\n", " a\n\tb", True),
        ("tokens", "a b", "ab", False),
        ("contains", "b c", "a b c d", True),
        ("contains", "e", "a b c d", False),
        ("regex", r"^(?!x)(\w)\1$", "aa\n", True),
        ("regex", "^b", "a\nb", False),
    ],
)
def test_output_is_compared_as_the_test_says(course, compare, expected, printed, passes):
    course.spec(toml({"stdout": expected, "compare": compare}))
    (test,) = course.grade_one(f"print({printed!r}, end='')")["tests"]
    assert (test["status"] == "passed") == passes
    if not passes and compare in ("exact", "trimmed", "tokens"):
        assert "only in whitespace" in test["message"]


def test_numbers_in_output_take_a_tolerance(course):
    tests = [
        {"stdin": given, "stdout": "x -5.5", "tolerance": 0.5}
        for given in ("x -5.1e0", "x 5.5", "x nan")
    ]
    assert statuses(course.spec(toml(*tests)).grade_one("print(input())")) == [
        "passed",
        "failed",
        "failed",
    ]


def test_bytes_that_are_not_text_are_compared_and_shown_escaped(course):
    course.spec(toml({"stdout": "ab"}))
    (test,) = course.grade_one("import os; os.write(1, b'a\\x00\\xff\\x1bb')")["tests"]
    assert (test["status"], test["actual"]) == ("failed", r"a\x00\xff\x1bb")


def test_a_difference_deep_in_a_long_output_is_shown(course):
    course.spec(toml({"stdout": "".join(f"{n}\n" for n in range(9000))}))
    (test,) = course.grade_one("for n in range(9000): print(n if n != 5000 else 'oops')")["tests"]
    assert "4999\noops\n" in test["actual"] and "4999\n5000\n" in test["expected"]


@pytest.mark.parametrize("run", ["python3 main.py", "cd . && python main.py"])
def test_arguments_stay_text(course, run):
    args = ["a b", "$(echo x)", "'", "*"]
    course.spec(toml({"args": args, "stdout": repr(args)}, entry="main.py", run=run))
    assert course.grade_one("import sys; print(sys.argv[1:])")["score"] == 1


def test_exit_codes_error_output_and_files_are_checked(course):
    tests = [
        {"args": ["write"], "output_files": {"out/a.txt": "staff"}},
        {"output_files": {"out/a.txt": "staff"}},
        {"args": ["write"], "output_files": {"out/a.txt": "staff"}},
        {"args": ["quit"], "exit_code": 3, "stderr": "bye"},
        {"args": ["quit"], "stdout": ""},
    ]
    source = """import sys
if "write" in sys.argv:
    out = open("out/a.txt", "w")
    out.write(open("data/in.txt").read())
    open("data/in.txt", "w").write("spoiled")
if "quit" in sys.argv:
    print("bye", file=sys.stderr)
    sys.exit(3)
"""
    course.spec(toml(*tests, files=["data"]), **{"data/in.txt": "staff"})
    result = course.grade(
        {"ann/main.py": source, "ann/out/a.txt": "staff", "ann/data/in.txt": "mine"}
    )["ann"]
    assert statuses(result) == ["passed", "failed", "passed", "passed", "failed"]


def test_a_python_traceback_shows_the_students_frames_alone(course):
    (test,) = course.spec(toml({"stdout": "1"}, entry="main.py")).grade_one("\n1 / 0")["tests"]
    assert test["log"].startswith('Traceback (most recent call last):\n  File "main.py", line 2')


def test_c_programs_fail_in_their_own_ways(course):
    bodies = {
        "passed": 'puts("1");',
        "crashed": "*(volatile int*)0 = 1;",
        "timeout": "for (;;);",
        "memory_limit": "for (;;) memset(malloc(1 << 20), 1, 1 << 20);",
        "output_limit": 'for (;;) puts("spam spam spam");',
        "skipped": "undefined();",
        "failed": 'puts("1"); return 1;',
    }
    head = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    course.spec(toml({"stdout": "1"}, language="c", limits={"memory_mb": 32, "output_mb": 1}))
    results = course.grade(
        {f"{id}.c": f"{head}int main(void) {{ {body} }}" for id, body in bodies.items()}
    )
    assert {id: statuses(each) for id, each in results.items()} == {id: [id] for id in bodies}
    assert "undefined" in results["skipped"]["output"]
    assert results.pop("failed")["flag_codes"] == ["unsure_verdict", "zero"]
    assert {code for each in results.values() for code in each["flag_codes"]} == {"zero"}


def test_a_c_project_builds_from_all_its_files_but_a_scratch_program(course):
    files = {
        "main.c": '#include <stdio.h>\n#include "one.h"\nint main(void) { printf("%d", one()); }',
        "one.h": "int one(void); // \xf3".encode("latin-1"),
        "-it's one.c": "int one(void) { return 1; }",
        "scratch.c": "int main(void) { return 9; }",
    }
    course.spec(toml({"stdout": "1"}, language="c"))
    assert course.grade({f"ann/{name}": text for name, text in files.items()})["ann"]["score"] == 1


def test_java_in_a_package_that_makes_much_garbage_passes_in_a_large_class(course):
    source = """package edu.lab;
public class App {
  public static void main(String[] a) {
    long n = 0;
    for (int i = 0; i < 1000; i++) n += new byte[1 << 20].length >> 20;
    System.out.println(n);
  }
}"""
    course.spec(
        toml({"stdout": "1000"}, language="java", limits={"memory_mb": 64, "cpu_seconds": 3})
    )
    files = {"ann/proj/src/edu/lab/App.java": source} | {f"{n}.java": source for n in range(7)}
    assert [each["score"] for each in course.grade(files).values()] == [1] * 8


def test_pairs_of_files_are_tests_however_they_are_named_and_saved(course):
    cases = {
        "a.in": "1\n",
        "a.out": "1\n",
        "B.IN": "\ufeff2\r\n",
        "b.ans": "\ufeff2\r\n",
        "notes.md": "",
    }
    cases |= {
        "input_03.txt": "3",
        "output_03.txt": "wrong",
        "secret/d.in": "4",
        "secret/d.ans": "4",
    }
    course.spec(
        toml({"cases": "cases", "points": 10}), **{f"cases/{k}": v for k, v in cases.items()}
    )
    result = course.grade_one("print(int(input()))")
    assert [(t["name"], t["points"], t.get("hidden")) for t in result["tests"]] == [
        ("03", 0, None),
        ("a", 2.5, None),
        ("B", 2.5, None),
        ("secret/d", 2.5, True),
    ]


def test_parts_are_summed_and_a_missing_one_costs_its_own_points(course):
    parts = {
        f"{n}/homeroom.toml": f'[[tests]]\nname = "t"\nstdout = "{n}"\n' for n in ("ex1", "ex2")
    }
    course.spec('language = "python"\nparts = ["ex1", "ex2"]\n', **parts, **{"ex1/x.py": ""})
    results = course.grade(
        {
            "folders/lab/ex1/a.py": "print('ex1')",
            "folders/lab/EX2/b.py": "print('ex2')",
            "files/ex1.py": "print('ex1')",
            "files/ex2.py": "print('ex2')",
            "half/ex2.py": "print('ex2')",
        }
    )
    assert {id: each["score"] for id, each in results.items()} == {
        "files": 2,
        "folders": 2,
        "half": 1,
    }
    assert [(t["name"], t["status"]) for t in results["half"]["tests"]] == [
        ("ex1: t", "skipped"),
        ("ex2: t", "passed"),
    ]
