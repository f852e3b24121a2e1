"""Ranking, excerpts, the embedding model, and the index as a cache."""

import random
import shutil

import pytest

from documents import COURSE
from driver import EMBEDDING_MODEL
from fakes.messages import Reply
from fakes.routes import Routes
from fakes.server import FakeServer

NOTES = """# Transport
Automobiles burn petrol, and their engines need regular servicing.
# Biology
Plants turn sunlight into sugar in their leaves.
# Errors
The compiler reports E4711 when a label is missing.
"""
route = Routes()


class FakeHub(FakeServer):
    routes = route

    @route("GET", "/Xenova/all-MiniLM-L6-v2/resolve/main/:file")
    @route("GET", "/Xenova/all-MiniLM-L6-v2/resolve/main/:folder/:file")
    def file(self, request, file, folder=""):
        body = (EMBEDDING_MODEL / folder / file).read_bytes()
        return Reply(200, body, {"Content-Type": "application/octet-stream"})


@pytest.fixture
def hub(homeroom):
    with FakeHub() as fake:
        del homeroom.env["HOMEROOM_EMBEDDING_MODEL"]
        homeroom.env["HF_ENDPOINT"] = fake.url
        yield fake
    fake.assert_clean()


def titles(hits):
    return [hit["section_title"] for hit in hits]


def test_the_model_finds_meaning_and_keywords_find_the_exact_term(homeroom, library):
    library.ingest("notes.md", NOTES)
    assert library.search("car maintenance") == []
    assert library.last["search_mode"] == "keywords"
    assert "keywords only" in homeroom.run("search-context", *COURSE, "--query", "x").stderr
    homeroom.use_embeddings()
    for query, title in (("car maintenance", "Transport"), ("photosynthesis", "Biology")):
        assert titles(library.search(query))[0] == title
    hits = library.search("E4711 sunlight label")
    assert titles(hits)[:2] == ["Errors", "Biology"] and library.last["search_mode"] == "hybrid"
    assert 0 <= hits[0]["distance"] < hits[1]["distance"] <= 1


def test_the_model_is_downloaded_once_by_name(homeroom, library, hub):
    assert "Downloading" in library.ingest("notes.md", NOTES, how=homeroom.run).stderr
    assert titles(library.search("car maintenance"))[0] == "Transport"
    assert len(hub.requests) == 3 and not any(request.token for request in hub.requests)


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 404},
        {"status": 200, "body": "<p>Sign in", "headers": {"Content-Type": "text/html"}},
    ],
)
def test_without_the_download_search_is_by_keywords_and_says_so(library, hub, fault):
    hub.fail("GET", "model.onnx", times=2, **fault)
    assert "by keywords" in library.ingest("notes.md", NOTES)["warnings"][0]
    assert titles(library.search("sunlight")) == ["Biology"]
    assert library.last["search_mode"] == "keywords" and "model.onnx" in library.last["warnings"][0]
    assert titles(library.search("photosynthesis"))[0] == "Biology"


@pytest.mark.parametrize("model", ["missing", "broken"])
def test_so_it_is_with_a_folder_that_holds_no_model(homeroom, library, model):
    (homeroom.folder / "broken").mkdir()
    shutil.copy(EMBEDDING_MODEL / "vocab.txt", homeroom.folder / "broken")
    (homeroom.folder / "broken/model.onnx").write_text("not a network")
    homeroom.env["HOMEROOM_EMBEDDING_MODEL"] = model
    library.ingest("notes.md", NOTES)
    assert titles(library.search("sunlight")) == ["Biology"]
    assert "by keywords" in library.last["warnings"][0]


def test_a_query_is_text_whatever_it_holds(library):
    library.ingest("notes.md", NOTES)
    rng = random.Random(7)
    syntax = [*"\"*:^(){}+-,'\\;", " NOT ", " AND ", " NEAR(", "title:", "\u0301", "😀", "--"]
    for _ in range(20):
        noise = ["".join(rng.choices(syntax, k=4)) for _ in range(2)]
        assert titles(library.search(f"{noise[0]} sunlight {noise[1]}")) == ["Biology"], noise
    assert library.search('"*"') == []


