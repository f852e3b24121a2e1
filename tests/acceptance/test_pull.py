"""`grade` straight from Canvas."""

import pytest

from fakes.canvas.gradebook import gradebook
from grading import toml, write_files
from hosting import upload
from samples import files_in, only, zip_of
from teaching import DUE, EARLY, HALF, LAB, LATE, RIGHT, TESTS, WRONG, Lab, by_id, column

pytestmark = pytest.mark.usefixtures("each_database")


@pytest.fixture
def lab(homeroom, canvas):
    return Lab(homeroom, canvas)


@pytest.fixture
def repo(github):
    """Right at the hand-in, and wrong both before and after."""
    repo = github.add_repo("ann/lab")
    repo.collaborators.add("ada")
    for source, day in [(WRONG, "01-20"), (RIGHT, "01-30"), (HALF, "02-05")]:
        repo.commit_files({"main.py": source}, date=f"2026-{day}T00:00:00Z")
    return repo


def test_files_archives_and_text_are_graded_and_nothing_is_written(lab):
    lab.hand_in(41, files={"lab (1).py": RIGHT})
    lab.hand_in(42, files={"work.zip": zip_of({"work/main.py": HALF})})
    lab.hand_in(43, files={"main.py": "from more import *", "more.py": RIGHT})
    lab.hand_in(44, body="<pre>def f():\n    return int(0 &lt; 1)</pre>")
    results = lab.grade()
    assert column(results, "score") == {41: 6, 42: 3, 43: 6, 44: 3}
    assert results[41]["name"] == "Lee, Ann" and not lab.writes
    assert lab.run["canvas"] == {"origin": lab.canvas.url, "course_id": 1, "assignment_id": 5}


def test_code_typed_into_the_text_box_keeps_its_indentation(lab):
    lab.hand_in(41, body="<p>def f():<br>&nbsp; &nbsp; return 1*1</p><p>def g(): return 2</p>")
    assert lab.grade()[41]["score"] == 6


def test_flags_name_the_assignment_when_the_spec_does_not(homeroom, course, lab):
    course.spec(toml(*TESTS))
    assert "--assignment-id" in homeroom.fails("grade", "spec", code=2)
    assert lab.grade(*LAB, work={41: RIGHT})[41]["score"] == 6


def test_missing_and_excused_students_are_listed_and_get_no_score(lab):
    lab.hand_in(42, WRONG)["excused"] = lab.held(43)["excused"] = True
    assert list(lab.grade(work={41: RIGHT})) == [41]
    absent = column(by_id(lab.run["absent"]), "reason")
    assert absent == {42: "excused", 43: "excused", 44: "missing"}


def test_lateness_is_shown_by_each_students_own_date_and_costs_nothing(homeroom, lab):
    lab.hand_in(41, RIGHT, LATE)
    lab.hand_in(42, RIGHT, LATE)["cached_due_date"] = "2026-02-08T12:00:00Z"
    late, extended = lab.grade("--out", "out").values()
    assert (late["submitted_at"], late["seconds_late"], late["late"]) == (LATE, 7200, True)
    assert (late["score"], extended["late"]) == (6, False)
    assert "late" in (homeroom.folder / "out/index.html").read_text().partition("<main")[2]
    assert "Lab 1 (5)" in (homeroom.folder / "out/grades.csv").read_text()


def test_as_of_takes_the_last_attempt_before_then(homeroom, lab):
    for source, at in [(WRONG, "2026-01-30T00:00:00Z"), (HALF, EARLY), (RIGHT, LATE)]:
        lab.hand_in(41, source, at)
    lab.hand_in(42, RIGHT, LATE)
    result = only(lab.grade("--as-of", DUE).values())
    assert (result["score"], result["submitted_at"], result["late"]) == (3, EARLY, False)
    assert (result["canvas"]["attempt"], result["canvas"]["latest_attempt"]) == (2, 3)
    assert by_id(lab.run["absent"])[42]["reason"] == "missing"
    assert "soon" in homeroom.fails("grade", "spec", "--as-of", "soon", code=2)


