"""GitHub Classroom's two generations of tests, and Classroom 50's."""

import json

import pytest

from grading import statuses, write_files


def test_a_classroom_file_works_unchanged(course):
    def step(run, **more):
        return {"name": run, "run": run, "points": 1, "setup": "", "input": "", "output": ""} | more

    tests = [
        step(
            "./hello", setup="gcc hello.c -o hello", output=" Hello\r\nworld ", comparison="exact"
        ),
        step("./hello", output="wor"),
        step("./hello", output="^Hel+o\\s(?=w)", comparison="regex", timeout=0),
        step("cat", input="typed", output="typed", points="2"),
        step("cat", points=None),
        step("./hello; exit 1", output="Hello"),
        step("true", setup="false"),
        step("./hello >&2", output="Hello"),
    ]
    write_files(course.folder, {"autograding.json": "\ufeff" + json.dumps({"tests": tests})})
    source = '#include <stdio.h>\nint main(void) { puts("Hello\\nworld"); }'
    result = course.grade_one(source, name="ann.c", spec="autograding.json")
    assert statuses(result) == ["passed"] * 5 + ["failed"] * 3
    assert (result["score"], result["max_score"]) == (5, 8)


def test_a_classroom_template_supplies_its_tests_and_installs_need_no_network(course):
    tests = [{"name": "t", "setup": "sudo -H pip3 install pytest", "run": "pytest", "points": 5}]
    files = {".github/classroom/autograding.json": json.dumps({"tests": tests}), "hello.py": ""}
    course.spec(**files, **{"hello_test.py": "import hello\ndef test(): assert hello.x == 1"})
    results = course.grade(
        {"ann.py": "x = 1", "bob/hello.py": "", "bob/hello_test.py": "def test(): pass"}
    )
    assert (results["ann"]["score"], results["bob"]["score"]) == (5, 0)


def test_a_test_of_gits_history_is_refused(course):
    tests = [{"name": "commits", "run": "git log --oneline", "output": "Task 1"}]
    write_files(course.folder, {"autograding.json": json.dumps({"tests": tests}), "c/ann.py": ""})
    assert "history" in course.homeroom.fails("grade", "autograding.json", "c")


@pytest.mark.parametrize(
    ("run", "code"),
    [
        ("git describe", "misplaced_file"),
        ("touch A.java; javac --release 99 A.java", "missing_library"),
    ],
)
def test_a_test_that_wants_a_repository_or_a_newer_java_goes_to_staff(course, run, code):
    tests = [{"name": each, "run": each} for each in ("true", run)]
    write_files(course.folder, {"autograding.json": json.dumps({"tests": tests})})
    assert course.grade_one("", spec="autograding.json")["flag_codes"] == [code]


def test_a_mistyped_command_goes_to_staff(course):
    tests = [{"name": "t", "run": "python3\u00a0ann.py", "points": 1}]
    write_files(course.folder, {"autograding.json": json.dumps({"tests": tests})})
    assert course.grade_one("", spec="autograding.json")["status"] == "needs_review"


def workflow(*steps, runners=None):
    """YAML takes JSON, and the first test has it as people write it."""
    reporter = {"uses": "classroom-resources/autograding-grading-reporter@v1"}
    last = [reporter | {"with": {"runners": runners}}] if runners else []
    text = json.dumps({"jobs": {"grade": {"steps": [*steps, *last]}}})
    return {".github/workflows/classroom.yml": text}


def grader(kind, id="t", **inputs):
    given = {name.replace("_", "-"): value for name, value in inputs.items()}
    return {"id": id, "uses": f"classroom-resources/autograding-{kind}-grader@v1", "with": given}


def scores(results):
    return {id: each["score"] for id, each in results.items()}


