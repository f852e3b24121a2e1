"""Grades the C-Pack-IPAs data set: scripts/bench grade_c CHECKOUT [speed|agreement]…

CHECKOUT is github.com/pmorvalho/C-Pack-IPAs.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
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


def agreement(folder, data):
    by_exercise = defaultdict(list)
    for path in random.Random(1).sample(sorted(data.glob("all_submissions/*/*/*/*/*/*.c")), 1000):
        by_exercise["/".join(path.parts[-5:-3])].append(path)
    agreed = stopped = seconds = 0
    for exercise, paths in sorted(by_exercise.items()):
        spec = write_spec(folder, data / "tests" / exercise)
        sample = lay_out(folder / "class", named(paths))
        results, taken = timed_grade(folder, spec, sample)
        seconds += taken
        for name, path in named(paths).items():
            tests = results[name[:-2]]["tests"]
            ours = {test["name"]: test["status"] == "passed" for test in tests}
            stopped += hits_a_limit(results[name[:-2]])
            if recorded_verdict(path) == (None if tests[0]["status"] == "skipped" else ours):
                agreed += 1
            else:
                print(
                    f"  {exercise} {name}: {[t['status'] for t in tests]} {recorded_verdict(path)}"
                )
    print(f"Agreement on the build and every test: {agreed} of 1000")
    print(f"They took {seconds:.1f} s; {stopped} hit a limit")


if __name__ == "__main__":
    for name in sys.argv[2:] or ["speed", "agreement"]:
        with tempfile.TemporaryDirectory() as scratch:
            {"speed": speed, "agreement": agreement}[name](
                Path(scratch), Path(sys.argv[1]).resolve()
            )
