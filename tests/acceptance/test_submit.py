"""`submit`: what goes, what never goes, and a receipt only for what Canvas holds."""

import io
import shutil
import subprocess
import zipfile
from dataclasses import replace

import docx
import pytest
from bs4 import BeautifulSoup

from driver import SYSTEM
from grading import write_files
from hosting import as_json
from mcp_sessions import Stdio
from samples import CODING, CREATE, PNG, WRITING, in_days, only
from serving import Http, reached

LAB = ("--course-id", 1, "--assignment-id", 5)
ROUTE = "/courses/1/assignments/5/submit"
HAND_IN = "POST", "submissions$"
CODE = b"def mean(xs):\r\n    return sum(xs) / len(xs)\n"
AS_WORD = WRITING + "<p>Upload it as a Word document.</p>"
SITE = "https://ada.example/work?a=1&b=2+3"


@pytest.fixture
def lab(canvas):
    return canvas.add_assignment(1, 5, "Lab", description=CODING, due_at=in_days(3))


@pytest.fixture
def attempts(canvas, lab):
    return canvas.submission(lab, 7).attempts


@pytest.fixture
def folder(homeroom, lab):
    homeroom.env["GIT_ALLOW_PROTOCOL"] = "file"
    homeroom.run(*CREATE, "--to", "lab")
    return write_files(homeroom.folder / "lab", {"main.py": CODE})


@pytest.fixture
def one_file(homeroom, lab):
    write_files(homeroom.folder, {"main.py": CODE})
    return "submit", *LAB, "--file", "main.py"


@pytest.fixture
def essay(lab):
    lab |= {"name": "Essay", "description": WRITING, "submission_types": ["online_text_entry"]}


def uploaded(attempts):
    return {file["display_name"]: file.content for file in only(attempts).files}


def unzipped(attempts):
    with zipfile.ZipFile(io.BytesIO(only(uploaded(attempts).values()))) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def writes(canvas):
    return [request for request in canvas.requests if request.method != "GET"]


def git(folder, *arguments):
    who = ["-c", "user.name=Ada", "-c", "user.email=ada@school.example"]
    return subprocess.check_output(["git", "-C", folder, *who, *arguments], text=True).strip()


class TestAsking:
    @pytest.mark.parametrize(("answer", "code"), [("n\n", 0), ("\n", 0), ("", 2)])
    def test_anything_but_yes_sends_nothing(self, homeroom, canvas, one_file, answer, code):
        run = homeroom.run(*one_file, input=answer, code=code)
        assert "main.py" in run.stdout + run.stderr and not writes(canvas)

    def test_yes_sends_it(self, homeroom, one_file, attempts):
        homeroom.run(*one_file, input="y\n")
        assert uploaded(attempts) == {"main.py": CODE}

    def test_a_previews_digest_follows_the_content(self, homeroom, canvas, folder):
        first, second = (homeroom.json("submit", folder) for _ in range(2))
        write_files(folder, {"main.py": CODE.upper()})
        assert first["digest"] == second["digest"] != homeroom.json("submit", folder)["digest"]
        assert first["status"] == "preview" and not first.get("receipt") and not writes(canvas)

    def test_lateness_is_warned_of_and_on_the_receipt(self, homeroom, lab, one_file):
        assert homeroom.json(*one_file)["warnings"] == []
        lab["due_at"] = in_days(-1)
        assert "late" in only(homeroom.json(*one_file)["warnings"])
        assert homeroom.json(*one_file, "--yes")["receipt"]["late"]

    def test_the_last_attempt_is_warned_of_and_is_the_last(self, homeroom, canvas, lab, one_file):
        lab["allowed_attempts"] = 2
        canvas.hand_in(lab, 7, body="First")
        assert "last attempt" in " ".join(homeroom.json(*one_file)["warnings"])
        assert homeroom.json(*one_file, "--yes")["receipt"]["attempt"] == 2
        assert "attempt" in homeroom.fails(*one_file, "--yes")

    def test_an_extra_attempt_can_be_used(self, homeroom, canvas, lab, one_file):
        lab["allowed_attempts"] = 1
        canvas.hand_in(lab, 7, body="First")["extra_attempts"] = 1
        assert homeroom.json(*one_file, "--yes")["receipt"]["attempt"] == 2

    @pytest.mark.parametrize("kind", ["external_tool", "on_paper", "online_quiz"])
    def test_work_that_goes_elsewhere_gets_the_link(self, homeroom, canvas, lab, folder, kind):
        lab["submission_types"] = [kind]
        assert homeroom.json("submit", folder, "--yes", code=1)["status"] == "elsewhere"
        run = homeroom.run("submit", folder, code=1)
        assert lab["html_url"] in run.stdout + run.stderr and not writes(canvas)

    def test_a_locked_assignment_is_refused_first(self, homeroom, canvas, lab, one_file):
        lab["lock_at"] = in_days(-1)
        assert "Lab" in homeroom.fails(*one_file, "--yes") and not writes(canvas)


