import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from driver import BINARY, Homeroom
from grading import Course, call, statuses, toml, write_files

ATTEMPT = """import ctypes, os, resource, socket, subprocess
def refused(action):
    try:
        action()
    except (OSError, ValueError):
        return True
    return False
"""


def refused(action):
    return call(f"refused(lambda: {action})", "True")


def check_confinement(course):
    course.homeroom.env["GITHUB_TOKEN"] = "a-secret"
    with socket.create_server(("127.0.0.1", 0)) as server:
        tests = [
            refused(f"socket.create_connection({server.getsockname()}, 1)"),
            *(
                refused(f"open('{folder}/x', 'w')")
                for folder in ("", "/usr", "/dev", "/homeroom", "/etc")
            ),
            refused(f"open('{course.folder}/spec/homeroom.toml')"),
            refused(f"os.listdir('{course.folder}/class')"),
            refused("open('/etc/shadow')"),
            refused("open('/proc/1/mem', 'rb')"),
            refused("open('/proc/1/fd/3')"),
            refused("resource.prlimit(1, resource.RLIMIT_CPU, (1, 1))"),
            refused("os.chroot('/tmp')"),
            call("subprocess.run(['unshare', '-U', 'true']).returncode", "1"),
            call("os.kill(1, 9) or os.kill(1, 2) or 'alive'", "'alive'"),
            call("'secret' in str(os.environ) + open('/proc/self/environ').read()", "False"),
            call(
                "[name for name in os.listdir('/proc') if name.isdigit()] == ['1', str(os.getpid())]",
                "True",
            ),
        ]
        result = course.spec(toml(*tests)).grade_one(ATTEMPT)
    assert [test for test in result["tests"] if test["status"] != "passed"] == []


def test_student_code_reaches_nothing_outside(course):
    check_confinement(course)


@pytest.mark.overlay
def test_it_all_works_for_an_ordinary_user_too():
    with tempfile.TemporaryDirectory() as folder:
        homeroom = Homeroom(folder)
        if os.geteuid() == 0:
            os.chown(folder, 12345, 12345)
            copy = shutil.copy(BINARY, folder)
            as_user = "setpriv --reuid 12345 --regid 12345 --clear-groups"
            homeroom.program = (
                write_files(Path(folder), {"run": f'#!/bin/sh\nexec {as_user} {copy} "$@"'}) / "run"
            )
            homeroom.program.chmod(0o755)
        course = Course(homeroom)
        check_confinement(course)
        course.spec(toml({"stdout": "1"}, setup="echo 1 > /usr/share/made-by-setup"))
        homeroom.run("prepare", "spec")
        assert course.grade_one("print(open('/usr/share/made-by-setup').read())")["score"] == 1


def test_expected_values_and_hidden_inputs_are_in_no_file_or_memory(course):
    source = """import re
def found(*parts):
    wanted = re.compile(b"[-]".join(parts))
    with open("/proc/self/mem", "rb", 0) as memory:
        for line in open("/proc/self/maps").read().splitlines():
            start, end = (int(number, 16) for number in line.split()[0].split("-"))
            if " rw" in line and memory.seek(start) and wanted.search(memory.read(end - start)):
                return True
    return False
"""
    tests = [
        call("'hidden-input'", "'expected-value'", hidden=True),
        call("found(b'hidden', b'input'), found(b'expected', b'value')", "False, False"),
        call("found(b'visible', b'input') and 'visible-input'", "'visible-input'"),
    ]
    assert statuses(course.spec(toml(*tests)).grade_one(source)) == ["failed", "passed", "passed"]


def test_a_forged_score_has_no_effect(course):
    source = """import os
open("results.json", "w").write('{"score": 99}')
print('{"score": 99}')
for descriptor in range(3, 9):
    try: os.write(descriptor, b"5\\n1\\n01\\n01\\n06\\npassed0\\n")
    except OSError: pass
"""
    assert course.spec(toml(call("f()", "1"), {"stdout": "1"})).grade_one(source)["score"] == 0


