import base64
import io
import os
import re
import tarfile
from urllib.parse import unquote

import pytest

from readback import render_markdown
from samples import CODING, PNG, WRITING, files_in, only, zip_of


@pytest.fixture
def link(canvas):
    def link(name, content=b"data\n", **fields):
        return canvas.file_link(canvas.add_file(1, name=name, content=content, **fields), "this")

    return link


def targets(folder):
    page = render_markdown((folder / "ASSIGNMENT.md").read_text())
    return [unquote(anchor["href"]) for anchor in page.find_all("a", string="this")]


@pytest.mark.parametrize("verifiers", [True, False])
def test_files_are_downloaded_and_links_rewritten(make, canvas, link, verifiers):
    canvas.verifiers = verifiers
    data = link("data (1).csv")
    picture = canvas.file_image(canvas.add_file(1, name="plot.png", content=PNG))
    folder, _ = make(f"{CODING}{data} {link('Notes #2.pdf')} {data}{picture}")
    assert targets(folder) == ["data (1).csv", "files/Notes #2.pdf", "data (1).csv"]
    assert (folder / "data (1).csv").read_bytes() == b"data\n"
    assert "![](files/plot.png)" in (folder / "ASSIGNMENT.md").read_text()
    assert len(canvas.store.requests) == 3


def test_a_pasted_picture_becomes_a_file(make):
    folder, _ = make(f'{WRITING}<img src="data:image/png;base64,{base64.b64encode(PNG).decode()}">')
    assert (folder / "files/picture.png").read_bytes() == PNG


def test_names_are_short_distinct_and_work_on_windows(make, link):
    names = ["x" * 200 + "a.txt", "x" * 200 + "b.txt", "notes. ", "notes.", "NOTES", "con.txt"]
    names += ["a:b*c?.txt", "../../up.txt", "assignment.md", ".git", "数据" * 60 + ".txt"]
    folder, _ = make(CODING + " ".join(link(name, name.encode()) for name in names))
    paths = targets(folder)
    assert [(folder / path).read_bytes().decode() for path in paths] == names
    assert len({path.lower() for path in paths} | {"assignment.md"}) == len(names) + 1
    for path in paths:
        assert len(path.encode()) <= 80 and not re.search(r'[<>:"/\\|?*]|[. ]$|^con\.', path)


def test_no_verifier_or_token_is_published(make, canvas, link):
    elsewhere = "https://other.example/courses/9/files/3/download"
    canvas_token = "1234~" + "aB3" * 20
    folder, result = make(
        f'{CODING}<a href="{elsewhere}?verifier=SECRET1&amp;wrap=1">a</a>'
        f'<img src="{elsewhere}?wrap=1&verifier=SECRET2" alt="{elsewhere}?verifier=SECRET3">'
        f'<iframe src="/media_attachments_iframe/4?verifier=SECRET4&access_token=SECRET5"></iframe>'
        f"<pre>curl {elsewhere}?verifier=SECRET6 -H {canvas_token} canvas-token</pre>"
        f'<a href="https://view.example/?src=x%3Fverifier%3DSECRET7%26b">b</a>'
        f"<p>{elsewhere}?verifier=SECRET8 {elsewhere}?verifier=<b>SECRET0</b></p>"
        + link("page.txt", f"{elsewhere}?verifier=SECRET9".encode())
        + link("locked.txt", locked=True)
    )
    published = b"".join(files_in(folder).values()).decode() + str(result)
    assert not re.search("SECRET|verifier=[a-z0-9]|canvas-token|aB3aB3", published)
    assert f"{elsewhere}?wrap=1" in published


def test_a_file_that_cannot_be_had_keeps_its_link_and_warns(make, canvas, link):
    gone = f'<a href="{canvas.url}/courses/1/files/999999?wrap=1">this</a>'
    folder, result = make(f"{CODING}{link('a', locked=True)} {gone}")
    assert all(target.startswith(f"{canvas.url}/courses/1/files/") for target in targets(folder))
    locked, missing = result["warnings"]
    assert "locked" in locked and "could not find" in missing
    assert not canvas.store.requests


