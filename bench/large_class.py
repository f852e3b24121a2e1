"""Measures the store, memory and reruns for large projects: scripts/bench large_class [STUDENTS]

Each project is 3 MB: a program, four modules, and data that does not compress. No two share a file.
The spec has 20 call tests. The class is graded from a folder, from Canvas's zip, and by pulling.
"""

import argparse
import json
import random
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

from classes import busy_seconds
from driver import BINARY, Homeroom
from fakes import FakeCanvas
from grading import call, toml, write_files

MB = 1_000_000
TESTS = [call(f"f({n})", str(2 * n), name=f"test {n}") for n in range(20)]


def project(id):
    chance = random.Random(id)
    files = {"main.py": f"def f(n{id}):\n    return n{id} * 2\n".encode()}
    for module in range(4):
        lines = (
            f"def g{n}(x):\n    return x {chance.choice('+-*')} {chance.random()}\n"
            for n in range(60)
        )
        files[f"module{module}.py"] = "".join(lines).encode()
    return files | {f"data{n}.bin": chance.randbytes(MB // 2) for n in range(6)}


def as_folder(homeroom, canvas, ids):
    for id in ids:
        write_files(homeroom.folder / "class" / str(id), project(id))
    return ["class"]


def as_zip(homeroom, canvas, ids):
    with zipfile.ZipFile(homeroom.folder / "class.zip", "w") as archive:
        for id in ids:
            for number, (name, content) in enumerate(project(id).items()):
                archive.writestr(f"lee_{id}_{id}{number:02}_{name}", content)
    return ["class.zip"]


def in_canvas(homeroom, canvas, ids):
    canvas.enroll(7, canvas.add_course(1), "teacher")
    assignment = canvas.add_assignment(1, 5)
    for id in ids:
        canvas.hand_in(assignment, canvas.add_user(f"token-{id}", id), project(id))
    return ["--course-id", "1", "--assignment-id", "5"]


def grade(homeroom, label, tests, *arguments):
    write_files(homeroom.folder, {"spec/homeroom.toml": toml(*tests, entry="main.py")})
    command = ["/usr/bin/time", "-f%M", "-opeak", BINARY, "grade", "spec", "--json", *arguments]
    wall, cpu = time.perf_counter(), busy_seconds()
    done = subprocess.run(command, cwd=homeroom.folder, env=homeroom.env, capture_output=True)
    wall, cpu = time.perf_counter() - wall, busy_seconds() - cpu
    assert done.returncode == 0, done.stderr.decode()
    run = json.loads(done.stdout)
    assert {each["score"] for each in run["submissions"]} == {20}
    peak = int((homeroom.folder / "peak").read_text()) * 1024 / MB
    reused = run.get("reused_tests", 20 * run["reused"])
    ran = 20 * len(run["submissions"]) - reused
    print(
        f"  {label}: {wall:.1f} s, {cpu:.1f} s of CPU, {peak:.0f} MB, {ran} tests run", flush=True
    )


def measure(lay_out, ids):
    print(f"{lay_out.__name__.replace('_', ' ')}, {len(ids)} projects", flush=True)
    with tempfile.TemporaryDirectory() as folder, FakeCanvas() as canvas:
        homeroom = Homeroom(folder)
        homeroom.use_canvas(canvas, id=7)
        where = lay_out(homeroom, canvas, ids)
        grade(homeroom, "first run", TESTS, *where)
        distinct = sum(len(content) for id in ids for content in project(id).values())
        kept = sum(path.stat().st_size for path in Path(folder, "home").rglob("*"))
        print(f"  kept: {kept / distinct:.3f} times the distinct bytes")
        grade(homeroom, "unchanged", TESTS, *where)
        grade(homeroom, "one test renamed", [*TESTS[:19], TESTS[19] | {"name": "last"}], *where)
        grade(homeroom, "one test mended", [*TESTS[:19], call("f(50)", "100")], *where)
        grade(homeroom, "--no-cache --jobs 256", TESTS, *where, "--no-cache", "--jobs", "256")


def main():
    ways = {"folder": as_folder, "zip": as_zip, "canvas": in_canvas}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", type=int, nargs="?", default=1000)
    parser.add_argument("--only", choices=ways)
    options = parser.parse_args()
    for name, lay_out in ways.items():
        if options.only in (None, name):
            measure(lay_out, range(1000, 1000 + options.students))


if __name__ == "__main__":
    main()
