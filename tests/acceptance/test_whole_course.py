"""One search over a course, its announcements and grades, and saying only what is true."""

import pytest

from documents import pdf
from samples import in_days, only

LAB = ("--course-id", 1, "--assignment-id", 5)
SLIDES = pdf([(72, 72, 11, "A binary heap keeps its least key at the root, and sifts keys down.")])
HEAP_BRIEF = "<p>Write a Python program for a binary heap, with the least key at the root.</p>"
BEFORE = "<h2>Before you submit</h2><p>Run the heap checker, and name the root folder well.</p>"


@pytest.fixture
def course(canvas):
    canvas.courses[1]["syllabus_body"] = "<p>Late work loses a tenth each day.</p>"
    slides = canvas.add_file(1, name="heaps.pdf", content=SLIDES)
    lab = canvas.add_assignment(1, 5, "Heap lab", description=HEAP_BRIEF + BEFORE)
    canvas.add_module(1, items=[canvas.add_page(1, "Tries", "<p>Words share prefixes.</p>")])
    canvas.add_module(1, name="Week 2", items=[slides, lab])
    canvas.add_page(1, "Compilers", "<p>Install clang with your package manager.</p>")
    news = {"is_announcement": True, "posted_at": in_days(-1), "user_name": "Dr Lee"}
    canvas.add_discussion(1, "Room change", "<p>The exam is in <b>Birch Hall</b>.</p>", **news)
    return lab


def best(homeroom, query, *flags):
    return homeroom.json("search", query, *flags)["results"][0]


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("late work", "Syllabus"),
        ("sifts down", "heaps.pdf"),
        ("prefixes", "Tries"),
        ("clang", "Compilers"),
        ("where is the exam", "Room change"),
    ],
)
def test_one_search_covers_the_course(homeroom, course, query, place):
    assert best(homeroom, query)["section_title"] == place


def test_it_covers_every_course_and_ones_own_documents_and_asks_once(homeroom, canvas, course):
    canvas.add_course(2, name="Poetry", course_code="EN 2", syllabus_body="<p>A sonnet a week.</p>")
    (homeroom.folder / "mine.md").write_text("Villanelles repeat two lines.")
    homeroom.run("ingest-pdf", "--course-id", 2, "--file-path", "mine.md")
    assert best(homeroom, "sonnet")["course_name"] == "Poetry"
    canvas.requests.clear()
    assert best(homeroom, "villanelles", "--course", "EN 2")["document_name"] == "mine.md"
    assert {request.path for request in canvas.requests} == {"/api/v1/courses"}
    assert not homeroom.json("search", "sonnet", "--course-id", 1)["results"]


def test_what_must_still_be_viewed_is_left_unread(homeroom, canvas):
    must_view = {"completion_requirement": {"type": "must_view", "completed": False}}
    page = canvas.add_page(1, "Rules", "<p>Zeppelins.</p>")
    module = canvas.add_module(1, items=[page, canvas.add_file(1, name="a.pdf", content=SLIDES)])
    for row in module.rows:
        row |= must_view
    assert not homeroom.json("search", "zeppelins heap")["results"]
    assert not any("/pages/" in each.path or "/files" in each.path for each in canvas.requests)


def test_context_is_the_modules_slides_and_not_what_every_brief_says(homeroom, canvas, course):
    others = [canvas.add_assignment(1, name=f"Lab {n}", description=BEFORE) for n in (7, 8)]
    canvas.add_module(1, items=[*others, canvas.add_page(1, "Checklist", BEFORE)])
    made = homeroom.json("create-repo", *LAB, "--to", "lab")
    assert only(made["details"]["course_context"])["document_name"] == "heaps.pdf"


def test_a_title_slide_is_no_context(homeroom, canvas):
    words = "array index loop value memory pointer integer method object string buffer stream "
    words += "thread socket record column matrix vector branch module package library syntax"
    teaches = f"Heap sifting moves a key: {' '.join(words.split()[::2])}."
    pages = [
        canvas.add_page(1, f"Notes {n}", f"<p>{text}</p>")
        for n, text in enumerate(["Sifting heaps, with Professor Wilson", teaches])
    ]
    brief = f"<p>For Professor Wilson, code heap sifting: {words}</p>"
    canvas.add_module(1, items=[*pages, canvas.add_assignment(1, 5, "Lab", description=brief)])
    made = homeroom.json("create-repo", *LAB, "--to", "lab")
    assert only(made["details"]["course_context"])["text"] == teaches


def test_slides_that_teach_nothing_are_no_context_for_a_short_brief(homeroom, canvas):
    title = pdf([(72, 72, 11, "Binary heap, least key, by Professor Wilson")])
    files = [
        canvas.add_file(1, name=f"{n}.pdf", content=each) for n, each in enumerate([title, SLIDES])
    ]
    canvas.add_module(1, items=[*files, canvas.add_assignment(1, 5, "Lab", description=HEAP_BRIEF)])
    made = homeroom.json("create-repo", *LAB, "--to", "lab")
    assert only(made["details"]["course_context"])["document_name"] == "1.pdf"


