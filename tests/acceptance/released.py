"""Fills stores with some of everything, and reads it all back as their users would.

At a release, `PYTHONPATH=tests python tests/acceptance/released.py` adds them to tests/released.
"""

import base64
import gzip
import json
import tempfile
from pathlib import Path

from driver import ROOT, Homeroom
from fakes import FakeCanvas, FakeGitHub, FakeModel
from grading import toml, write_files
from hosting import as_json, grade, submit, upload
from reviewing import Agents
from samples import CODING, PNG
from serving import Server
from teaching import HALF, LAB, RIGHT, RUBRIC, STYLE, TESTS, WRONG, Lab

FOLDER = ROOT / "tests/released"
GENERATED = {"enable_delegated_evaluation": True, "evaluation_agent_id": "homeroom-evaluation"}


PICTURE = {"output_type": "display_data", "data": {"image/png": base64.b64encode(PNG).decode()}}
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": HALF, "outputs": [PICTURE]}]})


def fill(homeroom, canvas, api):
    """Returns the paths that show it."""
    lab = Lab(homeroom, canvas, STYLE, rubric=RUBRIC[:1], description=CODING)
    lab.hand_in(42, files={"main.py": HALF + "# café\n", "plot.png": PNG})
    lab.hand_in(43, RIGHT)
    canvas.add_module(
        1, items=[canvas.add_page(1, "Means", "<p>A mean is a sum over a count.</p>")]
    )
    api.post("/courses/1/documents/ingest", as_json("notes.md", "# Means\n\nAdd, then divide."))
    task = submit(api, assignment_id=5, **GENERATED)
    request = {"spec_upload_id": upload(api, "spec.zip", lab.files), "review": True}
    run = (
        "/runs/" + api.post("/runs", request | {"course_id": 1, "assignment_id": 5}, 202)["run_id"]
    )
    assert api.finished(task)["status"] == api.finished(run)["status"] == "completed"
    edit = {"version": 0, "criterion": "Style", "level": 1, "comment": "Très bien", "accept": True}
    api.post(run + "/submissions/42", edit)
    api.post(run + "/post", {"yes": True})
    paths = ["/tasks", task, task + "/steps", "/agents/scorecards", "/account/tokens"]
    return [*paths, "/runs", run, run + "/submissions/42", run + "/similarity"]


def fill_term(homeroom, canvas, api):
    """A teacher's own store after some weeks. Returns the paths that show it, and the last run."""
    lab = Lab(homeroom, canvas, STYLE, rubric=RUBRIC[:1], description=CODING)
    homeroom.run("create-repo", *LAB, "--to", "workspace")
    write_files(homeroom.folder, {"notes.md": "# Means\n\nAdd, then divide."})
    homeroom.run("ingest-pdf", "--course-id", 1, "--file-path", "notes.md")
    lab.hand_in(43, files={"main.ipynb": NOTEBOOK, "data.bin": b"\0\1"})
    lab.hand_in(44, url="https://example.edu/elsewhere")
    lab.grade(work={41: RIGHT, 42: "import no_such_library"}, code=1)
    lab.review("1 4 Neat", "a", "1 0", "c Ask me", "a", "1 2", "a")
    lab.adjust(43, "--points", 1, reason="Unclear brief")
    lab.adjust(44, "--score", 7, reason="Shown in person")
    canvas.give_grade(lab.assignment, 41, 2)
    lab.grade()
    lab.post()
    homeroom.run("share", lab.run_id, 7)
    posted = lab.run_id
    # Two labs that were uploaded under one name, and a run that failed.
    first = grade(api, {"homeroom.toml": toml(*TESTS)}, {"ann.py": RIGHT, "bob.py": HALF})
    api.post(f"/runs/{first['run_id']}/submissions/bob/adjust", {"points": 1, "reason": "Kind"})
    grade(api, {"homeroom.toml": toml(*TESTS)}, {"ann.py": HALF, "bob.py": WRONG})
    grade(api, {"homeroom.toml": "nonsense"})
    paths = ["/runs", "/courses/1/documents"]
    for run in api.get("/runs")["runs"]:
        paths.append(path := "/runs/" + run["run_id"])
        if run["status"] == "completed":
            listed = api.get(path + "/review")["submissions"]
            paths += [path + "/review", *(f"{path}/submissions/{each['id']}" for each in listed)]
    return paths, posted


def save(homeroom, name, facts):
    homeroom.run("backup", "store")
    name = FOLDER / (homeroom.run("--version").stdout.split()[1] + name)
    with open(f"{name}.sqlite3.gz", "xb") as file:
        file.write(gzip.compress((homeroom.folder / "store").read_bytes(), mtime=0))
    Path(f"{name}.json").write_text(json.dumps(facts, indent=1) + "\n")


def save_term():
    with tempfile.TemporaryDirectory() as folder, FakeCanvas() as canvas, FakeGitHub() as github:
        homeroom = Homeroom(folder)
        homeroom.use_canvas(canvas, id=7)
        homeroom.use_github(github)
        canvas.add_course(1)
        with Server(homeroom) as server:
            paths, posted = fill_term(homeroom, canvas, api := server.http(server.token))
            views = {path: api.get(path) for path in paths}
        save(homeroom, "-term", {"canvas_url": canvas.url, "posted": posted, "views": views})


def save_server():
    with tempfile.TemporaryDirectory() as folder, FakeCanvas() as canvas:
        homeroom = Homeroom(folder)
        with FakeGitHub() as github, FakeModel() as model:
            homeroom.use_canvas(canvas, id=7)
            homeroom.use_github(github)
            homeroom.use_model(model)
            homeroom.use_login(canvas)
            canvas.add_course(1)
            Agents(model)
            with Server(homeroom) as server:
                api = server.http()
                tokens = {"canvas_token": "canvas-token", "github_token": "github-token"}
                api.post("/auth/session", tokens | {"github_username": "ada"})
                token = api.post("/account/tokens", {"name": "script"})["token"]
                views = {path: api.get(path) for path in fill(homeroom, canvas, api)}
        save(homeroom, "", {"canvas_url": canvas.url, "token": token, "views": views})


if __name__ == "__main__":
    save_server()
    save_term()