def test_a_pull_is_refused_when_canvas_withholds_names_and_history(homeroom, canvas, lab):
    lab.hand_in(41, HALF)
    lab.hand_in(41, RIGHT, LATE)
    canvas.users["canvas-token"].allow_includes = False
    assert "Allow Include Parameters" in homeroom.fails("grade", "spec", "--as-of", DUE)


def test_a_later_run_downloads_and_grades_only_new_attempts(canvas, lab):
    lab.grade(work={41: RIGHT, 42: WRONG})
    canvas.store.requests.clear()
    assert column(lab.grade(work={42: HALF}), "score") == {41: 6, 42: 3}
    assert (len(canvas.store.requests), lab.run["reused"]) == (1, 1)


def test_only_pulls_one_student(homeroom, canvas, lab):
    assert list(lab.grade("--only", 42, work={41: RIGHT, 42: HALF})) == [42]
    assert len(canvas.store.requests) == 1
    assert "99" in homeroom.fails("grade", "spec", "--only", 99)


@pytest.mark.parametrize(
    ("individually", "members"),
    [(False, {41: [41, 42], 43: [43]}), (True, {41: [41], 42: [42], 43: [43]})],
)
def test_a_group_is_graded_once_unless_canvas_grades_each(canvas, lab, individually, members):
    lab.assignment |= {"group_category_id": 1, "grade_group_students_individually": individually}
    gradebook(canvas).add_group("Owls", 41, 42)
    results = lab.grade(work={41: RIGHT, 42: RIGHT, 43: HALF})
    assert {id: [*map(int, each["canvas"]["members"])] for id, each in results.items()} == members


def test_anonymous_grading_shows_no_name(homeroom, lab):
    lab.assignment |= {"anonymous_grading": True, "anonymize_students": True}
    assert lab.grade("--out", "out", work={41: RIGHT})[41]["score"] == 6
    assert "Lee" not in str([lab.run, files_in(homeroom.folder / "out"), lab.preview()])


@pytest.mark.parametrize("tail", ["/tree/{sha}", "/commit/{sha}", "", ".git", "/", "/tree/main"])
def test_a_repository_is_taken_as_it_was_when_handed_in(lab, repo, tail):
    sha = repo.commits()[1].sha
    lab.hand_in(41, url="https://github.com/ann/lab" + tail.format(sha=sha))
    result = lab.grade()[41]
    assert (result["score"], result["canvas"]["commit"]) == (6, sha)


def test_a_backdated_push_does_not_change_work_that_was_pulled(lab, repo):
    lab.hand_in(41, url="https://github.com/ann/lab")
    first = lab.grade()[41]
    repo.commit_files({"main.py": WRONG}, date="2026-01-31T00:00:00Z")
    assert lab.grade()[41]["canvas"]["commit"] == first["canvas"]["commit"]


def test_marks_that_are_lost_beside_other_work_in_time_are_held(github, lab):
    def link(id, graded, other, at, branch=None):
        repo = github.add_repo(f"s{id}/lab", private=False)
        repo.commit_files(
            {"main.py": graded}, date="2026-01-20T00:00:00Z", at="2026-01-20T00:00:00Z"
        )
        repo.commit_files({"main.py": other}, date=at, at=at, branch=branch)
        lab.hand_in(id, url=f"https://github.com/s{id}/lab")

    link(41, HALF, RIGHT, DUE)
    link(42, HALF, RIGHT, "2026-01-25T00:00:00Z", branch="work")
    link(43, RIGHT, HALF, DUE)
    link(44, HALF, RIGHT, LATE)
    codes = [each["flag_codes"] for each in lab.grade().values()]
    assert codes == [["other_work"], ["other_work"], [], []]


def test_an_attempt_that_has_only_some_of_the_files_is_held(lab):
    for id, source in {41: HALF, 42: RIGHT}.items():
        lab.hand_in(id, files={"main.py": WRONG, "more.py": "n = 1"})
        lab.hand_in(id, source)
    assert [each["flag_codes"] for each in lab.grade().values()] == [["other_work"], []]