class TestFiles:
    @pytest.mark.parametrize("status", [201, 302, 303])
    def test_arrive_byte_for_byte_with_a_receipt(
        self, homeroom, canvas, one_file, attempts, status
    ):
        canvas.upload_status = status
        name = "Café & 'plot'.png" if SYSTEM == "windows" else 'Café & "plot".png'
        write_files(homeroom.folder, {name: PNG})
        result = homeroom.json(*one_file, "--file", name, "--as", "files", "--yes")
        assert uploaded(attempts) == {"main.py": CODE, name: PNG}
        assert (result["status"], result["submission_type"]) == ("submitted", "online_upload")
        assert result["receipt"]["submitted_at"] == only(attempts)["submitted_at"]
        assert canvas.requests[-1].path.endswith("submissions/self")

    @pytest.mark.parametrize("is_repository", [True, False])
    def test_a_project_is_zipped_without_what_is_private(
        self, homeroom, folder, attempts, is_repository
    ):
        private = [".env", "src/.env", "COURSE_CONTEXT.md", "notes.log", "__pycache__/main.pyc"]
        write_files(folder, dict.fromkeys(private, "private") | {"src/util.py": "x = 1"})
        write_files(folder, {".gitignore": "*.log\n__pycache__/\n"})
        (folder / "outside.txt").symlink_to(write_files(homeroom.folder, {"a": "private"}) / "a")
        if not is_repository:
            (folder / ".git").rename(homeroom.folder / "git")
        result, files = homeroom.json("submit", folder, "--yes"), unzipped(attempts)
        assert files.items() >= {("main.py", CODE), ("src/util.py", b"x = 1")}
        assert b"private" not in files.values() and not any(".git/" in name for name in files)
        assert set(only(result["files"])["contents"]) == set(files)
        assert ".env" in " ".join(result["left_out"])

    def test_a_tracked_env_file_stays_out_too(self, homeroom, folder, attempts):
        git(write_files(folder, {".env": "KEY=1"}), "add", "--force", ".env")
        homeroom.run("submit", folder, "--yes")
        assert ".env" not in unzipped(attempts)

    def test_go_singly_where_a_zip_may_not(self, homeroom, lab, folder, attempts):
        lab["allowed_extensions"] = ["py", "pdf"]
        homeroom.run("submit", write_files(folder, {"Report.PDF": "%PDF"}), "--yes")
        assert uploaded(attempts) == {"main.py": CODE, "Report.PDF": b"%PDF"}

    def test_a_main_that_was_never_used_stays_out(self, homeroom, lab, attempts):
        lab |= {"description": "Write a Python program in mean.py.", "allowed_extensions": ["py"]}
        homeroom.run(*CREATE, "--to", "lab")
        homeroom.run("submit", write_files(homeroom.folder / "lab", {"mean.py": CODE}), "--yes")
        assert uploaded(attempts) == {"mean.py": CODE}

    def test_a_type_that_is_not_allowed_is_refused_first(self, homeroom, canvas, lab, one_file):
        lab["allowed_extensions"] = ["pdf"]
        assert "pdf" in homeroom.fails(*one_file, "--yes") and not writes(canvas)

    def test_one_that_holds_a_token_is_refused(self, homeroom, canvas, folder):
        homeroom.use_canvas(canvas, token := "7~" + "s3cret" * 8, id=7)
        write_files(folder, {"config.py": f"TOKEN = '{token}'"})
        message = homeroom.fails("submit", folder, "--yes")
        assert "config.py" in message and token not in message and not writes(canvas)

    def test_one_that_is_missing_stops_the_rest(self, homeroom, canvas, one_file):
        assert "typo.py" in homeroom.fails(*one_file, "--file", "typo.py", "--yes")
        assert not writes(canvas)


