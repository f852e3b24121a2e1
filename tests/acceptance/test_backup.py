"""`backup` and `restore`, and the stores of earlier releases."""

import gzip
import json
import sqlite3
import threading
from contextlib import closing

import pytest

from grading import write_files
from hosting import grade, submit
from released import FOLDER, NOTEBOOK, fill
from samples import PNG, only
from serving import wait_until
from stores import new_schema, sql
from teaching import RIGHT, RUBRIC, STYLE, Lab, column

DATABASES = ["sqlite", "postgresql"]


def use_new_store(homeroom, kind, postgres_url, name):
    homeroom.env["HOMEROOM_DATA_DIR"] = str(homeroom.folder / name)
    homeroom.env.pop("HOMEROOM_DATABASE_URL", None)
    if kind == "postgresql":
        homeroom.env["HOMEROOM_DATABASE_URL"] = new_schema(postgres_url)


def assert_keeps(now, before, where=""):
    """A later release may add fields."""
    if isinstance(before, dict):
        for key, value in before.items():
            assert_keeps(now[key], value, f"{where}/{key}")
    elif isinstance(before, list):
        for pair in zip(now, before, strict=True):
            assert_keeps(*pair, where)
    else:
        assert now == before, where


def without(value, *keys):
    if isinstance(value, dict):
        return {key: without(item, *keys) for key, item in value.items() if key not in keys}
    return [without(item, *keys) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("to", DATABASES)
@pytest.mark.parametrize("source", DATABASES)
def test_all_moves_while_servers_run(homeroom, canvas, agents, school, postgres_url, source, to):
    use_new_store(homeroom, source, postgres_url, "old")
    ann = school.sign_in("ann", "teacher")
    paths = [*fill(homeroom, canvas, ann), "/courses/1/documents", "/account"]
    before = [ann.get(path) for path in paths]
    saved = homeroom.json("backup", "monday")
    assert (homeroom.folder / "monday").stat().st_mode & 0o077 == 0

    use_new_store(homeroom, to, postgres_url, "new")
    school.start()
    ann.get("/account", status=401)
    assert homeroom.json("restore", "monday") == saved
    assert [ann.get(path) for path in paths] == before
    run = "/runs/" + only(ann.get("/runs")["runs"])["run_id"]
    assert ann.request("GET", run + "/submissions/42/file?path=plot.png").content == PNG
    assert ann.post(run + "/post", {"yes": True, "undo": True})["status"] == "restored"
    assert "divide" in str(ann.post("/courses/1/context/search", {"query": "means"}))
    assert school.sign_in("bob").user_id > ann.user_id


@pytest.mark.usefixtures("each_database")
def test_a_backup_under_load_holds_every_task_that_was_accepted_before_it(homeroom, canvas, serve):
    api, accepted, stop = serve().http(), [], threading.Event()

    def load():
        while not stop.is_set():
            accepted.append(submit(api, assignment_id=99).rpartition("/")[2])

    (thread := threading.Thread(target=load)).start()
    try:
        wait_until(lambda: len(accepted) > 20)
        earlier = set(accepted)
        homeroom.run("backup", "busy")
    finally:
        stop.set()
        thread.join()
    with closing(sqlite3.connect(homeroom.folder / "busy")) as backup:
        assert earlier <= {id for (id,) in backup.execute("SELECT id FROM tasks")}
        assert not backup.execute("PRAGMA foreign_key_check").fetchall()


@pytest.mark.usefixtures("each_database")
def test_nothing_is_replaced_unasked_or_by_what_is_no_backup(homeroom, serve):
    server = serve()
    api = server.http(server.token)
    assert "empty" in homeroom.fails("backup", "monday")
    first = grade(api)["run_id"]
    homeroom.run("backup", "monday")
    assert "exists already" in homeroom.fails("backup", "monday")
    grade(api)
    assert "--replace" in homeroom.fails("restore", "monday")

    whole = (homeroom.folder / "monday").read_bytes()
    with closing(sqlite3.connect(homeroom.folder / "other")) as other:
        other.execute("CREATE TABLE notes (text)")
    write_files(homeroom.folder, {"cut": whole[: len(whole) // 2], "text": "x" * 999, "none": ""})
    for name in ("cut", "text", "none", "other", "absent"):
        assert name in homeroom.fails("restore", name, "--replace")
    assert len(api.get("/runs")["runs"]) == 2

    homeroom.run("restore", "monday", "--replace")
    assert only(api.get("/runs")["runs"])["run_id"] == first
    assert (homeroom.folder / "monday").read_bytes() == whole and grade(api)["result"][
        "reused"
    ] == 2


@pytest.mark.parametrize("kind", DATABASES)
@pytest.mark.parametrize("release", sorted(path.stem for path in FOLDER.glob("*[0-9].json")))
def test_a_released_store_opens_whole(homeroom, serve, postgres_url, release, kind):
    facts = json.loads((FOLDER / f"{release}.json").read_text())
    store = gzip.decompress((FOLDER / f"{release}.sqlite3.gz").read_bytes())
    write_files(homeroom.folder, {"sqlite/homeroom.sqlite3": store})
    use_new_store(homeroom, kind, postgres_url, kind)
    if kind == "postgresql":
        homeroom.run("restore", "sqlite/homeroom.sqlite3")
    # None of these views asks Canvas, whose address only unlocks the tokens.
    homeroom.use_login()
    homeroom.env["CANVAS_INSTITUTION_URL"] = facts["canvas_url"]
    sql(homeroom, "UPDATE logins SET expires_at = 9000000000000")
    api = serve().http(facts["token"])
    del facts["views"]["/account/tokens"]["tokens"][0]["expires_at"]
    for path, before in facts["views"].items():
        assert_keeps(api.get(path), before, path)
    assert api.get("/account")["has_github_token"]


@pytest.mark.parametrize("kind", DATABASES)
@pytest.mark.parametrize("release", sorted(path.stem for path in FOLDER.glob("*-term.json")))
def test_a_released_term_carries_on(homeroom, canvas, serve, postgres_url, release, kind):
    facts = json.loads((FOLDER / f"{release}.json").read_text())
    store = gzip.decompress((FOLDER / f"{release}.sqlite3.gz").read_bytes())

    write_files(homeroom.folder, {"sqlite/homeroom.sqlite3": store})
    # Today's fake has another port.
    with closing(sqlite3.connect(homeroom.folder / "sqlite/homeroom.sqlite3")) as old, old:
        for table, field in (("tasks", "result"), ("postings", "scope"), ("owners", "canvas_host")):
            moved = (facts["canvas_url"], canvas.url)
            old.execute(f"UPDATE {table} SET {field} = replace({field}, ?, ?)", moved)
    use_new_store(homeroom, kind, postgres_url, kind)
    if kind == "postgresql":
        homeroom.run("restore", "sqlite/homeroom.sqlite3")
    api = (server := serve()).http(server.token)
    views = json.loads(json.dumps(facts["views"]).replace(facts["canvas_url"], canvas.url))
    unposted = views["/runs"]["runs"][1]["run_id"]
    for path, before in views.items():
        # Two labs had one scope, and so showed each other's version and comments.
        if path.startswith("/runs/") and "Lab 1" not in str(views["/runs/" + path.split("/")[2]]):
            before = without(before, "scope", "version", "history")
        # Sharing now reaches the earlier run too.
        if facts["posted"] not in path:
            before = without(before, "reviewer")
        # A zero that nobody accepted or posted is now held.
        if path.split("/")[2:3] == [unposted]:
            before = without(before, "status", "flags", "remark", "urgency", "statistics")
        assert_keeps(api.get(path), before, path)
    assert only(api.get(f"/runs/{unposted}/review")["zeros"])["ids"] == ["bob"]
    assert [len(each["runs"]) for each in api.get("/runs")["assignments"]] == [1, 1, 2]
    picture = f"/runs/{facts['posted']}/submissions/43/file?path=main.ipynb (picture 1).png"
    assert api.request("GET", picture).content == PNG

    lab = Lab(homeroom, canvas, STYLE, rubric=RUBRIC[:1])
    lab.hand_in(43, files={"main.ipynb": NOTEBOOK, "data.bin": b"\0\1"})
    lab.hand_in(44, url="https://example.edu/elsewhere")
    lab.hand_in(41, RIGHT)
    lab.hand_in(42, "import no_such_library")
    for id, score in (posted := {41: 10, 42: 0, 43: 6, 44: 7}).items():
        canvas.give_grade(lab.assignment, id, score)
    lab.run_id = facts["posted"]
    lab.post("--undo")
    assert lab.gradebook == {41: 2}
    results = lab.grade()
    assert column(results, "score") == posted and set(column(results, "status").values()) == {
        "graded"
    }


def test_a_zips_run_and_a_pulled_run_become_one_record_with_each_adjustment_once(homeroom):
    facts = json.loads((FOLDER / "0.1.0-term.json").read_text())
    store = gzip.decompress((FOLDER / "0.1.0-term.sqlite3.gz").read_bytes())
    write_files(homeroom.folder, {"sqlite/homeroom.sqlite3": store})
    # The later run gets a scope of its own, in which staff have made their one adjustment again.
    with closing(sqlite3.connect(homeroom.folder / "sqlite/homeroom.sqlite3")) as old, old:
        run = {"run": facts["posted"]}
        old.execute(
            "UPDATE tasks SET result = json_set(result, '$.scope', 'x') WHERE id = :run", run
        )
        old.execute(
            """INSERT INTO staff_changes
            SELECT owner_id, 'x', '43', 1, json_set(change, '$.run_id', :run) FROM staff_changes
            WHERE submission_id = '43' AND change ->> 'kind' = 'adjust'""",
            run,
        )
    use_new_store(homeroom, "sqlite", None, "sqlite")
    listed = homeroom.json("review", facts["posted"])
    assert len(listed["assignment"]["runs"]) == 2
    assert [each["score"] for each in listed["submissions"]] == [10, 0, 6, 7]