def test_a_repository_with_only_later_commits_goes_to_staff(lab, repo):
    lab.hand_in(41, at="2026-01-01T00:00:00Z", url="https://github.com/ann/lab")
    assert "later" in only(lab.grade()[41]["flags"])


def test_a_link_that_cannot_be_fetched_is_not_graded_and_not_zero(github, lab, repo):
    lab.hand_in(41, url=f"{github.codeload.url}/elsewhere")
    lab.hand_in(42, url="https://github.com/ann/absent")
    results = lab.grade(work={44: RIGHT}, code=1)
    assert column(results, "score") == {41: None, 42: None, 44: 6}
    assert all(results[id]["reason"] for id in (41, 42)) and not github.codeload.requests


@pytest.mark.parametrize(
    "reply",
    [
        {"status": 404},
        {"status": 200, "body": "<html>Log In</html>", "headers": {"Content-Type": "text/html"}},
    ],
)
def test_a_failed_download_is_not_graded_and_is_tried_at_the_next_run(canvas, lab, reply):
    file = only(lab.hand_in(41, RIGHT).attempts[0].files)
    canvas.fail("GET", f"/files/{file['id']}/", times=None, **reply)
    assert column(lab.grade(work={42: HALF}, code=1), "status") == {41: "not_graded", 42: "graded"}
    canvas.clear_failures()
    assert lab.grade()[41]["score"] == 6


def test_an_attachments_name_cannot_leave_its_folder(homeroom, lab):
    lab.hand_in(41, files={"../../main.py": RIGHT, f"{homeroom.folder}/out.txt": "x"})
    assert lab.grade()[41]["score"] == 6 and not (homeroom.folder / "out.txt").exists()


def test_a_large_class_is_paged_without_tripping_the_throttle(canvas, lab):
    canvas.max_per_page, canvas.delay, canvas.verifiers = 7, 0.005, False
    ids = [canvas.add_user(f"many-{n}", 2**53 + n)["id"] for n in range(30)]
    assert list(lab.grade(work=dict.fromkeys(ids, RIGHT))) == ids
    assert lab.post() and lab.gradebook == dict.fromkeys(ids, 10)
    assert not [request for request in canvas.requests if request.status >= 400]


def test_a_list_that_fails_midway_or_is_not_the_callers_is_an_error(homeroom, canvas, lab):
    canvas.max_per_page = 2
    canvas.fail("GET", "/submissions$", 404, skip=1)
    assert homeroom.fails("grade", "spec")
    canvas.enroll(7, 1, "student")
    assert homeroom.fails("grade", "spec")


def test_the_server_pulls_a_class_too(serve, lab):
    lab.hand_in(41, HALF)
    lab.hand_in(41, RIGHT, LATE)
    api = (server := serve()).http(server.token)
    request = {"spec_upload_id": upload(api, "spec.zip", lab.files), "as_of": DUE}
    started = api.post("/runs", request | {"course_id": 1, "assignment_id": 5}, 202)
    run = api.finished(f"/runs/{started['run_id']}")
    assert only(run["result"]["submissions"])["score"] == 3


def test_the_gradebook_file_is_scaled_and_has_each_member_of_a_group(homeroom, canvas, lab):
    lab.assignment |= {"group_category_id": 1, "anonymous_grading": True}
    gradebook(canvas).add_group("Owls", 41, 42)
    lab.grade("--out", "out", work={41: HALF, 42: HALF, 43: RIGHT})
    rows = (homeroom.folder / "out/grades.csv").read_text().splitlines()[1:]
    assert rows == ["41,41,,5", "42,42,,5", "43,43,,10"]


def test_a_group_whose_members_handed_in_different_work_goes_to_staff(canvas, lab):
    lab.assignment["group_category_id"] = 1
    gradebook(canvas).add_group("Owls", 41, 42)
    lab.hand_in(41, HALF)
    lab.hand_in(42, RIGHT, at=LATE)
    assert "later work" in only(lab.grade()[41]["flags"])