@pytest.mark.parametrize(
    ("text", "query", "marked"),
    [
        (
            "Filler words. " * 60 + "Ünïcode 😀 sorted lists sort fast.",
            "sorting",
            ["sorted", "sort"],
        ),
        ("Un café très serré.", "CAFE", ["café"]),
        ("我们学习机器学习的方法。", "机器", ["机器"]),
        ("To be or not to be.", "to be", ["To", "be", "to", "be"]),
    ],
)
def test_the_excerpt_shows_the_match_and_marks_it(homeroom, library, text, query, marked):
    library.ingest("a.txt", text)
    (hit,) = library.search(query)
    assert hit["text"] == text and len(hit["excerpt"]) <= 400
    assert [hit["excerpt"][each["start"] : each["end"]] for each in hit["highlights"]] == marked
    line = homeroom.run("search-context", *COURSE, "--query", query).stdout
    assert line.startswith("1\ta.txt\ta.txt\tdistance 0.00\t") and f"**{marked[0]}**" in line


def test_the_limit(homeroom, library):
    library.ingest("a.md", "".join(f"# Part {n}\nA heap.\n" for n in range(9)))
    homeroom.env["COURSE_CONTEXT_DEFAULT_LIMIT"] = "7"
    counts = [len(library.search("heap", *flags)) for flags in ([], ["--limit=2"], ["--limit=0"])]
    assert counts == [5, 2, 7]
    homeroom.fails("search-context", *COURSE, code=2)


@pytest.mark.parametrize(
    "harm", [lambda file: file.unlink(), lambda file: file.write_text("x" * 999)]
)
def test_a_lost_or_damaged_index_is_rebuilt_from_the_store(homeroom, library, harm):
    homeroom.use_embeddings()
    (index,) = (homeroom.folder / library.ingest("n.md", NOTES)["storage_path"]).glob("*.sqlite3")
    before = library.search("car maintenance")
    (homeroom.folder / "n.md").unlink()
    harm(index)
    assert library.search("car maintenance") == before


def test_another_machine_on_the_same_store_finds_them(homeroom, library, postgres_url):
    homeroom.env |= {"HOMEROOM_DATABASE_URL": postgres_url, "COURSE_CONTEXT_COLLECTION": "shared"}
    library.ingest("notes.md", NOTES)
    homeroom.env["HOMEROOM_DATA_DIR"] = "elsewhere"
    assert titles(library.search("sunlight")) == ["Biology"]


def test_ingesting_and_searching_at_once_lose_nothing(homeroom, library):
    for n in range(6):
        (homeroom.folder / f"{n}.txt").write_text("A heap. " * 2000)
    running = [homeroom.start("ingest-pdf", *COURSE, "--file-path", f"{n}.txt") for n in range(6)]
    running += [homeroom.start("search-context", *COURSE, "--query", "heap") for _ in range(3)]
    assert [(each.communicate()[1], each.returncode)[1] for each in running] == 9 * [0]
    assert len({hit["document_id"] for hit in library.search("heap", "--limit=200")}) == 6


def test_documents_are_one_users_one_courses_and_one_collections(homeroom, canvas, library):
    token = homeroom.env.pop("CANVAS_API_TOKEN")
    library.ingest("before-login.txt", "A heap.")
    homeroom.env["CANVAS_API_TOKEN"] = token
    library.ingest("mine.txt", "A heap.")
    assert len(library.search("heap")) == 2 and len(canvas.requests) == 1
    assert homeroom.json("list-documents", "--course-id", 2)["documents"] == []
    homeroom.use_canvas(canvas, "another-token", id=8)
    assert [hit["document_name"] for hit in library.search("heap")] == ["before-login.txt"]
    homeroom.env["COURSE_CONTEXT_COLLECTION"] = "other"
    assert library.listed() == []


@pytest.mark.parametrize(
    ("query", "text", "decoy"),
    [
        ("how does A* work", "A* expands the best node.", "A queue holds nodes."),
        ("c++", "Templates in C++11.", "Pointers in C, and classes in C#."),
        ("C#", "Classes in C#.", "Pointers in C, and templates in C++."),
        ("final", "The \ufb01nal exam.", "The first exam."),
        ("mergesort", "Use merge\u00adsort.", "Use heapsort."),
        ("cat", "A \uff43\uff41\uff54.", "A dog."),
        ("힙", "힙은 자료구조입니다", "스택은 다릅니다"),
        ("किताब", "यह किताब है", "कब तक"),
    ],
)
def test_keywords_find_a_word_as_it_is_typed(library, query, text, decoy):
    library.ingest("notes.md", f"# One\n{text}\n# Two\n{decoy}")
    assert [hit["section_title"] for hit in library.search(query)] == ["One"]
    assert "\U0010fff0" not in str(library.last)