class TestText:
    def test_a_draft_goes_as_html_once_it_is_written(self, homeroom, essay, attempts):
        homeroom.run(*CREATE, "--to", "essay")
        assert "draft" in homeroom.fails("submit", "essay", "--yes")
        write_files(homeroom.folder, {"essay/draft.md": "**Café** & 1+1 < 3\n\nThe end.\n"})
        homeroom.run("submit", "essay", "--yes")
        assert "<strong>Café</strong> &amp; 1+1 &lt; 3</p>" in only(attempts)["body"]

    def test_a_style_sheet_in_a_draft_is_handed_in(self, homeroom, essay, attempts):
        homeroom.run(*CREATE, "--to", "essay")
        write_files(homeroom.folder, {"essay/draft.md": "Mine:\n\n<style>p { top: 0 }</style>\n"})
        homeroom.run("submit", "essay", "--yes")
        assert "p { top: 0 }" in only(attempts)["body"]

    def test_an_emptied_draft_is_refused(self, homeroom, canvas, essay):
        homeroom.run(*CREATE, "--to", "essay")
        write_files(homeroom.folder, {"essay/draft.md": " \n"})
        assert "draft" in homeroom.fails("submit", "essay", "--yes") and not writes(canvas)

    def test_a_notion_page_gives_its_whole_draft_and_no_more(
        self, homeroom, notion, essay, attempts
    ):
        homeroom.run(*CREATE)
        assert "draft" in homeroom.fails("submit", *LAB, "--yes").lower()
        page = only(notion.child_pages(notion.parent))
        first = notion.add_paragraph(page, "", after=notion.find(page, "Draft"))
        notion.retype(first, "a < b", bold=True)
        notion.add_paragraph(first, "Nested.")
        for n in range(120):
            notion.add_paragraph(page, f"Line {n}.")
        homeroom.run("submit", *LAB, "--yes")
        body = only(attempts)["body"]
        assert "<strong>a &lt; b</strong>" in body and "Nested." in body
        assert body.count("Line ") == 120 and "Homeroom" not in body and "500 words" not in body

    def test_a_page_that_has_lost_its_draft_heading_is_refused(self, homeroom, notion, essay):
        homeroom.run(*CREATE)
        page = only(notion.child_pages(notion.parent))
        notion.add_paragraph(page, "Above the footer.", after=notion.find(page, "Draft"))
        notion.add_paragraph(page, "Below it.")
        notion.retype(notion.find(page, "Draft"), "On tides")
        assert "no Draft heading" in homeroom.fails("submit", *LAB, "--yes")


