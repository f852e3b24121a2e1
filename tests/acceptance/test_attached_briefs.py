"""The brief is read from wherever the teacher put it, and nothing is made that must be deleted."""

import json
import subprocess

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reportlab.pdfgen.canvas import Canvas

from documents import pdf, saved
from grading import write_files
from readback import render_markdown
from samples import CODING, WRITING, files_in, zip_of

JAVA = "Write a Java program that reads a list and prints its median."
JAVA_PDF = pdf([(72, 72, 11, JAVA)])
STARTER = "https://github.com/course/lab3"


def notebook(*cells):
    made = [{"cell_type": kind, "source": source} for kind, source in cells]
    return json.dumps({"nbformat": 4, "cells": made})


HOMEWORK = notebook(
    ("markdown", "# Homework 3\nPlot the **rainfall** by month."),
    ("code", "import pandas as pd\n\ndef monthly(table):\n    pass"),
)


@pytest.fixture
def attach(canvas):
    def attach(name, content, words="See "):
        return f"<p>{words}{canvas.file_link(canvas.add_file(1, name=name, content=content))}</p>"

    return attach


def brief_in(folder):
    return render_markdown((folder / "ASSIGNMENT.md").read_text())


def route_of(result):
    return result["route"]["assignment_type"], result["route"]["language"]


def word_file(*paragraphs):
    document = docx.Document()
    for text, style in paragraphs:
        document.add_paragraph(text, style)
    return saved(document)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a3.pdf", JAVA_PDF),
        ("a3.docx", word_file((JAVA, None))),
        (
            "a3.zip",
            zip_of({"a3/pom.xml": "<project/>", "a3/src/A.java": "", "a3/a3.pdf": JAVA_PDF}),
        ),
    ],
    ids=["pdf", "docx", "zip"],
)
def test_an_attachment_is_the_brief(canvas, make, attach, name, content):
    folder, result = make(attach(name, content))
    assert route_of(result) == ("coding", "java") and JAVA in brief_in(folder).text
    assert (folder / ("pom.xml" if name.endswith("zip") else f"files/{name}")).exists()
    assert sum(request.path.endswith("/download") for request in canvas.requests) == 1


def test_a_page_is_the_brief_with_its_files_and_sync_follows_it(homeroom, canvas, make, attach):
    page = canvas.add_page(1, "Lab 2", f"<p>{JAVA}</p>" + attach("list.txt", "1 2 3"))
    folder, result = make(f'<p>Follow <a href="{page["html_url"]}">this page</a>.</p>')
    assert route_of(result) == ("coding", "java") and (folder / "list.txt").exists()
    page["body"] = page["body"].replace("median", "mode")
    (synced,) = homeroom.json("sync", folder)["workspaces"]
    assert synced["brief_changes"] == [f"- {JAVA}", "+ " + JAVA.replace("median", "mode")]


def test_a_reading_is_not_the_brief(make, attach):
    folder, result = make(WRITING + attach("knuth1974.pdf", JAVA_PDF, "First read the article "))
    assert route_of(result)[0] == "writing" and "median" not in brief_in(folder).text


def test_an_attachment_that_cannot_be_read_is_named(make, attach):
    _, result = make(attach("a3.pdf", pdf([(72, 72, 11, JAVA)], encrypt="secret")))
    assert any("a3.pdf" in each and "encrypted" in each for each in result["warnings"])


def test_a_pdf_keeps_its_links_and_lists(make, attach):
    page = Canvas(None)
    page.drawString(72, 700, "Read")
    page.drawString(104, 700, "the manual")
    page.linkURL("https://example.edu/manual", (103, 696, 165, 712))
    items = [(90, 670, "Sort the list."), (120, 655, "Keep it stable."), (90, 640, "Print it.")]
    for left, top, text in items:
        page.drawString(left, top, text)
    for (left, top, _), marker in zip(items, ["1.", "-", "2."], strict=True):
        page.drawString(left - 18, top, marker)
    page.showPage()
    brief = brief_in(make(attach("a3.pdf", page.getpdfdata()))[0])
    assert brief.find("a", string="the manual")["href"] == "https://example.edu/manual"
    first, second = brief.find("ol").find_all("li", recursive=False)
    assert first.find("ul").text.strip() == "Keep it stable." and "Print it." in second.text


