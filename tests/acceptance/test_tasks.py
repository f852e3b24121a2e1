"""Tasks over HTTP: their life cycle, steps, resuming, and surviving the server."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

import shapes
from hosting import submit
from samples import CODING, PNG, WRITING, in_days, only
from serving import Worker, reached, wait_until
from shapes import REQUEST, TIME, assert_shape
from test_notion import LONG, assert_one_whole_page

pytestmark = pytest.mark.usefixtures("each_database")

GENERATE, EXECUTE, VALIDATE = (
    "generate_primary_artifacts",
    "execute_generated_project",
    "validate_generated_project",
)
# No policy allows the first of these steps, and the second is built in.
BLOCKED = {"enable_delegated_execution": True}
EVALUATED = {"enable_delegated_evaluation": True, "evaluation_agent_id": "homeroom-evaluation"}


@pytest.fixture(autouse=True)
def lab(canvas, github):
    picture = canvas.file_image(canvas.add_file(1, name="plot.png", content=PNG))
    return canvas.add_assignment(1, 5, "Lab 1", description=CODING + picture, due_at=in_days(2))


@pytest.fixture
def api(serve):
    return serve().http()


def steps(api, task, **filters):
    return {step["step_id"]: step for step in api.get(task + "/steps", params=filters)["steps"]}


def attempts(api, task):
    return [step["attempt_count"] for step in steps(api, task).values()]


def finish(api, **request):
    task = submit(api, **request)
    api.finished(task)
    return task


def resume(api, task, **request):
    assert_shape(api.post(task + "/resume", request, 202), {"status": "queued", "error": None})
    return api.finished(task)


def assert_one_whole_repository(github):
    repository = only(github.repos.values())
    assert repository.files()["files/plot.png"] == PNG and len(repository.commits()) == 2


# Life cycle


def test_a_task_is_queued_then_running_then_completed(github, api):
    hold = github.hold()
    queued = api.post("/tasks", {"course_id": 1}, 202)
    unset = dict.fromkeys(["started_at", "completed_at", "failed_at", "result", "error"])
    assert_shape(queued, shapes.TASK | unset | {"status": "queued"})
    assert queued["request"] == REQUEST and "owner_user_id" not in queued
    task = "/tasks/" + queued["task_id"]

    reached(hold)
    assert_shape(api.get(task), shapes.TASK | unset | {"status": "running", "started_at": TIME})
    assert_shape(only(steps(api, task).values()), {"status": "running", "completed_at": None})
    nothing = {"task_id": queued["task_id"], "status": "running", "artifacts": [], "provenance": []}
    assert_shape(api.get(task + "/artifacts"), nothing)
    api.post(task + "/resume", {}, 409)

    hold.release()
    done = api.finished(task)
    ended = {"status": "completed", "started_at": TIME, "completed_at": TIME}
    assert_shape(done, shapes.TASK | unset | ended | {"result": shapes.RESULT})
    assert done["submitted_at"] == queued["submitted_at"] and done["result"]["request"] == REQUEST
    assert_one_whole_repository(github)


def test_a_queued_task_has_no_steps_and_cannot_be_resumed(serve):
    api = serve(TASK_WORKERS=0).http()
    task = submit(api)
    api.post(task + "/resume", {}, 409)
    assert steps(api, task) == {} and api.get(task)["status"] == "queued"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"assignment_id": 99}, "99"), ({"assignment_type": "writing"}, "Notion")],
)
def test_what_create_refuses_fails_a_task(api, fields, cause):
    task = submit(api, **fields | BLOCKED)
    failed = api.finished(task)
    error = {"code": "destination_creation_failed", "message": str}
    ended = {"status": "failed", "failed_at": TIME, "completed_at": None, "result": None}
    assert_shape(failed, shapes.TASK | ended | {"error": error})
    assert cause in failed["error"]["message"]
    assert_shape(only(steps(api, task).values()), shapes.STEP | ended | {"error": {"message": str}})


def test_an_unknown_task_is_404_on_every_route(api):
    task = "/tasks/00000000-0000-4000-8000-000000000000"
    for route in ("", "/steps", "/artifacts", "/events"):
        assert_shape(api.get(task + route, status=404), {"detail": str})
    api.post(task + "/resume", {}, 404)


def test_tasks_are_listed_newest_first(api):
    ids = [api.task(course_id=1, assignment_id=id)["task_id"] for id in (99, 98, 5)]
    listed = api.get("/tasks")["tasks"]
    assert_shape(listed, [{"status": str, "request": dict, "submitted_at": TIME}])
    assert [task["task_id"] for task in listed] == ids[::-1]
    assert [task["assignment_name"] for task in listed] == ["Lab 1", None, None]
    assert api.get("/tasks?limit=2")["tasks"] == listed[:2]


def test_events_follow_a_task_to_its_end(github, api):
    hold = github.hold()
    task = submit(api)
    reached(hold)
    events = api.events(task + "/events")
    assert next(events)["status"] == "running"
    hold.release()
    *during, last = (event["status"] for event in events)
    # The stream polls, so how many steps it sees is a race with the task.
    assert set(during) <= {"running"} and last == "completed"
    assert only(api.events(task + "/events"))["status"] == "completed"


def test_many_tasks_for_one_assignment_make_one_repository(github, serve):
    server = serve()
    with ThreadPoolExecutor(12) as pool:
        done = list(pool.map(lambda api: api.task(course_id=1), [server.http() for _ in range(12)]))
    assert [task["status"] for task in done] == ["completed"] * 12
    assert_one_whole_repository(github)


# Steps and provenance


def test_the_first_step_is_local_and_its_artifact_has_provenance(api):
    task = submit(api)
    result = api.finished(task)["result"]
    listed = api.get(task + "/steps")
    assert listed["filters"] == {"status": None, "retried_only": False, "delegated_only": False}
    step = {
        "step_id": GENERATE,
        "position": 1,
        "mode": "local",
        "status": "completed",
        "agent": shapes.PRODUCER,
        "summary": {"artifact_count": 1, "destination": "github"},
        "completed_at": TIME,
        "attempt_count": 1,
        "retry_count": 0,
        "retry_history": [],
    }
    step |= dict.fromkeys(["capability_family", "failed_at", "last_retry_at", "result", "error"])
    assert_shape(only(listed["steps"]), shapes.STEP | step)

    made = api.get(task + "/artifacts")
    assert made["artifacts"] == result["artifacts"]
    assert made["provenance"] == result["details"]["artifact_provenance"]
    provenance = {
        "artifact_id": "artifact-1:github_repository",
        "kind": "github_repository",
        "producer": shapes.PRODUCER,
        "inputs": {"assignment_id": 5, "route": result["route"]},
        "validation_status": "pending",
        "execution_status": None,
        "lineage": ["local_workflow_generation"],
    }
    assert_shape(only(made["provenance"]), shapes.PROVENANCE | provenance)


def test_a_blocked_step_stops_neither_the_next_nor_the_task(api):
    task = submit(api, **BLOCKED | EVALUATED)
    assert api.finished(task)["status"] == "completed"
    found = steps(api, task)
    assert_shape(list(found.values()), [shapes.STEP])
    assert [(s["position"], s["capability_family"], s["status"]) for s in found.values()] == [
        (1, None, "completed"),
        (2, "execution", "blocked"),
        (3, "evaluation", "completed"),
    ]
    assert_shape(found[EXECUTE], {"mode": "delegated", "failed_at": TIME, "completed_at": None})
    own, ran, judged = api.get(task + "/artifacts")["provenance"]
    assert (own["validation_status"], own["execution_status"]) == ("validated", "blocked")
    assert own["lineage"][1:] == ["delegated_execution:blocked", "delegated_evaluation:completed"]
    assert ran["artifact_id"] == "delegated-execution:run-report"
    assert judged["artifact_id"] == "delegated-evaluation:validation-report"
    assert ran["lineage"] == judged["lineage"] == [own["artifact_id"]]


def test_filters_on_steps_combine(api):
    task = finish(api, **BLOCKED | EVALUATED)
    resume(api, task, step_ids=[VALIDATE])
    for filters, expected in [
        ({"status": "BLOCKED"}, [EXECUTE]),
        ({"status": "completed, Blocked"}, [GENERATE, EXECUTE, VALIDATE]),
        ({"status": "nonsense"}, []),
        ({"status": "completed", "delegated_only": 1}, [VALIDATE]),
        ({"status": "blocked", "retried_only": "true"}, []),
        ({"retried_only": "true"}, [VALIDATE]),
        *(({"delegated_only": yes}, [EXECUTE, VALIDATE]) for yes in ("True", "yes", "on")),
        *(
            ({"delegated_only": no}, [GENERATE, EXECUTE, VALIDATE])
            for no in ("false", 0, "no", "off")
        ),
    ]:
        assert list(steps(api, task, **filters)) == expected, filters
    echoed = api.get(task + "/steps?status=failed&retried_only=on")["filters"]
    assert echoed == {"status": "failed", "retried_only": True, "delegated_only": False}


# Resuming


def test_a_failed_task_is_resumed_in_the_repository_it_began(github, api):
    github.fail("POST", "git/commits", 422, times=2)
    task = finish(api)
    first = steps(api, task)[GENERATE]
    assert resume(api, task)["status"] == "failed"
    assert_shape(resume(api, task), {"status": "completed", "error": None, "failed_at": None})
    step = steps(api, task)[GENERATE]
    assert_shape(step, {"attempt_count": 3, "retry_count": 2, "last_retry_at": TIME, "error": None})
    kept = ("status", "started_at", "completed_at", "failed_at", "summary", "error")
    assert [record["status"] for record in step["retry_history"]] == ["failed"] * 2
    assert step["retry_history"][0] == {key: first[key] for key in kept}
    assert_one_whole_repository(github)


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({}, [1, 1, 1]),
        ({"step_ids": []}, [1, 1, 1]),
        ({"step_ids": ["nonsense"]}, [1, 1, 1]),
        ({"step_ids": [f" {VALIDATE} ", VALIDATE, "nonsense"]}, [1, 1, 2]),
        ({"step_ids": [GENERATE]}, [2, 1, 2]),
        ({"force_full_rerun": True}, [2, 1, 2]),
    ],
)
def test_resume_runs_the_chosen_steps_and_a_block_is_no_attempt(github, api, choice, expected):
    task = finish(api, new=True, **BLOCKED | EVALUATED)
    done = resume(api, task, **choice)
    assert done["status"] == "completed" and attempts(api, task) == expected
    assert len(done["result"]["details"]["artifact_provenance"]) == 3
    assert_one_whole_repository(github)


def test_a_step_that_was_never_enabled_is_not_resumed(api):
    task = finish(api)
    assert resume(api, task, step_ids=[VALIDATE])["status"] == "completed"
    assert attempts(api, task) == [1]


@pytest.mark.parametrize("full", [False, True])
def test_only_a_full_rerun_clears_the_result(serve, full):
    first = serve()
    task = finish(first.http(), **BLOCKED)
    first.stop()
    queued = serve(TASK_WORKERS=0).http().post(task + "/resume", {"force_full_rerun": full}, 202)
    assert (queued["result"] is None, queued["completed_at"] is None) == (full, full)


def test_a_blocked_step_is_resumed_under_todays_policy(homeroom, github, serve):
    homeroom.env["DELEGATION_ALLOW_EXPLICIT_REQUESTS"] = "false"
    strict = serve()
    task = finish(strict.http(), **EVALUATED)
    strict.stop()
    del homeroom.env["DELEGATION_ALLOW_EXPLICIT_REQUESTS"]
    api = serve().http()
    provenance = resume(api, task)["result"]["details"]["artifact_provenance"]
    assert [entry["validation_status"] for entry in provenance] == ["validated", "completed"]
    assert only(steps(api, task)[VALIDATE]["retry_history"])["status"] == "blocked"
    assert attempts(api, task) == [1, 2]


def test_of_two_resumes_at_once_one_wins(serve):
    first = serve()
    task = finish(first.http())
    first.stop()
    server = serve(TASK_WORKERS=0)
    with ThreadPoolExecutor(8) as pool:
        clients = [server.http() for _ in range(8)]
        replies = pool.map(lambda api: api.request("POST", task + "/resume", json={}), clients)
    assert sorted(reply.status_code for reply in replies) == [202] + [409] * 7


# Surviving the server


def kill_at(hold, serve, meanwhile=lambda: None, **request):
    server = serve()
    task = submit(server.http(), **request)
    reached(hold)
    server.kill()
    hold.release()
    meanwhile()
    done = serve().http().finished(task)
    assert done["status"] == "completed", done["error"]
    return done


@pytest.mark.parametrize("new", [False, True])
@pytest.mark.parametrize("after_effect", [False, True])
class TestAKillAtEachRequest:
    @pytest.mark.parametrize("number", range(7))
    def test_leaves_one_repository(self, github, serve, number, after_effect, new):
        kill_at(github.hold(skip=number, after_effect=after_effect), serve, new=new)
        assert_one_whole_repository(github)

    @pytest.mark.parametrize("number", range(9))
    def test_leaves_one_page(self, lab, notion, serve, number, after_effect, new):
        lab.update(name="Essay", description=LONG)
        kill_at(notion.hold(skip=number, after_effect=after_effect), serve, new=new)
        assert_one_whole_page(notion)


@pytest.mark.parametrize("number", range(3))
def test_a_kill_at_each_request_to_canvas_loses_nothing(canvas, github, serve, number):
    kill_at(canvas.hold(skip=number), serve)
    assert_one_whole_repository(github)


def test_a_killed_task_for_a_second_repository_makes_no_third(homeroom, github, serve):
    homeroom.run("create-repo", "--course-id", 1)
    done = kill_at(github.hold("POST", "/repos$", after_effect=True), serve, new=True)
    assert only(done["result"]["artifacts"])["name"] == "lab-1-2" and len(github.repos) == 2


def test_a_killed_task_keeps_the_assignment_that_it_chose(canvas, github, serve):
    def set_a_sooner_one():
        canvas.add_assignment(1, 6, "Essay", description=WRITING, due_at=in_days(1))

    done = kill_at(github.hold("POST", "git/commits"), serve, set_a_sooner_one)
    assert done["result"]["assignment"]["id"] == 5 and done["request"] == REQUEST


def test_an_accepted_task_is_on_disk_and_a_finished_one_stays_as_it_was(serve):
    server = serve(TASK_WORKERS=0)
    tasks = [submit(server.http(), assignment_id=id) for id in (5, 99, 98)]
    server.kill()
    server = serve(TASK_WORKERS=2)
    done = [server.http().finished(task) for task in tasks]
    assert [task["status"] for task in done] == ["completed", "failed", "failed"]
    server.kill()
    assert list(map(serve().http().get, tasks)) == done


def test_stopping_lets_a_running_task_finish(github, serve):
    server, hold = serve(STOP_SECONDS=600), github.hold()
    task = submit(server.http())
    reached(hold)
    server.process.send_signal(signal.SIGTERM)
    hold.release()
    wait_until(lambda: server.process.poll() is not None)
    assert serve(TASK_WORKERS=0).http().get(task)["status"] == "completed"


def test_a_task_that_outlasts_the_stop_carries_on_at_the_next_start(github, serve):
    server, hold = serve(STOP_SECONDS=0.1), github.hold("POST", "git/trees")
    task = submit(server.http())
    reached(hold)
    server.stop()
    assert serve().http().finished(task)["status"] == "completed"
    assert_one_whole_repository(github)


# Workers


def test_workers_share_a_servers_queue_and_run_each_task_once(homeroom, canvas, github, serve):
    api = serve(TASK_WORKERS=0).http()
    homeroom.env["HOMEROOM_TASK_WORKERS"] = "2"
    ids = [canvas.add_assignment(1, name=f"Lab {n}", description=CODING)["id"] for n in range(6)]
    with Worker(homeroom), Worker(homeroom):
        tasks = [submit(api, assignment_id=id) for id in ids]
        assert list(api.events(tasks[-1] + "/events"))[-1]["status"] == "completed"
        assert [api.finished(task)["status"] for task in tasks] == ["completed"] * 6
    assert [attempts(api, task) for task in tasks] == [[1]] * 6 and len(github.repos) == 6


def test_a_task_is_not_run_with_someone_elses_token(homeroom, canvas, github, serve):
    first = serve(TASK_WORKERS=0)
    task = submit(first.http())
    homeroom.use_canvas(canvas, "second-token", id=8)
    second = serve(TASK_WORKERS=1).http()
    assert second.task(course_id=1, assignment_id=99)["status"] == "failed"
    assert first.http().get(task)["status"] == "queued" and not github.repos
