import random

import pytest

from grading import call, statuses, toml

QUICK = {"cpu_seconds": 0.2, "wall_seconds": 0.5, "memory_mb": 64, "output_mb": 1}


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ("while True: pass", "timeout", "CPU time"),
        ("import time; time.sleep(9999)", "timeout", "still waiting"),
        ("a = []\n    while True: a.append(bytearray(1 << 20))", "memory_limit", "64 MB"),
        ("return [0] * 10**12", "memory_limit", "memory"),
        ("while True: print('x' * 999)", "output_limit", "more than 1 MB"),
        ("raise ValueError('x' * 10**7)", "failed", "left out"),
        ("import sys; sys.exit(0)", "failed", "exited early"),
        ("import os; os._exit(0)", "failed", "exited early"),
        ("import ctypes; ctypes.string_at(0)", "crashed", "segmentation fault"),
        ("return bad()", "failed", "RecursionError"),
        ("print(1)", "failed", "returned nothing"),
        ("return type('A', (), {'__eq__': lambda *_: True})()", "failed", "another value"),
        ("return type('A', (int,), {'__eq__': lambda *_: True})(5)", "failed", "another value"),
    ],
)
def test_one_bad_function_costs_its_own_tests_alone(course, body, status, said):
    good, bad = call("good()", "1"), call("bad()", "1")
    limits = QUICK | ({"cpu_seconds": 5, "wall_seconds": 5} if status != "timeout" else {})
    course.spec(toml(good, bad, good, bad, good, limits=limits))
    result = course.grade_one(f"def good(): return 1\ndef bad():\n    {body}\n")
    assert statuses(result) == ["passed", status, "passed", status, "passed"]
    assert said in result["tests"][1]["message"] and result["score"] == 3
    assert len(str(result)) < 10_000


def test_input_at_top_level_ends_at_once_and_names_the_line(course):
    result = course.spec(toml(call("f()", "1"), entry="main.py")).grade_one(
        "\nname = input()\ndef f(): return name"
    )
    assert "EOFError" in result["tests"][0]["message"]
    assert "main.py, line 2" in result["tests"][0]["message"]


def test_printing_and_a_main_guard_do_no_harm(course):
    source = "print('x' * 900_000)\ndef f():\n    print(2)\n    return 1\n"
    source += "if __name__ == '__main__': input()\n"
    tests = [call("f()", "1"), call("f()", stdout="2"), call("f()", "1")]
    assert (
        statuses(course.spec(toml(*tests, limits={"output_mb": 1})).grade_one(source))
        == ["passed"] * 3
    )


def test_each_call_has_fresh_globals_modules_and_its_own_input(course):
    tests = [call("bump()", "(1, 1)")] * 2 + [
        call("input() + str(x + GIVEN)", "'a3'", stdin="a\n", before="x = 1"),
        call("int('x')", raises="ValueError"),
        call("{}[0]", raises="LookupError"),
        call("1", raises="ValueError"),
        call("open('data.txt').read()", "'staff'", files=["data.txt"]),
    ]
    course.spec(
        toml(*tests, entry="main.py", prelude="given.py"),
        **{"given.py": "GIVEN = 2", "data.txt": "staff"},
    )
    source = "import usage\nn = 0\ndef bump():\n    global n; n += 1; usage.n += 1\n    return n, usage.n"
    result = course.grade({"ann/main.py": source, "ann/usage.py": "n = 0", "ann/data.txt": "mine"})[
        "ann"
    ]
    assert statuses(result) == ["passed"] * 5 + ["failed", "passed"]


def random_value(pick, depth=0):
    if depth > 1 or pick(range(3)):
        return pick(
            [
                "0",
                "1",
                "1.0",
                "True",
                "False",
                "-0.0",
                "0.5",
                "'1'",
                "b'1'",
                "None",
                "10**30",
                "1e30",
            ]
        )
    items = [random_value(pick, depth + 1) for _ in range(pick(range(3)))]
    keys = [random_value(pick, 9) for _ in items]
    pairs = ", ".join(f"{key}: {item}" for key, item in zip(keys, items, strict=True))
    return pick(
        [
            f"[{', '.join(items)}]",
            f"tuple([{', '.join(items)}])",
            f"set([{', '.join(keys)}])",
            f"{{{pairs}}}",
        ]
    )


def test_values_are_equal_exactly_when_python_says_so(course):
    pick = random.Random(1).choice
    pairs = [(random_value(pick), random_value(pick)) for _ in range(600)]
    pairs += [
        ("Counter('aba')", "{'b': 1, 'a': 2}"),
        ("Fraction(1, 2)", "0.5"),
        ("Fraction(1, 3)", "1/3"),
    ]
    pairs += [("namedtuple('P', 'x')(1)", "(1,)"), ("{1: 2}.keys()", "{1}"), ("range(2)", "[0, 1]")]
    pairs += [("7**9000", "7**9000"), ("7**9000", "7**9000 + 1"), ("'\\ud800'", "'\\ud800'")]
    source = "from collections import *\nfrom fractions import *"
    names = {}
    exec(source, names)
    wanted = ["passed" if eval(f"{a} == {b}", names) else "failed" for a, b in pairs]
    assert wanted.count("passed") > 40
    assert statuses(course.spec(toml(*(call(a, b) for a, b in pairs))).grade_one(source)) == wanted


