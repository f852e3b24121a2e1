import pytest

import readback
from samples import CREATE, PNG, RUBRIC, WRITING, nested_list, only, walk


@pytest.fixture
def page_of(make):
    def page_of(html, **fields):
        folder, _ = make(html, **fields)
        return readback.render_markdown((folder / "ASSIGNMENT.md").read_text())

    return page_of


def test_a_long_brief_keeps_its_words_and_structure_everywhere(homeroom, canvas, notion, page_of):
    brief = (
        f"{WRITING}<p>{' '.join(f'word{n}' for n in range(1400))}</p>"
        "<table><tr><th>Input</th><th>Output</th></tr><tr><td>a | b</td><td>c</td></tr></table>"
        f"{nested_list(3)}{canvas.file_image(canvas.add_file(1, name='a.png', content=PNG))}"
        '<p>Use <img class="equation_image" data-equation-content="x_1 &lt; y^*"> here.</p>'
    )
    assert len(brief) > 10_000
    words = readback.visible_text(readback.parse_html(brief))

    page = page_of(brief)
    assert readback.first_lost_word(words, readback.visible_text(page)) is None
    assert [cell.text for cell in page.select("th, td")] == ["Input", "Output", "a | b", "c"]
    assert page.select_one("ol ol ol li").text == "level1"
    assert page.img["src"] == "files/a.png" and page.code.text == "x_1 < y^*"

    page_id = homeroom.json(*CREATE)["artifacts"][0]["id"]
    assert readback.first_lost_word(words, notion.text(page_id)) is None
    assert "Use x_1 < y^* here." in notion.text(page_id)
    types = [block["type"] for block in walk(notion.tree(page_id))]
    assert [types.count(each) for each in ("table_row", "numbered_list_item", "image")] == [2, 3, 1]


def test_escaped_angle_brackets_are_shown_as_typed(page_of):
    page = page_of("<p>x &lt; 5 and y &gt; 2, vector&lt;int&gt;, &amp;amp; <code>a&lt;b</code></p>")
    assert page.find_all("p")[-1].text == "x < 5 and y > 2, vector<int>, &amp; a<b"


def test_the_deadline_points_and_rubric_come_along(page_of):
    page = page_of(WRITING, due_at="2035-01-16T04:59:00Z", points_possible=7.5, rubric=RUBRIC)
    facts = [item.text for item in page.ul.find_all("li")]
    assert facts[:2] == ["Due: Mon 15 Jan 2035, 23:59 EST", "Points: 7.5"]
    assert list(page.table.tbody.stripped_strings) == [
        *("Thesis (7.5 points)", "Arguable & clear", "on page one"),
        *("Strong (7.5 points)", "Absent (0 points)"),
    ]


def test_merged_cells_and_lists_in_cells_survive(page_of):
    page = page_of(
        '<table><tr><td colspan="2">wide</td></tr>'
        "<tr><td><ul><li><b>one</b></li></ul></td><td><pre>a\n\n  b</pre></td></tr></table>"
    )
    assert page.select_one("td[colspan='2']").text.strip() == "wide"
    assert page.select_one("td li strong").text == "one"
    assert page.select_one("td pre").text == "a\n\n  b\n"


def test_links_and_media_lead_where_they_did(page_of, canvas):
    page = page_of(
        '<p><a href="/courses/1/pages/a b">page</a> <a href="javascript:go()">script</a> '
        "see https://example.org/a_b~c_. "
        '<iframe title="Lecture" src="https://video.example/embed/1"></iframe></p>'
    )
    links = {anchor.text: anchor["href"] for anchor in page.find_all("p")[-1].find_all("a")}
    assert links == {
        "page": f"{canvas.url}/courses/1/pages/a%20b",
        "https://example.org/a_b~c_": "https://example.org/a_b~c_",
        "Lecture": "https://video.example/embed/1",
    }


def test_a_brief_just_inside_the_nesting_limit_is_kept(page_of):
    assert only(page_of("<div>" * 195 + "deep").find_all("p")).text == "deep"