class TestUrl:
    @pytest.fixture(autouse=True)
    def by_url(self, lab):
        lab["submission_types"] = ["online_url"]

    @pytest.fixture
    def pushed(self, folder, github):
        git(folder, "commit", "-qam", "Solve it")
        git(folder, "remote", "add", "origin", "https://github.example/ada/lab.git")
        repo, sha = github.add_repo("ada/lab", {"main.py": CODE}), git(folder, "rev-parse", "HEAD")
        repo.commit_objects[sha] = replace(repo.resolve("main"), sha=sha)
        repo.branches["main"] = sha
        return sha

    def test_one_that_is_given_goes_as_it_is(self, homeroom, attempts):
        homeroom.run("submit", *LAB, "--url", SITE, "--yes")
        assert only(attempts)["url"] == SITE

    @pytest.mark.parametrize(
        "origin",
        ["https://ada:secret@github.example/ada/lab.git", "git@github.example:ada/lab.git"],
    )
    def test_a_repository_goes_at_its_commit(self, homeroom, folder, pushed, attempts, origin):
        git(folder, "remote", "set-url", "origin", origin)
        homeroom.run("submit", folder, "--yes")
        assert only(attempts)["url"] == f"https://github.example/ada/lab/tree/{pushed}"

    def test_work_that_github_lacks_is_refused(self, homeroom, folder, pushed, attempts):
        write_files(folder, {"main.py": "newer"})
        assert "commit" in homeroom.fails("submit", folder, "--yes").lower()
        git(folder, "commit", "-qam", "More")
        assert "push" in homeroom.fails("submit", folder, "--yes").lower() and not attempts

    def test_with_no_folder_the_repository_that_was_made_goes(self, homeroom, github, attempts):
        homeroom.run(*CREATE)
        commit = only(github.repos.values()).commit_files({"main.py": CODE})
        result = homeroom.json("submit", *LAB, "--yes")
        assert only(attempts)["url"] == f"https://github.example/ada/lab/tree/{commit.sha}"
        assert "private" in " ".join(result["warnings"])

    def test_a_file_is_refused(self, homeroom, canvas, one_file):
        assert "--url" in homeroom.fails(*one_file, "--yes") and not writes(canvas)


class TestFaults:
    @pytest.mark.parametrize("status", [None, 504])
    def test_a_lost_reply_still_gives_one_receipt(
        self, homeroom, canvas, one_file, attempts, status
    ):
        canvas.fail(*HAND_IN, status, after_effect=True)
        assert homeroom.json(*one_file, "--yes")["receipt"]["attempt"] == len(attempts) == 1

    @pytest.mark.parametrize("status", [None, 201, 302, 400, 504])
    def test_an_earlier_attempt_is_no_receipt(
        self, homeroom, canvas, lab, one_file, attempts, status
    ):
        canvas.hand_in(lab, 7, {"main.py": CODE})
        canvas.fail(*HAND_IN, status, {"attempt": 2}, {"Location": lab["html_url"]})
        assert "Canvas" in homeroom.fails(*one_file, "--yes") and len(attempts) == 1

    def test_a_throttled_hand_in_is_sent_again(self, homeroom, canvas, one_file, attempts):
        canvas.fail(*HAND_IN, 403, "403 Forbidden (Rate Limit Exceeded)")
        homeroom.run(*one_file, "--yes")
        assert len(attempts) == 1

    def test_an_upload_that_fails_hands_in_nothing(self, homeroom, canvas, one_file, attempts):
        write_files(homeroom.folder, {"b.py": "b = 1"})
        canvas.store.fail("POST", "uploads", 400, skip=1, times=None)
        assert ".py" in homeroom.fails(*one_file, "--file", "b.py", "--as", "files", "--yes")
        assert not attempts

    def test_an_upload_whose_reply_is_lost_is_made_again(
        self, homeroom, canvas, one_file, attempts
    ):
        canvas.store.fail("POST", "uploads", None, after_effect=True)
        homeroom.run(*one_file, "--yes")
        assert uploaded(attempts) == {"main.py": CODE}

    def test_a_file_that_canvas_drops_is_named(self, homeroom, canvas, one_file):
        write_files(homeroom.folder, {"b.py": "b = 1"})
        hold = canvas.hold(*HAND_IN)
        with homeroom.start(*one_file, "--file", "b.py", "--as", "files", "--yes") as run:
            reached(hold)
            only(f for f in canvas.files.values() if f["display_name"] == "b.py").pending = True
            hold.release()
            _, stderr = run.communicate()
        assert run.returncode == 1 and "b.py" in stderr[stderr.rindex("error: ") :]

    @pytest.mark.parametrize("redirects", [False, True])
    def test_a_lock_that_falls_meanwhile_is_a_failure(
        self, homeroom, canvas, lab, one_file, redirects
    ):
        canvas.locked_redirects, hold = redirects, canvas.hold(*HAND_IN)
        with homeroom.start(*one_file, "--yes") as run:
            reached(hold)
            lab["lock_at"] = in_days(-1)
            hold.release()
            _, stderr = run.communicate()
        assert run.returncode == 1, stderr

    def test_a_receipt_that_cannot_be_read_is_no_success(self, homeroom, canvas, lab, one_file):
        hold = canvas.hold(*HAND_IN, after_effect=True)
        with homeroom.start(*one_file, "--yes") as run:
            reached(hold)
            canvas.fail("GET", "submissions/self", 404, times=None)
            hold.release()
            _, stderr = run.communicate()
        assert run.returncode == 1 and lab["html_url"] in stderr[stderr.rindex("error: ") :]

    def test_after_a_kill_the_next_preview_tells_of_the_attempt(self, homeroom, canvas, one_file):
        hold = canvas.hold(*HAND_IN, after_effect=True)
        with homeroom.start(*one_file, "--yes") as run:
            reached(hold)
            run.kill()
        hold.release()
        warning = only(homeroom.json(*one_file)["warnings"])
        assert "attempt 1" in warning and " in in " not in warning