def test_a_word_file_keeps_its_lists(make, attach):
    file = word_file(("Sort.", "List Number"), ("Print.", "List Number"), ("Hint", "List Bullet"))
    brief = brief_in(make(attach("a3.docx", file))[0])
    assert [each.text for each in brief.find("ol").find_all("li")] == ["Sort.", "Print."]
    assert brief.find_all("ul")[-1].text.strip() == "Hint"


def test_a_word_files_equations_keep_their_structure(make, attach):
    def tag(name, *parts):
        inner = (each if "<" in each else f"<m:r><m:t>{each}</m:t></m:r>" for each in parts)
        return f"<m:{name}>{''.join(inner)}</m:{name}>"

    power = tag("sSup", tag("e", tag("d", tag("e", "-1"))), tag("sup", "n+1"))
    term = tag("f", tag("num", power), tag("den", tag("rad", "<m:deg/>", tag("e", "n"))))
    sigma = tag("naryPr", '<m:chr m:val="∑"/>')
    whole = tag("oMath", tag("nary", sigma, tag("sub", "n=1"), tag("sup", "9"), tag("e", term)))
    document = docx.Document()
    equation = parse_xml(whole.replace("<m:oMath", f"<m:oMath {nsdecls('m')}"))
    document.add_paragraph(JAVA + " ")._p.append(equation)
    folder, _ = make(attach("hw.docx", saved(document)))
    tex = r"∑_{n=1}^{9} \frac{{(-1)}^{n+1}}{\sqrt{n}}"
    assert tex in (folder / "ASSIGNMENT.md").read_text()


def test_a_pdfs_formulas_keep_their_meaning(make, attach):
    page = Canvas(None)

    def write(left, height, text, size=12):
        page.setFont("Helvetica", size)
        page.drawString(left, height, text)
        return left + page.stringWidth(text)

    def bar(left, right, height):
        page.rect(left, height, right - left, 0.4, stroke=0, fill=1)

    write(72, 760, JAVA)
    left = write(72, 700, "Find y =") + 4
    right = write(left, 708, "a + b")
    write(((left + right) / 2) - 3.3, 690, "2")
    bar(left, right, 703)
    base = write(right + 4, 700, "+ 2")
    write(write(write(base, 705, "n+1", 8) + 4, 700, "+ x"), 697, "i", 8)
    left = write(72, 640, "√")
    bar(left, right := write(left, 640, "n + 1"), 652)
    write(right, 640, ", and CO")
    left = write(72, 610, "Call read")
    bar(left + 0.7, left + 4.3, 610)
    left = write(left + 4.3, 610, "all() to get") + 6
    right = write(left, 610, "∑")
    write(left + 2, 622, "n", 8)
    write(left - 1, 598, "i=1", 8)
    write(right + 4, 610, "i")
    bar(72, write(72, 580, "An underlined title"), 578)
    write(82, 566, "and its subtitle")
    page.showPage()
    brief = brief_in(make(attach("hw.pdf", page.getpdfdata()))[0]).text
    assert "y = (a + b)/2 + 2^(n+1) + x_i" in brief and "√(n + 1), and" in brief
    assert "Call read_all() to get ∑_(i=1)^n i" in brief
    assert "title)/" not in brief and "subtitle" in brief


def test_a_pdf_keeps_its_rows_of_numbers_and_loses_its_page_number(make, attach):
    row = " ".join(["1200.5"] * 10)
    page = [(72, 72, 11, JAVA), (72, 120, 11, row), (72, 133, 11, row), (72, 760, 9, "Page 1 of 1")]
    folder, _ = make(attach("hw.pdf", pdf(page)))
    brief = (folder / "ASSIGNMENT.md").read_text()
    assert sum(row in line for line in brief.splitlines()) == 2 and "Page 1" not in brief


def test_a_notebook_is_the_brief_the_starter_and_the_requirements(homeroom):
    write_files(homeroom.folder, {"hw3.ipynb": HOMEWORK})
    result = homeroom.json("create-repo", "--brief", "hw3.ipynb", "--to", "work")
    files = files_in(homeroom.folder / "work")
    assert result["assignment"]["name"] == "Homework 3" and files["hw3.ipynb"].decode() == HOMEWORK
    assert b"Plot the **rainfall**" in files["ASSIGNMENT.md"]
    assert b"pandas" in files["requirements.txt"] and not any("main" in path for path in files)


