import shutil

import pytest

from readback import first_lost_word, parse_html, visible_text
from samples import CREATE, PNG, RUBRIC, WRITING, nested_list, only, walk

# Too long for one request, too deep for one, and with a table of too many rows for one.
LONG = (
    WRITING
    + "".join(f"<p>paragraph{n}</p>" for n in range(120))
    + nested_list(5)
    + "<table>"
    + "".join(f"<tr><td>row{n}</td></tr>" for n in range(130))
    + "</table><p>closing words</p>"
)


def the_page(notion):
    return only(notion.child_pages(notion.parent))


def assert_one_whole_page(notion):
    text = notion.text(the_page(notion))
    assert first_lost_word(visible_text(parse_html(LONG)), text) is None
    words = [word for word in text.split() if word.startswith(("paragraph", "row", "level"))]
    assert len(words) == len(set(words)) == 255
    assert text.count("Set up by Homeroom") == 1


def test_a_structured_page_has_the_deadline_a_checklist_and_a_draft(homeroom, canvas, notion):
    canvas.add_assignment(
        1, name="Essay", description=WRITING, due_at="2035-07-01T03:59:00Z", rubric=RUBRIC
    )
    result = homeroom.json(*CREATE)
    page = the_page(notion)
    assert only(result["artifacts"]) == {
        "kind": "notion_page",
        "url": notion.node(page).url,
        "id": page,
    }
    assert result["route"]["notion_content_mode"] == "structured"
    assert notion.title(page) == "Essay"
    text = notion.text(page)
    assert (
        first_lost_word("Essay Due Sat 30 Jun 2035 23 59 EDT essay Rubric Strong Draft", text)
        is None
    )
    assert "Arguable & clear\non page one" in text
    checkbox = only(block for block in notion.tree(page) if block["type"] == "to_do")
    assert checkbox["to_do"]["rich_text"][0]["plain_text"] == "Thesis (7.5 points)"


def test_a_text_page_is_the_brief_alone(homeroom, canvas, notion):
    canvas.add_assignment(1, description=WRITING, due_at="2035-07-01T03:59:00Z", rubric=RUBRIC)
    homeroom.run(*CREATE, "--notion-content-mode", "text")
    brief, footer = notion.text(the_page(notion)).splitlines()
    assert brief.startswith("Write an essay") and footer.startswith("Set up by Homeroom")


def test_relative_links_and_deep_lists_are_kept(homeroom, notion):
    (homeroom.folder / "essay.html").write_text(
        f'{WRITING}<p><a href="./notes.md">my notes</a></p>{nested_list(7)}'
    )
    homeroom.run("create-repo", "--brief", "essay.html")
    assert "my notes (./notes.md)" in notion.text(the_page(notion))
    blocks, depth = notion.tree(the_page(notion)), 0
    while items := [block for block in blocks if block["type"] == "numbered_list_item"]:
        blocks, depth = only(items)["children"], depth + 1
    assert depth == 7


def test_numbering_that_notion_lacks_goes_into_the_text(homeroom, canvas, notion):
    lists = '<ol start="7"><li>seven</li></ol><ol type="a"><li>x</li><li>y</li></ol>'
    canvas.add_assignment(1, description=f"{WRITING}{lists}<p>2<sup>10</sup></p>")
    homeroom.run(*CREATE)
    assert "7. seven\na. x\nb. y\n2^(10)" in notion.text(the_page(notion))


def test_linked_files_are_uploaded_in_a_form_that_notion_takes(homeroom, canvas, notion):
    picture = canvas.file_image(canvas.add_file(1, name="map.png", content=PNG), alt="A map")
    files = {"reading.pdf": b"%PDF-1.4", "tool.py": b"x = 1", "film.mp4": bytes(6 << 20)}
    links = [canvas.file_link(canvas.add_file(1, name=n, content=c)) for n, c in files.items()]
    canvas.add_assignment(1, description=WRITING + picture + " ".join(links))
    result = homeroom.json(*CREATE, "--assignment-type", "writing")
    uploads = {upload.filename: upload.content for upload in notion.uploads.values()}
    assert set(uploads) == {"map.png", "reading.pdf", "tool.py.zip"} and uploads["map.png"] == PNG
    types = [block["type"] for block in walk(notion.tree(the_page(notion)))]
    assert (types.count("image"), types.count("file")) == (1, 2)
    assert "film.mp4" in only(result["warnings"])
    assert not any(b"verifier" in request.body for request in notion.requests)


