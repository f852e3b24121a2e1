"""The files in examples/ work as their README says, with the real websocat."""

import json
import re
import shutil
import sys

import pytest

from agents import EXAMPLES, contents, example, execute, initialize
from driver import NOWHERE
from fakes import Answer
from serving import types

GRADER = EXAMPLES / "grader"
TRANSCRIPT = GRADER / "grader_transcript.json"
REPLIES = example(TRANSCRIPT)["replies"]
RUN_GRADER = {"program": GRADER / "run_grader.sh"}
PYTHON = {"program": sys.executable}


@pytest.fixture(autouse=True)
def no_proxy(homeroom):
    homeroom.env["no_proxy"] = "*"


def messages(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_full_payload_is_the_other_two_in_one():
    both = example("grader/grader_initialize.json") | example("grader/grader_execute.json")
    assert example("grader/grader_payload_full.json") == both


def test_the_scripted_review_is_true_of_the_students_code():
    question = example("grader/grader_execute.json")["user_question"]
    code = re.search(r"```python\n(.+)```", question, re.S)[1]
    claim = r"For `(.+?)` the code returns `(.+?)`; it should return `(.+?)`"
    given, wrong, right = re.search(claim, REPLIES["reviewer"][0]).groups()
    mended = code.replace("[0], end)", "[0], max(merged[-1][1], end))")
    for source, expected in [(code, wrong), (mended, right)]:
        names = {}
        exec(source, names)
        assert str(eval(f"merge_intervals({given})", names)) == expected


@pytest.mark.parametrize(
    ("files", "steps"),
    [
        (["grader/grader_initialize.json", "grader/grader_execute.json"], [0, 1, 2]),
        (["grader/grader_payload_full.json"], [0, 1, 2]),
        (["research/research_initialize.json", "research/research_execute.json"], [0, 1, 1, 2]),
    ],
)
def test_an_example_runs_in_the_terminal_and_through_websocat(homeroom, serve, files, steps):
    paths, url = [EXAMPLES / name for name in files], serve().url
    in_terminal = homeroom.json("run-agents", *paths)
    assert [result["step"] for result in in_terminal["results"]] == steps
    together = "".join(path.read_text() for path in paths)
    piped = homeroom.run(url, program="websocat", input=together)
    assert messages(piped)[-1]["results"] == in_terminal["results"]


def test_the_transcript_replays_with_nothing_set(homeroom):
    ending = homeroom.json("run-agents", "--replay", TRANSCRIPT)
    assert contents(ending) == [replies[-1] for replies in REPLIES.values()]


def test_websocat_may_split_a_long_line(homeroom, serve, model):
    question = "A long line. " * 6000 + "Its end."
    commands = [initialize("a"), execute("a", user_question=question)]
    # Without the last newline, websocat drops all but the first piece of that line.
    lines = "".join(json.dumps(command) + "\n" for command in commands)
    result = homeroom.run(serve().url, program="websocat", input=lines)
    assert messages(result)[-1]["type"] == "execution_complete"
    assert question in model.calls[0].text


def test_run_grader_grades_over_two_connections_and_skips_the_question(homeroom, serve):
    seen = messages(homeroom.run(serve("--replay", TRANSCRIPT).url, **RUN_GRADER))
    assert types(seen)[:4] == [
        "initialized",
        "execution_started",
        "agent_started",
        "feedback_request",
    ]
    assert seen[4]["reason"] == "no_input"
    assert seen[-1]["final_response"] == REPLIES["grader"][0]


@pytest.mark.parametrize(("typed", "revised"), [("They do.\n", True), ("\n", False), ("", False)])
def test_the_python_client_answers_from_its_input(homeroom, serve, typed, revised):
    url = serve("--replay", TRANSCRIPT).url
    result = homeroom.run(GRADER / "grader_test.py", url, input=typed, **PYTHON)
    assert "only touch" in result.stderr and "Grade: 80/100" in result.stdout
    assert (REPLIES["analyzer"][1] in result.stdout) == revised


@pytest.mark.parametrize(
    ("arguments", "client"), [([], RUN_GRADER), ([GRADER / "grader_test.py"], PYTHON)]
)
def test_a_client_fails_when_the_run_does_or_no_server_answers(
    homeroom, serve, model, arguments, client
):
    refusal = model.expect(Answer(refusal='No "type":"execution_complete" from me.'))
    model.respond = lambda call: refusal
    result = homeroom.run(*arguments, serve().url, code=1, **client)
    assert "from me." in result.stdout + result.stderr
    result = homeroom.run(*arguments, NOWHERE.replace("http", "ws"), code=1, **client)
    assert "homeroom serve" in result.stderr


def test_run_grader_says_how_to_get_websocat(homeroom):
    for tool in ("bash", "dirname"):
        (homeroom.folder / tool).symlink_to(shutil.which(tool))
    homeroom.env["PATH"] = str(homeroom.folder)
    result = homeroom.run(NOWHERE.replace("http", "ws"), code=1, **RUN_GRADER)
    assert "cargo install websocat" in result.stderr