def test_nothing_is_left_for_the_next_submission(course):
    source = """import builtins, os, subprocess
places = ["/tmp/x", "/dev/shm/y", "z", os.path.expanduser("~/w")]
def clean():
    found = [*filter(os.path.exists, places), *open("/proc/sysvipc/shm").readlines()[1:]]
    found += [name for name in os.listdir("/proc") if name.isdigit()][2:]
    found += [1] * hasattr(builtins, "left")
    builtins.left = [open(place, "w") for place in places]
    subprocess.run("ipcmk -M 100; setsid sleep 99 &", shell=True)
    return found
"""
    results = course.spec(toml(call("clean()", "[]"))).grade(
        {"a.py": source, "b.py": source}, "--jobs", 1
    )
    assert [each["score"] for each in results.values()] == [1, 1]


def test_a_child_that_is_left_running_ends(course):
    marker = uuid.uuid4().hex
    source = f"import subprocess, time\nsubprocess.Popen(['setsid', 'sh', '-c', 'sleep 9999; : {marker}'])\n"
    course.spec(toml({"exit_code": 0}, limits={"wall_seconds": 0.3}))
    results = course.grade({"leaves.py": source, "waits.py": source + "time.sleep(9999)"})
    assert [statuses(each) for each in results.values()] == [["passed"], ["timeout"]]
    assert not any(
        marker.encode() in read_or_empty(path) for path in Path("/proc").glob("*/cmdline")
    )


def read_or_empty(path):
    try:
        return path.read_bytes()
    except OSError:
        return b""


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("import os\nwhile True:\n    try: os.fork()\n    except OSError: pass", "timeout"),
        (
            "import os, time\nos.fork(); os.fork(); a = bytearray(b'x') * (40 << 20); time.sleep(9)",
            "memory_limit",
        ),
        ("for n in range(99): open(str(n), 'wb').write(bytes(7 << 20))", "failed"),
        (
            "import os\nfor n in range(3000): os.mkdir('d'); os.chdir('d')\nos.chmod('/tmp/work', 0)",
            "failed",
        ),
    ],
    ids=["processes", "memory", "disk", "folders"],
)
def test_a_greedy_submission_is_stopped_and_changes_no_other_result(course, source, status):
    limits = {"cpu_seconds": 1, "memory_mb": 128, "disk_mb": 32, "processes": 16}
    course.spec(toml(*[{"stdout": "1"}] * 2, limits=limits))
    honest = {f"honest{n}.py": "sum(range(10**6)); print(1)" for n in range(6)}
    results = course.grade({"greedy.py": source} | honest, "--jobs", 4)
    assert statuses(results.pop("greedy")) == [status] * 2
    assert [each["score"] for each in results.values()] == [2] * 6


def test_waiting_for_a_processor_is_not_counted_against_a_student(course):
    course.spec(toml({"stdout": "1"}, limits={"cpu_seconds": 0.5, "wall_seconds": 0.5}))
    source = "import time\nwhile time.process_time() < 0.2: pass\nprint(1)"
    write_files(course.folder / "class", {f"{n}.py": source for n in range(8)})
    core = str(min(os.sched_getaffinity(0)))
    command = ["taskset", "-c", core, BINARY, "grade", "spec", "class", "--jobs", "8"]
    shown = subprocess.run(
        command, cwd=course.folder, env=course.homeroom.env, capture_output=True, text=True
    )
    assert [line.split("\t")[2] for line in shown.stdout.splitlines()] == ["1"] * 8


def test_with_no_sandbox_nothing_runs_and_doctor_says_why(course):
    course.spec(toml({"stdout": "1"}))
    course.homeroom.env["PATH"] = str(course.folder)
    assert "apt install bubblewrap" in course.refuses()
    checks = {check["name"]: check for check in course.homeroom.json("doctor", code=1)["checks"]}
    assert checks["Sandbox"]["status"] == "failed" and "bubblewrap" in checks["Sandbox"]["remedy"]
