"""Serving the web app, its demo, and its page of agents."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from browsing import PHONE
from fakes.model import Answer
from grading import write_files
from samples import only
from serving import Server, reached, wait_until

SERVE_TOKEN = "0123456789(),%/=abcdef"


def test_every_view_has_the_same_page_under_a_strict_policy(serve):
    client = serve().http()
    home, view = (client.request("GET", path) for path in ("/", "/app/runs/1/similarity/2"))
    policy = view.headers["Content-Security-Policy"]
    assert home.text == view.text and home.headers["Cache-Control"] == "no-store"
    assert "default-src 'none'" in policy and not re.search("unsafe|http|\\*", policy)
    client.get("/app/assets/gone.js", status=404)
    client.get("/application", status=404)


def test_the_first_load_is_under_250_kb_and_is_kept_by_the_browser(serve):
    client, size = serve().http(), 0
    for path in re.findall(r'"(/app/assets/[^"]+)"', client.request("GET", "/").text):
        with client.request("GET", path, stream=True) as reply:
            packed = reply.raw.read()
        plain = client.request("GET", path, headers={"Accept-Encoding": "identity"})
        assert gzip.decompress(packed) == plain.content
        assert "immutable" in reply.headers["Cache-Control"]
        size += len(packed)
    assert 50_000 < size < 250_000


def test_the_demo_has_a_course_a_reviewed_class_and_agents(homeroom, demo, visit):
    app = visit(demo)
    app.click("Lab 3")
    assert "token" not in app.page.url
    app.sees("A folder for coding in Python")
    expect(app.page.locator(".katex")).to_have_count(3)
    app.inspect("demo-assignment")
    app.click("Create workspace")
    app.sees("Your workspace is ready")
    assert only(homeroom.folder.glob("homeroom-demo/lab-3*/word_count.py"))

    app.click("Grading")
    app.inspect("runs")
    app.click("scripted review")
    app.sees("8 submissions", "a script, not a model")
    expect(app.role("row").nth(1)).to_contain_text("pleads-with-grader")
    app.inspect("class")
    app.click("Similarity")
    app.inspect("similarity")
    app.click("alike-one and alike-two")
    app.sees("Stands out")
    app.inspect("pair")
    app.page.go_back()
    app.click("Class")
    app.click("forgets-reserves")
    app.sees("reserve is never read", "4 of 5 tests passed")
    app.inspect("submission")
    app.press("?")
    app.sees("Next finding")
    app.page.go_back()
    app.click("Accept 7 unflagged")
    app.click("Accept them")
    expect(app.role("row").filter(has_text="Graded")).to_have_count(7)

    app.click("Agents")
    app.click("Run")
    app.sees("These replies are scripted", "Problem Analyzer asks")
    app.inspect("agents")
    app.click("Skip")
    app.sees("Done.")


def test_every_scripted_finding_passes_the_check_and_a_second_demo_keeps_the_first(homeroom, demo):
    client = demo.http(demo.token)
    run = only(client.get("/runs")["runs"])
    results = client.get(f"/runs/{run['run_id']}")["result"]["submissions"]
    assert [each["review"]["dropped_findings"] for each in results] == [0] * 8
    demo.stop()
    with Server(homeroom, command=("demo", "--serve")) as again:
        assert again.http(again.token).get("/runs")["runs"] == [run]


def test_the_demo_opens_a_browser_without_showing_its_token_to_other_users(homeroom):
    opener = write_files(homeroom.folder, {"bin/xdg-open": '#!/bin/sh\nln -s "$1" opened\n'})
    (opener / "bin/xdg-open").chmod(0o755)
    homeroom.env |= {"DISPLAY": ":99", "PATH": f"{opener}/bin:{homeroom.env['PATH']}"}
    with Server(homeroom, command=("demo", "--serve")) as server:
        page = homeroom.folder / "opened"
        wait_until(page.exists)
        assert server.token in page.read_text() and page.stat().st_mode & 0o077 == 0


def test_grading_asks_for_the_printed_token(serve, visit):
    server = serve()
    app = visit(server, at="/app/runs", with_token=False)
    app.field("Server token").fill("guess")
    app.click("Continue")
    app.sees("not this server's token")
    app.field("Server token").fill(f"{server.http_url}/?token={server.token}")
    app.click("Continue")
    app.sees("No run yet")
    app.go("/app/nowhere")
    app.is_at("There is no such page")


def test_a_flow_is_edited_run_and_answered_on_a_server_with_a_token(model, serve, visit):
    def respond(call):
        if "Be brief" in call.system:
            return f"**Seen** <b>as text</b> ![x](http://127.0.0.1:9/x.png) {'tides' in call.text}"
        asks = "FEEDBACK_REQUEST" in call.system and "About tides" not in call.text
        return "[FEEDBACK_REQUEST: About what?]" if asks else "A plain reply."

    model.respond = respond
    app = visit(serve(SERVE_TOKEN=SERVE_TOKEN), at="/app/agents")
    app.field("Server token").fill(SERVE_TOKEN)
    app.click("Continue")
    app.field("Question").fill("")
    app.click("Run")
    expect(app.role("alert")).to_contain_text("question")
    app.field("Question").fill("What now?")
    app.click("Add an agent")
    added = app.role("group", "Agent 4")
    added.get_by_label("Instructions").fill("Be brief.")
    added.get_by_label("Runs beside the one above").check()
    app.page.reload()
    expect(app.role("img", "then Grader beside Agent 4")).to_be_visible()
    app.click("Run")
    app.page.get_by_label("asks: About what?").fill("About tides")
    app.press("Enter")
    app.sees("Seen <b>as text</b> [Picture: x] True", "Done, with")


@pytest.mark.parametrize("leaves", [False, True])
def test_stopping_or_leaving_a_flow_ends_its_calls(model, serve, visit, leaves):
    pause = model.pause()
    model.respond = lambda call: Answer("A long reply, in pieces.", pause=pause)
    server = serve()
    app = visit(server, at="/app/agents")
    app.page.set_viewport_size(PHONE)
    with app.page.expect_websocket() as opening:
        app.click("Run")
    reached(pause)
    expect(app.page.get_by_text("A long")).to_be_in_viewport()
    app.click("Tasks" if leaves else "Stop")
    # The server closes only once the run has ended.
    wait_until(lambda: app.page.wait_for_timeout(10) or opening.value.is_closed())
    assert len(model.calls) == 1