def test_context_is_about_what_sets_a_brief_apart_from_the_others(homeroom, canvas):
    usual = "array index loop value memory pointer integer method object string buffer stream "
    usual += "thread socket record column matrix vector branch module package library syntax"
    own = "heap sift root leaf parent child priority swap height complete"
    general, teaches = (" ".join(sorted(each.split())) for each in (usual, own))
    pages = [canvas.add_page(1, f"Notes {n}", text) for n, text in enumerate([general, teaches])]
    lab = canvas.add_assignment(1, 5, "Lab", description=f"{own} {usual}")
    others = [
        canvas.add_assignment(1, name=name, description=f"{name} {usual}")
        for name in ("Tries", "Graphs", "Hashing", "Queues", "Stacks", "Parsers", "Sorting")
    ]
    canvas.add_module(1, items=[*pages, lab, *others])
    made = homeroom.json("create-repo", *LAB, "--to", "lab")
    assert only(made["details"]["course_context"])["text"] == teaches


def test_context_may_be_empty(homeroom, canvas, course):
    canvas.add_assignment(1, 6, "Essay", description="<p>Discuss the root causes of a war.</p>")
    homeroom.run("create-repo", "--course-id", 1, "--assignment-id", 6, "--to", "essay")
    assert not (homeroom.folder / "essay/COURSE_CONTEXT.md").exists()


def test_announcements_come_newest_first_and_a_closed_course_is_named(homeroom, canvas, course):
    canvas.add_discussion(1, "Old", is_announcement=True, posted_at=in_days(-90))
    canvas.add_course(2, name="Shut").hidden_tabs.add("discussions")
    listed = homeroom.json("announcements", code=1)
    assert [each["title"] for each in listed["announcements"]] == ["Room change", "Old"]
    assert "**Birch Hall**" in listed["announcements"][0]["text"]
    assert "Shut" in only(listed["warnings"])


def test_grades_are_in_canvass_own_words(homeroom, canvas):
    canvas.courses[1]["scores"] = {"computed_current_score": 87.5, "computed_current_grade": "B+"}
    rows = [
        ({"points_possible": 10}, {"score": 8, "grade": "8"}),
        ({"points_possible": 100, "grading_type": "letter_grade"}, {"score": 88, "grade": "B+"}),
        ({"points_possible": 0, "grading_type": "pass_fail"}, {"score": 0, "grade": "complete"}),
        ({"points_possible": 10}, {"score": 0, "grade": "0", "missing": True}),
        ({"points_possible": 10}, {"excused": True}),
    ]
    for number, (rules, own) in enumerate(rows, 1):
        held = canvas.submission(canvas.add_assignment(1, number, f"W{number}", **rules), 7)
        held |= own | {"workflow_state": "graded", "posted_at": in_days(-1)}
    course = only(homeroom.json("grades")["courses"])
    assert (course["current_score"], course["current_grade"]) == (87.5, "B+")
    assert [(each["grade_text"], each["state"]) for each in course["assignments"]] == [
        ("8 / 10", "graded"),
        ("B+ (88 / 100)", "graded"),
        ("complete", "graded"),
        ("0 / 10", "missing"),
        ("", "excused"),
    ]
    shown = homeroom.run("feedback", "--course-id", 1, "--assignment-id", 3).stdout
    assert "complete" in shown and "0 / 0" not in shown


def test_a_comments_attachment_downloads(homeroom, canvas, serve, course):
    file = canvas.add_file(None, name="notes.txt", content="Well done")
    canvas.add_comment(canvas.submission(course, 7), "See the file.", files=[file])
    homeroom.run("feedback", *LAB, "--save", "notes")
    assert (homeroom.folder / "notes/notes.txt").read_text() == "Well done"
    route = f"/courses/1/assignments/5/feedback/files/{file['id']}"
    assert serve().http().request("GET", route).content == b"Well done"


def test_a_closed_course_does_not_block_the_calendar_and_failures_are_not_nothing(
    homeroom, canvas, serve, course
):
    course["due_at"] = in_days(2)
    canvas.add_course(2)
    canvas.fail("GET", "courses/2/assignments", 403, times=2)
    assert "Heap lab" in serve().http().request("GET", "/due.ics").text
    canvas.fail("GET", "courses/1/assignments", 403)
    assert "Nothing is due" not in homeroom.run("due", code=1).stderr


def test_the_receipt_and_the_workspace_outlast_the_page(homeroom, canvas, github, serve, course):
    homeroom.run("create-repo", *LAB)
    canvas.hand_in(course, 7, files={"a.py": "1"})
    shown = serve().http().get("/courses/1/assignments/5")
    assert (shown["state"], shown["receipt"]["attempt"]) == ("handed_in", 1)
    assert only(shown["workspaces"])["destination"] == "github"


def test_an_upload_that_replaces_another_says_so(serve):
    api, route = serve().http(), "/courses/1/documents/ingest"
    for text, count in [("Heaps", 0), ("Heaps", 0), ("Tries", 1)]:
        assert len(api.post(route, files={"file": ("notes.md", text)})["warnings"]) == count