@pytest.mark.parametrize("store_is_lost", [False, True])
def test_the_same_command_twice_makes_one_page(homeroom, canvas, notion, store_is_lost):
    canvas.add_assignment(1, description=LONG)
    first = homeroom.json(*CREATE)
    if store_is_lost:
        shutil.rmtree(homeroom.folder / "home")
    second = homeroom.json(*CREATE)
    assert second["reused"] and first["artifacts"] == second["artifacts"]
    assert_one_whole_page(notion)


def test_pages_that_only_share_a_title_are_not_mistaken(homeroom, canvas, notion):
    notion.add_page("Essay", parent=notion.parent)
    for id in (1, 2):
        canvas.add_assignment(1, id=id, name="Essay", description=WRITING)
        homeroom.run(*CREATE, "--assignment-id", id)
    homeroom.run(*CREATE, "--assignment-id", 2, "--new")
    assert len(notion.child_pages(notion.parent)) == 4


def test_a_page_in_the_trash_is_made_again(homeroom, canvas, notion):
    canvas.add_assignment(1, description=LONG)
    homeroom.run(*CREATE)
    notion.trash(the_page(notion))
    homeroom.run(*CREATE)
    assert_one_whole_page(notion)


@pytest.mark.parametrize("after_effect", [False, True])
@pytest.mark.parametrize("request_number", range(9))
class TestEachRequest:
    @pytest.fixture(autouse=True)
    def essay(self, canvas):
        canvas.add_assignment(1, description=LONG)

    @pytest.mark.parametrize("status", [503, None])
    def test_can_fail_once(self, homeroom, notion, request_number, after_effect, status):
        fault = notion.fail("*", ".*", status, skip=request_number, after_effect=after_effect)
        homeroom.run(*CREATE)
        assert fault.hits == 1
        assert_one_whole_page(notion)

    def test_can_be_where_the_run_is_killed(self, homeroom, notion, request_number, after_effect):
        hold = notion.hold(skip=request_number, after_effect=after_effect)
        with homeroom.start(*CREATE) as run:
            assert hold.reached.wait(30)
            run.kill()
        hold.release()
        for page in notion.child_pages(notion.parent):
            notion.add_paragraph(page, "typed meanwhile")
        homeroom.run(*CREATE)
        assert_one_whole_page(notion)


def test_a_rate_limit_is_waited_out(homeroom, canvas, notion):
    canvas.add_assignment(1, description=LONG)
    # Longer than the client's own 0.2 s. The fake fails a test that comes back early.
    notion.fail("PATCH", "children", 429, headers={"Retry-After": "1"})
    homeroom.run(*CREATE)
    assert_one_whole_page(notion)


@pytest.mark.parametrize(
    "form",
    [
        "https://www.notion.so/space/Cafe-dead-{}?pvs=4#" + "0" * 32,
        "https://app.notion.com/p/{}",
        "https://www.notion.so/" + "1" * 32 + "?v=" + "2" * 32 + "&p={}",
    ],
)
def test_the_parent_can_be_a_pasted_link(homeroom, canvas, notion, form):
    canvas.add_assignment(1, name="Essay", description=WRITING)
    homeroom.env["NOTION_PARENT_PAGE_ID"] = form.format(notion.parent.replace("-", ""))
    homeroom.run(*CREATE)
    assert notion.title(the_page(notion)) == "Essay"


def test_a_parent_that_is_unshared_or_unset_is_explained(homeroom, canvas, notion):
    canvas.add_assignment(1, description=WRITING)
    homeroom.env["NOTION_PARENT_PAGE_ID"] = notion.add_page(shared=False)
    assert "Connections" in homeroom.fails(*CREATE)
    del homeroom.env["NOTION_PARENT_PAGE_ID"]
    assert "NOTION_PARENT_PAGE_ID" in homeroom.fails(*CREATE, code=4)
