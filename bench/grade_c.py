"""Grades the C-Pack-IPAs data set: scripts/bench grade_c CHECKOUT [speed|agreement|whole]…

CHECKOUT is github.com/pmorvalho/C-Pack-IPAs.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from classes import compare, grade, hits_a_limit, lay_out, timed_grade

BUILD = "gcc -Wall -Wextra -Werror -ansi -pedantic main.c -o main -lm"


def write_spec(folder, cases):
    (folder / "homeroom.toml").write_text(
        f'language = "c"\nentry = "main.c"\nbuild = "{BUILD}"\n'
        f'[[tests]]\ncases = "{cases}"\ncompare = "exact"\n'
    )
    return folder / "homeroom.toml"


def named(paths):
    return {f"{path.parts[-6]}-{path.name}": path for path in paths}


def speed(folder, data):
    cases = data / "tests/lab02/ex05"
    paths = sorted(data.glob("all_submissions/*/lab02/ex05/*/*/*.c"))
    random.Random(1).shuffle(paths)
    spec, files = write_spec(folder, cases), named(paths[:260])
    results = grade(folder, spec, lay_out(folder / "class", files))
    files = dict([each for each in files.items() if not hits_a_limit(results[each[0][:-2]])][:200])
    sample = lay_out(folder / "class", files)
    pairs = [
        (path.read_bytes(), path.with_suffix(".out").read_bytes()) for path in cases.glob("*.in")
    ]

    def loop():
        passed = 0
        for name in files:
            build = BUILD.replace("main.c", str(sample / name)).split()
            if subprocess.run(build, cwd=folder, capture_output=True).returncode == 0:
                for given, expected in pairs:
                    run = subprocess.run([folder / "main"], input=given, capture_output=True)
                    passed += run.stdout == expected
        assert passed

    compare("C", len(files), lambda: grade(folder, spec, sample), loop)


def recorded_verdict(source):
    """None for a failed build, else whether each test passed."""
    text = next(source.parent.glob("*.md")).read_text()
    tests = re.findall(r"^(\S+) (ex\d+_\d+):", text, re.M)
    return None if "Compile Time Error" in text else {name: mark == "+" for mark, name in tests}


def plain_verdict(folder, source, cases):
    """The same, from this machine's gcc with no sandbox."""
    build = BUILD.replace("main.c", str(source)).split()
    if subprocess.run(build, cwd=folder, capture_output=True).returncode != 0:
        return None

    def passes(case):
        run = subprocess.run(
            ["timeout", "1", folder / "main"], input=case.read_bytes(), capture_output=True
        )
        return run.returncode == 0 and run.stdout == case.with_suffix(".out").read_bytes()

    return {case.stem: passes(case) for case in cases.glob("*.in")}


def is_accepted(verdict):
    return verdict is not None and all(verdict.values())


def agreement(folder, data, count=1000):
    everyone = sorted(data.glob("all_submissions/*/*/*/*/*/*.c"))
    by_exercise = defaultdict(list)
    for path in random.Random(1).sample(everyone, count or len(everyone)):
        by_exercise[data / "tests" / "/".join(path.parts[-5:-3])].append(path)
    tally = Counter()
    for cases, paths in sorted(by_exercise.items()):
        sample = lay_out(folder / "class", named(paths))
        results, seconds = timed_grade(folder, write_spec(folder, cases), sample)
        tally["seconds"] += round(seconds)
        for name, path in named(paths).items():
            tests, theirs = results[name[:-2]]["tests"], recorded_verdict(path)
            ours = {test["name"]: test["status"] == "passed" for test in tests}
            ours = None if tests[0]["status"] == "skipped" else ours
            tally["submissions"] += 1
            tally["hit a limit"] += hits_a_limit(results[name[:-2]])
            tally["agree on accepting it"] += is_accepted(ours) == is_accepted(theirs)
            tally["agree on the build and every test"] += ours == theirs
            if ours != theirs:
                tally["differ, as plain gcc does here"] += ours == plain_verdict(
                    folder, path, cases
                )
    for name, number in tally.items():
        print(f"{name}: {number}")


def whole(folder, data):
    agreement(folder, data, count=None)


if __name__ == "__main__":
    for name in sys.argv[2:] or ["speed", "agreement"]:
        with tempfile.TemporaryDirectory() as scratch:
            {"speed": speed, "agreement": agreement, "whole": whole}[name](
                Path(scratch), Path(sys.argv[1]).resolve()
            )
