"""A regrade runs only the tests that changed, and gives just what running them all would."""

import random

import pytest

from grading import call, statuses, toml
from teaching import column

# Each run of it prints something else, so a result that is the same was not run again.
NOISY = {
    "call": ("def f(n): return hash(str(n)), id(object())", lambda n: call(f"f({n})", "0")),
    "program": (
        "import os; print(os.urandom(9).hex())",
        lambda n: {"stdin": str(n), "stdout": "0"},
    ),
}


@pytest.mark.parametrize("kind", NOISY)
def test_only_the_mended_test_runs_again_and_a_renamed_one_does_not(course, kind):
    source, make = NOISY[kind]
    tests = [make(n) | {"name": f"test {n}"} for n in range(20)]
    first = course.spec(toml(*tests)).grade_one(source)["tests"]
    tests[7] = make(99) | {"name": "test 7"}
    tests[3] |= {"name": "renamed", "points": 5, "hidden": True}
    second = course.spec(toml(*tests)).grade_one(source)["tests"]
    assert course.run["reused_tests"] == 19
    assert [n for n in range(20) if first[n]["actual"] != second[n]["actual"]] == [7]
    assert second[3] == first[3] | {"name": "renamed", "max_points": 5, "hidden": True}


def test_a_suite_is_reused_case_by_case_under_its_new_name(course):
    files = {
        "test_f.py": "from main import f\ndef test_a(): assert f()\ndef test_b(): assert not f()"
    }
    suite = {"command": "python3 -m pytest --junitxml=r.xml", "junit": "r.xml", "points": 2}
    top = {"entry": "main.py", "files": ["test_f.py"]}
    course.spec(toml(suite | {"name": "old"}, **top), **files).grade_one("def f(): return 1")
    course.spec(toml(suite | {"name": "newer", "points": 6}, **top))
    reused = course.grade_one("def f(): return 1")
    assert course.run["reused_tests"] == 2 and reused["score"] == 3
    assert reused["tests"][0]["name"] == "newer: test_f.test_a"


@pytest.mark.parametrize(
    ("language", "name", "source"),
    [
        (
            "python",
            "a.py",
            "import sys\ndef f():\n sys.n = getattr(sys, 'n', 0) + 1\n return sys.n",
        ),
        (
            "python",
            "a.py",
            "import math as m\ndef f():\n m.n = getattr(m, 'n', 0) + 1\n return m.n",
        ),
        (
            "python",
            "a.py",
            "def f():\n b = __builtins__\n b.n = getattr(b, 'n', 0) + 1\n return b.n",
        ),
        ("javascript", "a.js", "function f() { Math.n = (Math.n ?? 0) + 1; return Math.n }"),
        ("r", "a.R", "f <- function() { options(n = getOption('n', 0) + 1); getOption('n') }"),
    ],
)
def test_calls_that_could_see_each_other_all_run_again(course, language, name, source):
    tests = [call("f()", "1"), call("f()", "2")]
    before = course.spec(toml(*tests, language=language)).grade_one(source, name=name)
    assert statuses(before) == ["passed", "passed"]
    after = course.spec(toml(tests[1], language=language)).grade_one(source, name=name)
    assert statuses(after) == ["failed"] and course.run["reused_tests"] == 0


CLASS = {
    "right.py": "def f(n): return n + K\nif __name__ == '__main__': print(open('data.txt').read() + input())",
    "wrong.py": "import math\ndef f(n): return math.floor(n / 2)\nif __name__ == '__main__': print(input())",
    "counts.py": "import os\ndef f(n):\n os.environ['N'] = os.environ.get('N', '') + 'x'\n return len(os.environ['N'])",
    "writes.py": "def f(n):\n with open('log', 'a') as log: log.write('x')\n return len(open('log').read())",
    "helped/main.py": "from helper import seen\ndef f(n):\n seen.append(n)\n return len(seen)",
    "helped/helper.py": "seen = []",
    "broken.py": "def f(:",
}


def any_test(chance):
    n, expected = chance.randrange(3), str(chance.randrange(3))
    test = chance.choice(
        [
            call(f"f({n})", expected),
            call(f"f({n})", expected, before=f"K = {chance.randrange(2)}"),
            {"stdin": str(n), "stdout": chance.choice(["", "a", "b"]) + expected},
            {"stdin": str(n), "stdout": expected, "compare": "contains"},
        ]
    )
    return test | {"name": f"test {chance.randrange(10**9)}"}


@pytest.mark.parametrize("seed", range(4))
def test_any_edit_of_a_spec_gives_what_no_cache_gives(course, seed):
    chance = random.Random(seed)
    tests, prelude, data, reused = [any_test(chance) for _ in range(5)], "K = 0", "a", 0
    for _ in range(8):
        course.spec(
            toml(*tests, entry="main.py", prelude="prelude.py", files=["data.txt"]),
            **{"data.txt": data, "prelude.py": prelude},
        )
        cached = course.grade(CLASS)
        reused += course.run["reused_tests"]
        assert column(cached, "tests") == column(course.grade({}, "--no-cache"), "tests")
        place = chance.randrange(len(tests))
        match chance.randrange(8):
            case 0:
                prelude = f"K = {chance.randrange(2)}"
            case 1:
                data = chance.choice("ab")
            case 2:
                chance.shuffle(tests)
            case 3:
                tests[place] |= {
                    "points": chance.randrange(1, 4) / 3,
                    "hidden": chance.random() < 0.5,
                }
            case 4:
                tests.insert(place, any_test(chance))
            case 5 if len(tests) > 1:
                del tests[place]
            case _:
                tests[place] = any_test(chance)
    assert reused > 0