class TestServer:
    @pytest.fixture
    def http(self, lab, serve):
        lab["submission_types"] = ["online_upload", "online_url", "online_text_entry"]
        server = serve()
        return server.http(server.token)

    def test_sends_only_what_was_previewed(self, http, attempts):
        preview = http.post(ROUTE, {"url": SITE})
        assert preview["status"] == "preview"
        agreed = {"yes": True, "digest": preview["digest"]}
        http.post(ROUTE, agreed | {"url": SITE + "4"}, 409)
        assert http.post(ROUTE, agreed | {"url": SITE})["receipt"]["attempt"] == 1
        http.post(ROUTE, agreed | {"url": SITE}, 409)
        assert only(attempts)["url"] == SITE

    def test_takes_text_and_a_file_in_either_form(self, http, attempts):
        http.post(ROUTE, {"text": "My answer", "yes": True})
        http.post(ROUTE, as_json("a.png", PNG) | {"yes": True})
        http.post(ROUTE, data={"yes": "true"}, files={"file": ("a.png", PNG)})
        assert "My answer" in attempts[0]["body"]
        assert uploaded(attempts[1:2]) == uploaded(attempts[2:]) == {"a.png": PNG}

    def test_needs_the_printed_token(self, canvas, lab, serve):
        with Http(serve().http_url, None) as stranger:
            stranger.post(ROUTE, {"url": SITE, "yes": True}, 401)
        assert not writes(canvas)

    def test_reads_no_path_of_the_callers_choosing(self, http, folder, attempts):
        paths = {"folder": str(folder), "file_path": str(folder / "main.py"), "yes": True}
        assert http.request("POST", ROUTE, json=paths).status_code == 400 and not attempts

    def test_never_calls_the_address_that_is_handed_in(self, http, github, attempts):
        address = f"{github.url}/repos/ada/lab"
        assert http.post(ROUTE, {"url": address, "yes": True})["url"] == address
        assert len(attempts) == 1 and not github.requests

    def test_hands_in_as_the_user_who_is_signed_in(self, school, canvas, lab, attempts):
        school.sign_in("ann").post(ROUTE, as_json("a.png", PNG) | {"yes": True})
        assert uploaded(canvas.submission(lab, 41).attempts) == {"a.png": PNG} and not attempts

    def test_mcp_hands_in_only_once_it_is_allowed_to(self, homeroom, attempts):
        work = {"course_id": 1, "assignment_id": 5, "yes": True} | as_json("a.png", PNG)
        with Stdio(homeroom) as session:
            assert not session.open().tools.keys() & {"submit_work", "post_grades"}
            assert session.error("tools/call", name="submit_work", arguments=work)["code"] == -32602
        homeroom.env["HOMEROOM_MCP_MAY_PUBLISH"] = "true"
        with Stdio(homeroom) as session:
            assert session.open().call("submit_work", **work)["status"] == "submitted"
        assert uploaded(attempts) == {"a.png": PNG}


