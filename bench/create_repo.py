"""Times create-repo to GitHub beside a Python script that does the same: scripts/bench create_repo

Both run cold, as new processes, against fakes that answer each request after 50 ms.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from driver import BINARY, Homeroom
from fakes import FakeCanvas, FakeGitHub, FakeNotion

PEER = Path(__file__).with_name("peer_create_repo.py")
RUNS = 9
DELAY = 0.05
BRIEF = (
    "<p>Write a Python program. Implement <code>mean(xs)</code>.</p>"
    + "<h2>Part</h2><p>Some <b>words</b> about it.</p><ul><li>one<ul><li>two</li></ul></li></ul>"
    * 60
)


def fill_course(canvas, with_files):
    canvas.add_course(1)
    links = ""
    if with_files:
        links += canvas.file_image(canvas.add_file(1, name="plot.png", content=b"\xff" * 50_000))
        links += canvas.file_link(canvas.add_file(1, name="data.csv", content=b"1,2\n" * 10_000))
    for number in range(1, 131):
        due = f"{2035 if number == 120 else 2036}-01-01T00:00:00Z"
        canvas.add_assignment(1, number, f"Lab {number}", description=BRIEF + links, due_at=due)
    for _ in range(12):
        canvas.add_module(1, items=[canvas.add_page(1, f"Page {n}") for n in range(8)])


def measure(arguments, with_files, program=BINARY):
    with (
        tempfile.TemporaryDirectory() as folder,
        FakeCanvas() as canvas,
        FakeGitHub() as github,
        FakeNotion() as notion,
    ):
        homeroom = Homeroom(folder)
        homeroom.use_canvas(canvas)
        homeroom.use_github(github)
        homeroom.use_notion(notion)
        fill_course(canvas, with_files)
        fakes = (canvas, canvas.store, github, notion)
        for fake in fakes:
            fake.delay = DELAY
        start = time.perf_counter()
        homeroom.run(*arguments, program=program)
        seconds = time.perf_counter() - start
        commits = sum(len(repository.commits()) - 1 for repository in github.repos.values())
        return seconds, sum(len(fake.requests) for fake in fakes), commits


def report(name, *arguments, **options):
    runs = [measure(*arguments, **options) for _ in range(RUNS)]
    seconds = statistics.median(run[0] for run in runs)
    print(f"  {name}: {seconds:.3f} s, {runs[0][1]} requests, {runs[0][2]} commits after the first")
    return seconds


def time_help(*command):
    seconds = []
    for _ in range(50):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        seconds.append(time.perf_counter() - start)
    memory = subprocess.run(["/usr/bin/time", "-f%M", *command], capture_output=True, check=True)
    return f"{statistics.median(seconds) * 1000:.1f} ms, {int(memory.stderr) / 1024:.0f} MB"


def main():
    create = ["create-repo", "--course-id", 1]
    for with_files in (False, True):
        print("With a picture and a data file" if with_files else "With no linked file")
        ours = report("Homeroom", create, with_files)
        theirs = report("peer", [PEER, 1], with_files, program=sys.executable)
        print(f"  ratio: {theirs / ours:.2f}")
        report("Homeroom, by id", [*create, "--assignment-id", 120], with_files)
        report("Homeroom, to Notion", [*create, "--assignment-type", "writing"], with_files)
    print(
        f"--help: {time_help(BINARY, '--help')}; peer {time_help(sys.executable, PEER, '--help')}"
    )


if __name__ == "__main__":
    main()