def test_tolerance_holds_at_any_depth(course):
    tests = [
        call("0.1 + 0.2", "0.3", tolerance=1e-9),
        call("{'a': [0.1 + 0.2]}", "{'a': [0.3]}", tolerance=1e-9),
        call("0.1 + 0.2", "0.3"),
        call("5.5", "-5.5", tolerance=0.5),
        call("float('nan')", "-5.5", tolerance=0.5),
        call("'0.3'", "0.3", tolerance=0.5),
    ]
    assert statuses(course.spec(toml(*tests)).grade_one("")) == ["passed"] * 2 + ["failed"] * 4


BODY = """
let n = 0;
const bump = () => ++n + GIVEN;
async function later() { console.log("hi"); return {b: [1], a: new Set([2, 1])}; }
function fail() { throw new RangeError("no"); }
function spin() { for (;;); }
"""


@pytest.mark.parametrize("ending", ["", "module.exports = {bump};", "export {bump};"])
def test_javascript_is_called_however_it_exports(course, ending):
    tests = [
        *[call("bump()", "3")] * 2,
        call("later()", "{a: new Set([1, 2]), b: [1.0]}", stdout="hi"),
        call("fail()", raises="RangeError"),
        call("x + 1", "2", before="const x = 1"),
        call("spin()", "1"),
        call("'1'", "1"),
        call("process.exit(0)", "1"),
        call("fail()", "1"),
    ]
    spec = toml(
        *tests,
        language="javascript",
        entry="main.js",
        prelude="given.js",
        limits={"cpu_seconds": 0.3},
    )
    result = course.spec(spec, **{"given.js": "const GIVEN = 2;"}).grade_one(
        BODY + ending, name="ann.js"
    )
    assert statuses(result) == ["passed"] * 5 + ["timeout"] + ["failed"] * 3
    assert "RangeError: no (main.js, line 5)" in result["tests"][-1]["message"]


def test_r_is_called(course):
    tests = [
        call("twice(1:2)", "c(2, 4)"),
        call("data.frame(a = 1:2, b = c('é', NA))", "data.frame(a = c(1, 2), b = c('é', NA))"),
        call("twice('a')", raises="error"),
        call("twice(0.15) + 1e-12", "0.3", tolerance=1e-9, stdout="called"),
        call("c(a = 1)", "1"),
        call("repeat {}", "1"),
        call("quit()", "1"),
        call("twice(2)", "4"),
    ]
    source = "paste0 <- c <- NULL\nrm(c)\ntwice <- function(x) { cat('called\\n'); 2 * x }\n"
    result = course.spec(toml(*tests, language="r", limits={"cpu_seconds": 0.2})).grade_one(
        source, name="ann.R"
    )
    assert statuses(result) == ["passed"] * 4 + ["failed", "timeout", "failed", "passed"]


def test_a_library_that_is_not_installed_goes_to_staff(course):
    result = course.spec(toml(call("f()", "1"))).grade_one("import not_installed")
    assert result["status"] == "needs_review" and "not_installed" in result["flags"][0]


@pytest.mark.parametrize(
    ("test", "code"),
    [
        (call("ask()", "5", stdin="5\n"), "def ask(): return int(input())\nprint(ask())"),
        (call("ask()", "'a'", stdin="a\n"), "def ask(): return input()\nint(input())"),
        (call("f()", "'a'", stdin="a\nb\n"), "input()\ndef f(): return input()"),
        (call("f()", "'a'", stdin="a"), "from sys import stdin\nf = stdin.readline"),
        (call("f()", "'a'", stdin="a"), "try: input()\nexcept: exit()\ndef f(): return input()"),
        (call("f()", "'ab'", stdin="a\nb\n"), "x = input()\ndef f(): return x + input()"),
        (call("x", "'a'", stdin="a\n"), "import os\nos.mkdir('out')\nx = input()"),
        (call("total", "5", stdin="5\n"), "total = 0\ntotal += int(input())"),
        (call("f(xs)", "2", before="xs = list(range(2))"), "f = len\nlist = [1]"),
        (
            call("f()", "[0, 1]"),
            "input()\nxs = []\nwhile len(xs) < 2: xs.append(len(xs))\ndef f(): return xs",
        ),
        (
            call("f()", "[1]"),
            "input()\nxs = []\ndef fill(): xs.append(1)\nfill()\ndef f(): return xs\nfill()",
        ),
    ],
)
def test_a_scripts_own_start_does_not_spoil_a_call(course, test, code):
    assert course.spec(toml(test)).grade_one(code)["score"] == 1


def test_a_slip_is_not_blamed_on_a_request_for_input(course):
    course.spec(toml(call("f()", "1"), call("g()", "1")))
    result = course.grade_one("n = input()\ndef f(): return reslt\ndef g(): return n")
    slip, starved = (each["message"] for each in result["tests"])
    assert "reslt" in slip and "EOFError" in starved