class TestWhatWasMeant:
    def test_plain_text_goes_as_it_was_typed(self, serve, essay, attempts):
        typed = "2*3*4 and __init__ <b>\n1. one\n3. three\n\n    indented  twice"
        api = (server := serve()).http(server.token)
        assert api.post(ROUTE, {"plain_text": typed, "yes": True})["plain_text"] == typed
        shown = BeautifulSoup(only(attempts)["body"].replace("<br>", "\n"), "html.parser")
        assert shown.text.replace("\xa0", " ") == typed

    def test_an_equation_has_the_address_that_canvas_draws(self, homeroom, essay, attempts):
        homeroom.run(*CREATE, "--to", "essay")
        write_files(homeroom.folder / "essay", {"draft.md": "So $x^2$ grows."})
        assert not homeroom.json("submit", "essay", "--yes")["warnings"]
        assert 'src="/equation_images/x%255E2' in only(attempts)["body"]

    def test_several_files_go_in_one_request(self, serve, lab, attempts):
        files = [("file", ("a.py", b"1")), ("file", ("b.py", b"2"))]
        (server := serve()).http(server.token).post(ROUTE, files=files, data={"yes": "true"})
        assert uploaded(attempts) == {"a.py": b"1", "b.py": b"2"}

    @pytest.mark.parametrize("rules", [{"allowed_extensions": ["docx"]}, {"description": AS_WORD}])
    def test_a_draft_goes_in_the_format_that_is_asked_for(self, homeroom, lab, attempts, rules):
        lab |= {"name": "Essay", "description": WRITING} | rules
        homeroom.run(*CREATE, "--to", "essay")
        write_files(homeroom.folder / "essay", {"draft.md": "# Essay\n\nMy words."})
        homeroom.run("submit", "essay", input="y\n")
        made = docx.Document(io.BytesIO(uploaded(attempts).pop("draft.docx")))
        assert made.paragraphs[-1].text == "My words." and len(uploaded(attempts)) == 1

    def test_without_pandoc_the_student_is_warned(self, homeroom, lab):
        lab |= {"name": "Essay", "description": WRITING + "<p>Upload as PDF.</p>"}
        homeroom.run(*CREATE, "--to", "essay")
        write_files(homeroom.folder, {"essay/draft.md": "My words.", "tools/keep": ""})
        (homeroom.folder / "tools/git").symlink_to(shutil.which("git"))
        homeroom.env["PATH"] = str(homeroom.folder / "tools")
        assert ".pdf" in only(homeroom.json("submit", "essay")["warnings"])

    def test_what_was_built_stays_behind(self, homeroom, folder, attempts):
        write_files(
            folder, {"Cargo.toml": "[package]", "target/debug/a": "1", "data/target/b": "2"}
        )
        assert "target/" in homeroom.json("submit", "lab", "--yes")["left_out"]
        assert [path for path in unzipped(attempts) if "target" in path] == ["data/target/b"]

    def test_an_untouched_repository_is_said_to_be(self, homeroom, github, lab):
        lab["submission_types"] = ["online_url"]
        homeroom.run(*CREATE)
        assert "No file has changed" in str(homeroom.json("submit", *LAB)["warnings"])
        only(github.repos.values()).commit_files({"main.py": CODE}, "Write mean")
        assert "No file has changed" not in str(homeroom.json("submit", *LAB)["warnings"])