def test_supplied_code_gets_no_main(make, attach):
    folder, _ = make(f"<p>{JAVA}</p>" + attach("Query.java", "class Query {}", "Finish "))
    assert [each.name for each in folder.rglob("*.java")] == ["Query.java"]


@pytest.mark.parametrize(
    ("words", "is_taken"),
    [
        (f'The starter code is <a href="{STARTER}">here</a>.', True),
        (f"Begin so:</p><pre>git clone {STARTER}.git</pre><p>", True),
        (f'We suggest that you extend <a href="{STARTER}">Albums</a>.', True),
        (f'For reference, see <a href="{STARTER}">this library</a>.', False),
        (f"Our data comes from {STARTER}.", False),
    ],
)
def test_a_repository_is_the_project_only_if_it_is_offered(homeroom, github, make, words, is_taken):
    github.add_repo("course/lab3", {"stats.py": "", "README.md": "Theirs"}, private=False)
    del homeroom.env["GITHUB_TOKEN"]
    folder, _ = make(f"{CODING}<p>{words}</p>")
    assert (folder / "stats.py").exists() == is_taken != (folder / "main.py").exists()


def test_a_starter_that_was_uploaded_twice_is_unpacked_once(make, attach):
    starter = zip_of({"stats.py": ""})
    folder, _ = make(CODING + attach("a.zip", starter) + attach("a-1.zip", starter))
    assert len(list(folder.rglob("stats.py"))) == 1


@pytest.mark.parametrize(
    ("words", "programs", "others"),
    [
        ("Hand in count.c and sort.c, which read their input.", ["count.c", "sort.c"], []),
        ("Hand in stack.c and stack.h.", ["main.c"], ["stack.c"]),
        ("Hand in stack.c, which must work with the provided files.", ["main.c"], ["stack.c"]),
        ("Read demo.c. We have provided a check.c. Then create add.c.", ["add.c"], []),
        ("We provide tests for your add.c.", ["add.c"], []),
    ],
)
def test_the_programs_that_a_brief_names_replace_main(make, words, programs, others):
    folder, _ = make(f"<p>Write this in C, for gcc. {words}</p>")
    made = {each.name: "int main" in each.read_text() for each in folder.glob("*.c")}
    assert made == dict.fromkeys(programs, True) | dict.fromkeys(others, False)


def test_make_test_compiles_every_program(make):
    folder, _ = make("<p>Write this in C, for gcc. Hand in count.c and sort.c.</p>")
    assert subprocess.run(["make", "test"], cwd=folder, capture_output=True).returncode == 0
    assert not subprocess.check_output(["git", "status", "--short"], cwd=folder)
    (folder / "sort.c").write_text("int main(void) { return nothing; }")
    assert subprocess.run(["make", "test"], cwd=folder, capture_output=True).returncode


def test_a_notebooks_style_sheet_is_no_part_of_the_brief(make, attach):
    cells = [("markdown", "<style>\n.a { color: red }\n</style>\n\nPlot it. Add a <style> tag.")]
    folder, _ = make(attach("hw.ipynb", notebook(*cells).encode()))
    brief = (folder / "ASSIGNMENT.md").read_text()
    assert "color" not in brief and "style> tag" in brief.replace("&gt;", ">")


def test_a_starter_that_is_not_public_is_left_out_and_named(github, make):
    github.add_repo("ada/starter", {"stats.py": ""})
    folder, result = make(CODING + "<p>Clone https://github.com/ada/starter first.</p>")
    assert "ada/starter" in result["warnings"][0] and not (folder / "stats.py").exists()


@pytest.mark.parametrize(
    ("words", "route"),
    [
        ("Write a function that sorts a list. Express in words how it works.", "python"),
        ("Write a program that counts the words on this webpage.", "python"),
        ("Describe how you would design a Java class for a bank (no implementation needed).", None),
        ("Design an algorithm for it, and prove that it is right. Show your work.", None),
        ("Let R be a schema. Prove that each key in R is minimal.", None),
    ],
)
def test_one_word_does_not_mislead(make, words, route):
    _, result = make(f"<p>{words}</p>")
    assert route_of(result)[1] == route
    assert any("close call" in each for each in result["warnings"]) or not route