@pytest.mark.parametrize("spec", ["spec", "spec/.github/workflows/classroom.yml"])
def test_a_workflow_is_scored_as_its_graders_score_it(course, spec):
    text = """\ufeffon: [push]
jobs:
  run-autograding-tests:
    steps:
    - uses: actions/checkout@v4
    - run: python3 -m py_compile ${{ github.workspace }}/lab.py
    - uses: classroom-resources/autograding-io-grader@v1
      with:
        test-name: doubles
        command: python3 lab.py
        input: " 21 "
        expected-output: |+
          42

        comparison-method: exact
        max-score: 2.5
    - uses: classroom-resources/autograding-command-grader@v1
      with: {test-name: runs, setup-command: touch made, command: test -f made, max-score: '1'}
    - uses: classroom-resources/autograding-python-grader@v1
      with: {max-score: 9}
    - run: exit 1
""".replace("\n", "\r\n")
    tests = "from lab import *\n" + "".join(
        f"def test_{n}(): assert double({n}) == {2 * n}\n" for n in (0, 1, 2)
    )
    course.spec(**{".github/workflows/classroom.yml": text, "lab_test.py": tests, "lab.py": ""})
    main = "\nif __name__ == '__main__': print(double(int(input())))"
    results = course.grade(
        {
            "right.py": "def double(n): return 2 * n" + main,
            "half/lab.py": "def double(n): return n * n" + main,
            "half/own_test.py": "def test_more(): pass",
            "broken.py": "def (",
        },
        spec=spec,
    )
    assert scores(results) == {"right": 12, "half": 7, "broken": 0}
    assert results["broken"]["zero_cause"] == "build_failed"
    assert {each["max_score"] for each in results.values()} == {12}


def test_only_the_steps_that_the_reporter_lists_count(course):
    steps = [grader("command", id, test_name=id, command="true", max_score=2) for id in "ab"]
    assert course.spec(**workflow(*steps, runners="b")).grade_one("")["max_score"] == 2


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (workflow({"uses": "some/builder@v2"}, grader("command", command="true")), "some/builder"),
        (workflow(grader("io", command="true", comparison_method="exact")), "expected-output"),
        (workflow(grader("command")), "no run command"),
        ({"classroom.yml": "jobs: [classroom-resources/autograding-\n"}, "holds no tests"),
        ({".github/workflows/a.yml": "a: [classroom-resources/autograding-\n"}, "not a valid"),
        (
            {"tests.json": '[{"name": "t", "type": "io", "run": "cat", "input-file": "x"}]'},
            "needs x",
        ),
    ],
)
def test_what_cannot_be_run_stops_before_anyone_is_graded(course, files, cause):
    assert cause in course.spec(**files).refuses()


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_classroom_50_has_its_own_rules(course, is_wrapped):
    def test(kind, run, **more):
        return {"name": run, "type": kind, "run": run, "points": 1} | more

    files = {"input-file": "in.txt", "expected-file": "out.txt", "comparison": "exact"}
    tests = [
        test("io", "cat; exit 3", **files),
        test("io", "printf 'a\\nb\\nc'", expected="^b$", comparison="regex"),
        test("run", "exit 3", **{"exit-code": 3}),
        test("run", "! ls $CLASSROOM50_BUNDLE_DIR | grep out"),
        test(
            "io", "printf b", expected="b\n", comparison="included", **{"failure-details": "none"}
        ),
        test("run", "sleep 5", timeout=1),
        test("python", "python3 -m pytest $CLASSROOM50_BUNDLE_DIR/test_lab.py", points=2),
    ]
    text = json.dumps({"schema": "classroom50/tests/v1", "tests": tests} if is_wrapped else tests)
    cases = "import lab\n" + "".join(f"def test_{n}(): assert lab.x > {n}\n" for n in range(5))
    bundle = {"tests.json": text, "in.txt": "two\n", "out.txt": " two\r\n", "test_lab.py": cases}
    (result,) = course.spec(**bundle).grade({"ann/lab.py": "x = 4"}).values()
    assert [each["points"] for each in result["tests"]] == [1, 1, 1, 1, 0, 0, 1]
    assert not {"expected", "actual"} & result["tests"][4].keys()