def test_a_branch_may_have_a_slash_and_one_that_is_gone_is_named(lab, repo):
    repo.branches["labs/one"] = repo.commits()[1].sha
    lab.hand_in(41, url="https://github.com/ann/lab/blob/labs/one/main.py")
    lab.hand_in(42, url="https://github.com/ann/lab/tree/gone")
    results = lab.grade(code=1)
    assert results[41]["score"] == 6 and "no branch gone" in results[42]["reason"]


@pytest.mark.parametrize(
    ("page", "score", "codes"),
    [
        ("pull/1", 3, []),
        ("pull/1/files", 3, []),
        ("releases/tag/v1", 3, []),
        ("tree/v1", 3, []),
        ("commits/work", 3, []),
        ("tree/main/lab2", 3, []),
        ("tree/main/lab3", None, []),
        ("", 6, []),
        ("issues/2", 6, ["unread_link"]),
    ],
)
def test_a_link_is_graded_at_what_it_names(github, lab, page, score, codes):
    repo = github.add_repo("ann/labs")
    repo.collaborators.add("ada")
    repo.commit_files({"main.py": HALF}, date="2026-01-20T00:00:00Z")
    repo.branches["work"] = repo.tags["v1"] = repo.pulls[1] = repo.commits()[0].sha
    repo.commit_files({"main.py": RIGHT, "lab2/work.py": HALF}, date="2026-01-21T00:00:00Z")
    lab.hand_in(41, url=(url := f"https://github.com/ann/labs/{page}"))
    result = lab.grade(code=int(score is None))[41]
    assert (result["score"], result["flag_codes"]) == (score, codes)
    assert score is None or url in result["notes"][0]


def test_a_typed_answer_keeps_its_equations_and_links_and_a_picture_goes_to_staff(serve, lab):
    lab.spec({"name": "Proof", "points": 1}, tests=[])
    equation = '<img class="equation_image" src="/equation_images/x%255E2">'
    lab.hand_in(41, body=f'<p>So {equation}, by <a href="https://example.edu/a">this</a></p>')
    lab.hand_in(42, body='<p><img src="/files/3/preview" alt="My proof"></p>')
    results = lab.grade()
    assert ["unseen_media" in results[id]["flag_codes"] for id in (41, 42)] == [False, True]
    opened = (server := serve()).http(server.token).get(f"/runs/{lab.run_id}/submissions/41")
    assert only(opened["files"])["text"] == "So \\(x^2\\), by this (https://example.edu/a)\n"


def test_a_typed_answers_picture_is_shown_to_the_marker(serve, lab):
    lab.spec({"name": "Proof", "points": 1}, tests=[])
    lab.canvas.add_file(None, 3, "proof.png", b"\x89PNG")
    lab.hand_in(41, body=f'<p><img src="{lab.canvas.url}/users/41/files/3/preview"></p>')
    assert "only a person" in lab.grade()[41]["flags"][0]
    opened = (server := serve()).http(server.token).get(f"/runs/{lab.run_id}/submissions/41")
    assert ("picture 1.png", "image/png") in [
        (each["path"], each.get("media_type")) for each in opened["files"]
    ]


@pytest.mark.parametrize("is_organizations", [False, True])
def test_nothing_of_the_staffs_repository_reaches_a_student_until_it_is_tied(
    homeroom, github, lab, is_organizations
):
    github.add_org("course")
    name = f"{'course' if is_organizations else 'ada'}/solution"
    source = "def f(): return 1\ndef g(): return 'the secret'"
    (repo := github.add_repo(name)).collaborators.add("ada")
    repo.commit_files({"main.py": source}, date="2026-01-20T00:00:00Z")
    lab.hand_in(41, url=f"https://github.com/{name}")
    result = lab.grade("--out", "out")[41]
    assert result["flag_codes"] == ["foreign_repository"] and name in result["flags"][0]
    assert lab.post()[41]["action"] == "skip"
    lab.adjust(41, "--score", 0)
    lab.post()
    assert lab.gradebook == {41: 0}
    assert "the secret" not in str([lab.comments(41), files_in(homeroom.folder / "out/feedback")])
    lab.adjust(41, "--remove", 1)
    lab.review("a")
    lab.post()
    assert lab.gradebook == {41: 5} and "the secret" in lab.comments(41)[-1]