@pytest.mark.parametrize(
    ("words", "files", "language"),
    [
        ("Write a program with a main method, and a class that has toString.", {}, "java"),
        ("Write a program that finds a route, in Prolog.", {}, "prolog"),
        ("Finish the code.", {"proxy.go": "", "test_scripts/run.py": ""}, "go"),
    ],
)
def test_other_languages_are_not_taken_for_python(make, attach, words, files, language):
    _, result = make(f"<p>{words}</p>" + (attach("a.zip", zip_of(files)) if files else ""))
    assert route_of(result) == ("coding", language)


def test_a_verb_makes_no_report_and_a_bad_example_no_stub(make):
    bad = "<p>Here is a bad example:</p><pre>def do_stuff(x):\n    return x</pre>"
    folder, _ = make(f"{CODING}<p>Then report the mean.</p>{bad}")
    assert (
        not (folder / "Report.md").exists() and "do_stuff" not in (folder / "main.py").read_text()
    )
    assert (make(f"{CODING}<p>Also write a short report.</p>")[0] / "Report.md").exists()


@pytest.mark.parametrize(
    ("language", "named", "made", "command"),
    [
        ("Go", "stack.go", "stack.go", "go test"),
        ("Rust", "lib.rs", "src/lib.rs", "cargo test"),
        ("SQL", "q1.sql", "q1.sql", "sqlite3"),
        ("TypeScript", "stack.ts", "stack.ts", "npm test"),
        ("HTML", "about.html", "about.html", "html-validate"),
    ],
)
def test_more_languages_get_their_files_and_a_test_command(make, language, named, made, command):
    folder, result = make(f"<p>Write code in {language}, and submit your code as {named}.</p>")
    assert route_of(result) == ("coding", language.lower()) and (folder / made).exists()
    assert command in (folder / "README.md").read_text()
    assert len((folder / ".gitignore").read_text().splitlines()) > 4
    assert not list(folder.rglob("main.*"))


def test_a_go_project_builds_as_it_is_made(make):
    folder, _ = make("<p>Write a program in Go that prints primes.</p>")
    assert subprocess.run(["go", "vet", "./..."], cwd=folder).returncode == 0


def test_the_wizard_leaves_the_language_to_the_brief(homeroom, canvas):
    canvas.add_assignment(1, 5, description=f"<p>{JAVA}</p>")
    homeroom.run("wizard", "--to", "work", input="1\n5\n\n\ny\n")
    assert (homeroom.folder / "work/Main.java").exists()


def test_a_page_that_only_links_the_handout_is_followed(canvas, make, attach):
    page = canvas.add_page(1, "Lab 3", attach("spec.pdf", JAVA_PDF))
    link = f'<p>See <a href="/courses/1/pages/{page["url"]}">the lab</a>.</p>'
    assert route_of(make(link)[1]) == ("coding", "java")


def test_a_handout_in_two_formats_is_read_once(make, attach):
    folder, _ = make(attach("a3.pdf", JAVA_PDF) + attach("a3.docx", word_file((JAVA, None))))
    assert (folder / "ASSIGNMENT.md").read_text().count("From a3.") == 1


def test_a_text_to_think_about_is_not_the_brief(make, attach):
    _, result = make(attach("turing.pdf", JAVA_PDF, "What do you think of the argument in "))
    assert route_of(result)[0] == "writing"


@pytest.mark.parametrize(
    ("words", "absent"),
    [
        ("Write a function that finds a_(n) from a_(n-1).", "def a_"),
        ("Write a Song class. This class has a <code>play()</code> method.", "def play"),
        ("Fit a line. Do not use any machine learning library.", "sklearn"),
    ],
)
def test_nothing_is_made_that_the_brief_does_not_mean(make, words, absent):
    folder, _ = make(f"<p>Write a Python program. {words}</p>")
    assert absent not in "".join(each.read_text() for each in folder.glob("*.py"))
