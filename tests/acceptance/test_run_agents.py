"""Running a flow in the terminal, with a model or from a transcript."""

import json
import signal

import pytest

from agents import contents, execute, hold, initialize, node, script
from fakes import Answer
from serving import ENDINGS, PATIENCE, reached

ASKS = "Draft. [FEEDBACK_REQUEST: Which units?]"
RUN = ("run-agents", "initialize.json", "execute.json")
REPLAY = ("run-agents", "--replay", "transcript.json")
TRANSCRIPT = {
    "note": "A script.",
    "payloads": ["initialize.json", "execute.json"],
    "replies": {"a": [ASKS, "In kilograms."], "b": ["The end."]},
    "answers": ["Use metric."],
}


@pytest.fixture(autouse=True)
def write(homeroom, model):
    def write(name, content):
        text = content if isinstance(content, str) else json.dumps(content, indent=2)
        (homeroom.folder / name).write_text(text)

    script(model)
    write("initialize.json", initialize("a", "b", asking="a"))
    write("execute.json", execute("a", "b"))
    write("transcript.json", TRANSCRIPT)
    return write


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places) and all(text.count(part) == 1 for part in parts)


@pytest.mark.parametrize("flow", [["a", "b"], [["a", "b"]]])
def test_each_reply_is_printed_once_under_its_agents_name(homeroom, write, flow):
    write("execute.json", execute(*flow))
    stdout = homeroom.run(*RUN).stdout
    assert in_order(stdout, "Agent A", "from-a") and in_order(stdout, "Agent B", "from-b")
    assert "scripted" not in stdout


@pytest.mark.parametrize(
    "content",
    [
        execute("a", nodes=[node("a")]),
        json.dumps(initialize("a")) + "\n" + json.dumps(execute("a")),
        "\ufeff" + json.dumps(execute("a", nodes=[node("a")])),
    ],
)
def test_one_file_may_hold_both(homeroom, write, content):
    write("both.json", content)
    ending = homeroom.json("run-agents", "both.json")
    assert (ending["type"], contents(ending)) == ("execution_complete", ["from-a"])


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("Use metric.\n", "Revised."),
        ("Use metric.", "Revised."),
        ("yes\r\n", "Draft."),
        ("\nUse metric.\n", "Draft."),
        ("", "Draft."),
    ],
)
def test_a_question_goes_to_stderr_and_takes_one_line(homeroom, model, typed, kept):
    script(model, a=[ASKS, "Revised."])
    result = homeroom.run(*RUN, "--json", input=typed)
    assert "Which units?" in result.stderr
    assert contents(json.loads(result.stdout)) == [kept, "from-b"]


def test_two_questions_take_two_lines(homeroom, model):
    script(model, a=[ASKS])
    homeroom.run(*RUN, input="Use metric.\nTo one decimal.\n")
    assert in_order(model.calls[-1].text, "Use metric.", "To one decimal.")


def test_a_question_times_out_while_input_stays_open(homeroom, model):
    script(model, a=[ASKS])
    homeroom.env["HOMEROOM_FLOW_ANSWER_SECONDS"] = "0.1"
    with homeroom.start(*RUN, "--json") as process:
        assert process.wait(PATIENCE) == 0
        assert contents(json.load(process.stdout)) == ["Draft.", "from-b"]


def test_a_reply_cannot_drive_the_terminal(homeroom, model):
    script(model, a=["Red \x1b[31m [FEEDBACK_REQUEST: Clear \x1bc?]"])
    result = homeroom.run(*RUN)
    assert "Red" in result.stdout and "Clear" in result.stderr
    assert "\x1b" not in result.stdout + result.stderr


def test_a_failed_run_keeps_the_replies_before_it(homeroom, model):
    script(model, b=[Answer(refusal="I would rather not.")])
    result = homeroom.run(*RUN, code=1)
    assert "from-a" in result.stdout and "I would rather not." in result.stderr
    ending = homeroom.json(*RUN, code=1)
    assert (ending["type"], ending["agent_id"]) == ("execution_failed", "b")
    assert contents(ending) == ["from-a"]


def test_an_interrupt_ends_a_run_that_waits_for_the_model(homeroom, model):
    held = hold(model, "a")
    with homeroom.start(*RUN) as process:
        reached(held)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("execute.json", '{"action": "execute",', "execute.json"),
        ("execute.json", "not JSON", "execute.json"),
        ("execute.json", "", "execute"),
        ("execute.json", initialize("a"), "execute"),
        ("execute.json", execute("a", "stranger"), "stranger"),
        ("execute.json", execute(), "execution_flow"),
        ("initialize.json", initialize() | {"nodes": [{"id": "a"}]}, "system_message"),
    ],
)
def test_a_bad_file_is_explained_before_any_call(homeroom, model, write, name, content, said):
    write(name, content)
    assert said in homeroom.fails(*RUN)
    assert not model.requests


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ([], 2, "error"),
        (["execute.json"], 1, "initialize"),
        (["absent.json"], 1, "absent.json"),
        (["--replay", "absent.json"], 1, "absent.json"),
    ],
)
def test_a_missing_file_is_asked_for(homeroom, arguments, code, said):
    assert said in homeroom.run("run-agents", *arguments, code=code).stderr


# Transcripts


@pytest.mark.parametrize("command", [REPLAY, (*RUN, *REPLAY[1:])])
def test_a_replay_calls_no_model_and_says_that_it_is_scripted(homeroom, model, command):
    assert "scripted" in homeroom.run(*command).stdout.lower()
    ending = homeroom.json(*command)
    assert (contents(ending), ending["scripted"]) == (["In kilograms.", "The end."], True)
    assert not model.requests


def test_a_transcript_without_answers_takes_them_from_input(homeroom, write):
    write("transcript.json", {k: v for k, v in TRANSCRIPT.items() if k != "answers"})
    assert contents(homeroom.json(*REPLAY, input="Use metric.\n"))[0] == "In kilograms."
    assert contents(homeroom.json(*REPLAY))[0] == "Draft."


@pytest.mark.parametrize("replies", [{"a": [ASKS], "b": ["The end."]}, {"a": ["Done."]}])
def test_a_transcript_that_runs_out_fails_the_run(homeroom, model, write, replies):
    write("transcript.json", TRANSCRIPT | {"replies": replies})
    ending = homeroom.json(*REPLAY, code=1)
    assert (ending["type"], ending["scripted"]) == ("execution_failed", True)
    assert not model.requests


@pytest.mark.parametrize("content", ["{", [], {}, TRANSCRIPT | {"replies": {"a": [7]}}])
def test_a_malformed_transcript_is_named(homeroom, write, content):
    write("transcript.json", content)
    assert "transcript.json" in homeroom.fails(*REPLAY)


def test_a_server_replays_from_the_start_for_each_run_and_marks_every_message(serve, model):
    client = serve("--replay", "transcript.json").connect()
    client.ask(initialize("a", "b", asking="a"))
    for _ in range(2):
        client.send(execute("a", "b", stream=True))
        messages = client.through("feedback_request")
        client.send({"type": "feedback_response", "content": "Use metric."})
        messages += client.through(*ENDINGS)
        assert contents(messages[-1]) == ["In kilograms.", "The end."]
        assert all(message["scripted"] is True for message in messages)
    assert not model.requests