def test_students_who_name_one_repository_are_held(lab, repo):
    lab.hand_in(41, url="https://github.com/ann/lab")
    assert lab.grade()[41]["status"] == "graded"
    lab.hand_in(42, url="https://github.com/Ann/Lab.git")
    assert column(lab.grade(), "flag_codes") == dict.fromkeys([41, 42], ["foreign_repository"])


def test_names_from_the_roster_are_kept_from_a_model_under_anonymous_grading(lab, agents):
    lab.assignment |= {"anonymous_grading": True, "anonymize_students": True}
    lab.spec({"name": "Style", "points": 1})
    lab.grade("--review", work={41: RIGHT + "AUTHOR = 'Ann Lee'\n"})
    sent = str([request.body for request in agents.model.requests])
    assert "AUTHOR" in sent and "Ann" not in sent


def test_a_zips_gradebook_file_is_on_canvass_scale_or_is_not_written(homeroom, serve, lab):
    write_files(homeroom.folder, {"class.zip": zip_of({"lee_41_901_main.py": HALF})})
    sheet = homeroom.folder / "out/grades.csv"
    lab.grade("class.zip", "--out", "out")
    assert sheet.read_text().splitlines()[1] == "lee,41,,5"
    write_files(homeroom.folder / "spec", {"homeroom.toml": toml(*TESTS)})
    lab.grade("class.zip", "--out", "out", "--points", 20)
    assert sheet.read_text().splitlines()[1] == "lee,41,,10"
    lab.grade("class.zip", "--out", "out")
    assert not sheet.exists() and "--points" in lab.run["warnings"][0]
    api, path = (server := serve()).http(server.token), f"/runs/{lab.run_id}/grades.csv"
    assert "points" in (refusal := api.request("GET", path)).text and refusal.status_code == 400
    assert api.request("GET", path + "?points=2.5").text.splitlines()[1] == "lee,41,,1.25"


def test_controls_that_reorder_text_are_spelt_out(lab):
    lab.canvas.add_user("token-45", 45, "Ed \u202eLee")
    lab.hand_in(45, "def f(): return 1\ndef g(): raise Exception('\u202eko')")
    lab.grade()
    shown = str(lab.preview()) + lab.review("v", "q", flags=("--only", 45))
    assert "\u202e" not in shown and "\\u202e" not in shown and shown.count("[U+202E]") >= 3


def test_a_link_to_a_file_grades_that_file_with_its_data(lab, repo):
    source = "def f(): return int(open('../data/n').read())\ndef g(): return 2"
    files = {"src/lab1.py": source, "src/main.py": WRONG, "data/n": "1"}
    repo.commit_files(files, date="2026-01-31T00:00:00Z")
    sha = repo.commits()[0].sha
    lab.hand_in(41, url=f"https://github.com/ann/lab/blob/{sha}/src/lab1.py")
    assert lab.grade()[41]["score"] == 6


def test_a_typed_answer_keeps_its_powers_and_what_was_struck_out(serve, lab):
    lab.spec({"name": "Proof", "points": 1}, tests=[])
    lab.hand_in(41, body="<p>2<sup>10</sup> <s>or 5</s></p>")
    lab.grade()
    opened = (server := serve()).http(server.token).get(f"/runs/{lab.run_id}/submissions/41")
    assert only(opened["files"])["text"] == "2^(10) [struck out: or 5]\n"


def test_the_gradebook_file_of_a_complete_or_incomplete_assignment(homeroom, lab):
    lab.assignment["grading_type"] = "pass_fail"
    lab.grade("--out", "out", work={41: RIGHT, 42: HALF})
    assert (homeroom.folder / "out/grades.csv").read_text().splitlines()[1:] == [
        '"Lee, Ann",41,,complete'
    ]
    assert "Lee, Bob" in lab.run["warnings"][0]
