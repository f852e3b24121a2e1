"""Times pulling, grading and posting a class: scripts/bench loop [STUDENTS] [RUNS]

The peer is a serial canvasapi script that only downloads and posts. Both run cold, against a fake
Canvas that answers each request after 50 ms and has Canvas's throttle.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

from driver import Homeroom
from fakes import FakeCanvas

PEER = Path(__file__).with_name("peer_loop.py")
DELAY = 0.05
SPEC = """language = "python"
entry = "search.py"
canvas_course_id = 1
canvas_assignment_id = 5
""" + "".join(
    f'[[tests]]\ncall = "search({x}, [2, 4, 6, 8])"\nexpect = "{min(max(x - 1, 0) // 2, 4)}"\n'
    for x in range(10)
)
# Each student's file differs, so that no result can be reused.
WORK = """def search(x, seq{id}):
    for i, e in enumerate(seq{id}):
        if x {operator} e:
            return i
    return len(seq{id})
"""


def fill_course(canvas, students):
    """Returns the assignment and the score that each student has earned."""
    canvas.enroll(7, canvas.add_course(1), "teacher")
    assignment, earned = canvas.add_assignment(1, 5, points_possible=20), {}
    for id in range(100, 100 + students):
        operator, earned[id] = ("<", 12) if id % 2 else ("<=", 20)
        student = canvas.add_user(f"token-{id}", id, f"Student {id}")
        canvas.hand_in(assignment, student, {"search.py": WORK.format(id=id, operator=operator)})
    return assignment, earned


def ours(homeroom, earned):
    (homeroom.folder / "spec").mkdir()
    (homeroom.folder / "spec/homeroom.toml").write_text(SPEC)
    homeroom.run("post-grades", homeroom.json("grade", "spec")["run_id"], "--yes")
    return earned


def peer(homeroom, earned):
    homeroom.run(PEER, 1, 5, program=sys.executable)
    return dict.fromkeys(earned, 10)


def measure(work, students):
    with tempfile.TemporaryDirectory() as folder, FakeCanvas() as canvas:
        homeroom = Homeroom(folder)
        homeroom.use_canvas(canvas, id=7)
        assignment, earned = fill_course(canvas, students)
        canvas.delay = canvas.store.delay = DELAY
        start = time.perf_counter()
        expected = work(homeroom, earned)
        seconds = time.perf_counter() - start
    canvas.assert_clean()
    assert {id: each["score"] for id, each in assignment.submissions.items()} == expected
    throttled = sum(request.status == canvas.throttle_status for request in canvas.requests)
    requests = len(canvas.requests) + len(canvas.store.requests)
    return seconds, requests, canvas.most_in_flight, throttled


def report(name, runs):
    seconds, requests, in_flight, throttled = zip(*runs, strict=True)
    print(
        f"  {name}: {statistics.median(seconds):.2f} s, {max(requests)} requests,"
        f" at most {max(in_flight)} at once to Canvas, {sum(throttled)} throttled"
    )
    return statistics.median(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", type=int, nargs="?", default=300)
    parser.add_argument("runs", type=int, nargs="?", default=3)
    options = parser.parse_args()
    rounds = [[measure(w, options.students) for w in (ours, peer)] for _ in range(options.runs)]
    print(f"{options.students} students, 10 tests each, median of {options.runs}")
    mine, theirs = map(report, ["Homeroom", "peer"], zip(*rounds, strict=True))
    print(f"  ratio: {theirs / mine:.2f}")


if __name__ == "__main__":
    main()