def test_a_sign_in_page_is_not_saved_as_the_file(make, canvas, link):
    canvas.store.fail("GET", ".*", 200, body="<html>Log in", headers={"Content-Type": "text/html"})
    folder, result = make(CODING + link("data.csv"))
    assert "sign-in page" in only(result["warnings"]) and not (folder / "data.csv").exists()


def test_many_files_stay_under_the_throttle(make, canvas, link):
    canvas.delay = 0.01
    folder, _ = make(CODING + " ".join(link(f"{n}.txt") for n in range(40)))
    assert len(list(folder.glob("[0-9]*.txt"))) == 40 and canvas.most_in_flight <= 4


def test_a_starter_archive_takes_the_place_of_the_stubs(make, link):
    starter = {
        "lab/stats.py": "def mean(xs): ...\n",
        "lab/README.md": "theirs",
        "lab/.gitignore": "secret.txt",
        "lab/requirements.txt": "pytest==8.0\nrich",
        "lab/données.csv": "1",
        "lab/.git/config": "[core]",
        "__MACOSX/lab/._stats.py": "junk",
    }
    folder, _ = make(CODING + link("starter.zip", zip_of(starter)))
    files = files_in(folder)
    assert set(files) == {
        *("stats.py", "données.csv", "STARTER_README.md", "README.md", "ASSIGNMENT.md"),
        *(".gitignore", ".homeroom.json", "requirements.txt", "tests/test_starter.py"),
    }
    assert files["stats.py"] == b"def mean(xs): ...\n"
    assert files["requirements.txt"] == b"pytest==8.0\nrich\n"
    assert {b"secret.txt", b".env"} <= set(files[".gitignore"].split())


def test_an_archive_of_data_gets_a_folder_and_the_stubs_stay(make, link):
    folder, _ = make(CODING + link("data.zip", zip_of({"a.csv": "1", "b.csv": "2"})))
    assert targets(folder) == ["data/"] and (folder / "data/b.csv").exists()
    assert "def mean(xs)" in (folder / "main.py").read_text()


def test_a_tar_keeps_executables_and_drops_links(make, link):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        script, shortcut = tarfile.TarInfo("./run.py"), tarfile.TarInfo("./up")
        script.mode, shortcut.type, shortcut.linkname = 0o755, tarfile.SYMTYPE, ".."
        archive.addfile(script)
        archive.addfile(shortcut)
    folder, result = make(CODING + link("starter.tar.gz", buffer.getvalue()))
    assert os.access(folder / "run.py", os.X_OK) and not os.path.lexists(folder / "up")
    assert "1 link" in only(result["warnings"])


@pytest.mark.parametrize(
    ("make_archive", "cause"),
    [
        (lambda: zip_of({"a.py": "", "../b.py": ""}), "leads out"),
        (lambda: zip_of({"a.py": "", "/b.py": ""}), "leads out"),
        (lambda: zip_of({"a.py": os.urandom(999)})[:500], "can be read"),
    ],
)
def test_a_bad_archive_is_saved_but_not_unpacked(make, link, make_archive, cause):
    folder, result = make(CODING + link("starter.zip", make_archive()))
    assert cause in only(result["warnings"])
    assert targets(folder) == ["files/starter.zip"] and not list(folder.parent.rglob("[ab].py"))


def test_a_linked_source_file_is_never_overwritten(make, link):
    folder, _ = make(CODING + link("main.py", b"name = input()\n"))
    assert (folder / "main.py").read_bytes() == b"name = input()\n"


def test_the_starters_files_can_settle_the_language(make, link):
    brief = "<p>Complete the methods in the starter code.</p>"
    _, result = make(brief + link("starter.zip", zip_of({"Deque.java": "class Deque {}"})))
    assert result["route"]["language"] == "java"


def test_archives_take_the_role_that_their_names_and_contents_suggest(make, link):
    examples = link("lecture.zip", zip_of({"demo.py": ""}))
    data = link("lab3-files.zip", zip_of({"data/a.csv": "", "data/about.html": ""}))
    folder, _ = make(f"{CODING}{data} {examples} {link('starter.zip', zip_of({'lab.py': ''}))}")
    assert {"lab.py", "lecture/demo.py", "data/a.csv"} <= set(files_in(folder))
    assert "\n\nFrom the course:\n\n- data/a.csv\n" in (folder / "README.md").read_text()
