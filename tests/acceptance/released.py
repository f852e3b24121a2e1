"""Fills a store with some of everything, and reads it all back as its user would.

At a release, `PYTHONPATH=tests python tests/acceptance/released.py` adds a store to tests/released.
"""

import gzip
import json
import tempfile

from driver import ROOT, Homeroom
from fakes import FakeCanvas, FakeGitHub, FakeModel
from hosting import as_json, submit, upload
from reviewing import Agents
from samples import CODING, PNG
from serving import Server
from teaching import HALF, RIGHT, RUBRIC, STYLE, Lab

FOLDER = ROOT / "tests/released"
GENERATED = {"enable_delegated_evaluation": True, "evaluation_agent_id": "homeroom-evaluation"}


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


def main():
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
        homeroom.run("backup", "store")
        name = homeroom.run("--version").stdout.split()[1]
        FOLDER.mkdir(exist_ok=True)
        with (FOLDER / f"{name}.sqlite3.gz").open("xb") as file:
            file.write(gzip.compress((homeroom.folder / "store").read_bytes(), mtime=0))
        facts = {"canvas_url": canvas.url, "token": token, "views": views}
        (FOLDER / f"{name}.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    main()
