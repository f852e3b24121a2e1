"""Seeded random briefs: no word is lost, Notion's limits hold, and generated code parses."""

import ast
import html
import random
import subprocess

import pytest

import readback
from samples import CREATE

AWKWARD = [*"*_`~[]()<>|\\#!&-+=:.\"'$", "**", "1.", "- ", "```", "---", "&amp;", "<b>", "é", "数"]
AWKWARD += ["😀", "\u00a0", "a_b", "www.", "[x]", "](", "<!--", "\n", "  ", "===", "{{x}}"]
INLINE_TAGS = ["b", "i", "s", "u", "code", "span", 'a href="https://example.org/a_(b)?c=1&d"']


class Briefs:
    def __init__(self, seed):
        self.random, self.count = random.Random(seed), 0

    def some(self, make, most):
        return "".join(make() for _ in range(self.random.randint(1, most)))

    def token(self):
        self.count += 1
        word = self.random.choice([f"w{self.count}", f" w{self.count} "])
        return self.random.choice([word, word, self.random.choice(AWKWARD)])

    def text(self):
        text = self.some(self.token, 6)
        # These open equations, whose delimiters are rightly dropped.
        for opener in ("$$", "\\(", "\\["):
            text = text.replace(opener, " ")
        return html.escape(text) + "<!---->"

    def inline(self, depth=0):
        roll = self.random.random()
        if roll < 0.5 or depth > 2:
            return self.text()
        if roll < 0.58:
            return "<br>"
        tag = self.random.choice(INLINE_TAGS)
        return f"<{tag}>{self.some(lambda: self.inline(depth + 1), 3)}</{tag.split()[0]}>"

    def block(self, depth=0):
        def inside():
            return self.some(self.inline, 2) + self.some(lambda: self.block(depth + 1), 2)

        def cell():
            span = self.random.choice(["", "", "", "", " colspan=2", " rowspan=2"])
            return f"<td{span}>{inside() if self.random.random() < 0.1 else self.inline()}</td>"

        kinds = ["p", "p", "h2", "h6", "pre", "hr"]
        kind = self.random.choice(kinds + ["ul", "ol", "blockquote", "table"] * (depth < 4))
        if kind in ("ul", "ol"):
            style = self.random.choice(["", "", " start=9", " type=a"])
            return f"<{kind}{style}>{self.some(lambda: f'<li>{inside()}</li>', 3)}</{kind}>"
        if kind == "table":
            return f"<table>{self.some(lambda: f'<tr>{self.some(cell, 3)}</tr>', 3)}</table>"
        content = {"blockquote": inside, "pre": self.text, "hr": str}.get(kind)
        return f"<{kind}>{content() if content else self.some(self.inline, 4)}</{kind}>"


def characters(page):
    return "".join(readback.visible_text(page).split())


def styled(page, *tags):
    nodes = page.find_all(string=True)
    return "".join("".join(readback.visible_text(n).split()) for n in nodes if n.find_parent(tags))


def is_subsequence(wanted, found):
    remaining = iter(found)
    return all(character in remaining for character in wanted)


@pytest.mark.parametrize("seed", range(40))
def test_markdown_reads_back_as_the_same_characters_and_structure(make, seed):
    briefs = Briefs(seed)
    brief = "".join(briefs.block() for _ in range(12))
    folder, _ = make(brief, "--assignment-type", "writing")
    markdown = (folder / "ASSIGNMENT.md").read_text().split("\n***\n", 1)[1]
    source, page = readback.parse_html(brief), readback.render_markdown(markdown)
    assert characters(page) == characters(source)
    assert styled(page, "strong") == styled(source, "b")
    assert styled(page, "em") == styled(source, "i")
    assert readback.item_depths(page) == readback.item_depths(source)
    assert readback.table_shapes(page) == readback.table_shapes(source)


OVERSIZED = [
    "<p>" + "😀" * 2500 + "</p>",
    "<p>" + "<b>a</b><i>b</i>" * 130 + "</p>",
    "<h2>" + "數" * 230_000 + "</h2>",
    "<pre>" + '"\\' * 150_000 + "</pre>",
    "<p>\\(" + "x+" * 600 + "\\) and</p>",
    f'<p><a href="https://example.org/{"a" * 2100}">long</a> <a href="http://a b">odd</a></p>',
    "<ul>" + ("<li>a<ul>" + "<li>b</li>" * 60 + "</ul></li>") * 30 + "</ul>",
    "<ul><li>a<ul><li>b<table><tr><td>c</td></tr></table></li></ul></li></ul>",
    "<table><tr><td>" + "<b>a</b><i>b</i>" * 60 + "</td></tr></table>",
    "<table>" + f"<tr><td>{'x' * 9000}</td></tr>" * 70 + "</table>",
    '<pre><code class="language-klingon">x</code></pre>',
]


@pytest.mark.parametrize("seed", range(22))
def test_notion_accepts_any_brief_and_loses_nothing(homeroom, canvas, notion, seed):
    briefs = Briefs(seed)
    brief = briefs.some(briefs.block, 8) + OVERSIZED[seed % len(OVERSIZED)] + briefs.block()
    canvas.add_assignment(1, description=brief)
    page = homeroom.json(*CREATE, "--assignment-type", "writing")["artifacts"][0]["id"]
    wanted = characters(readback.parse_html(brief.replace("\\(", "").replace("\\) and", "")))
    assert is_subsequence(wanted, notion.text(page))
    assert {request.status for request in notion.requests} == {200}


NAMES = ["area", "class", "None", "if", "function", "_x", "a.b", "1st", "été", "TRUE", "main", "x"]
ARGUMENTS = ["a", "a", "b=1", "c: int", "*rest", "**more", "lambda", "3", "'s'", "d=[", "...", "*"]
ARGUMENTS += ["e=007", 'f="\\"', "g: list[int]", "h: Missing", "in", "i=1_", "/", "j=NULL", "k.l"]
MODULES = ["os", "class", "a..b", "__future__", "course_lib", ".", "numpy", "os.path", "x y"]


def code_heavy_brief(seed):
    pick = random.Random(seed).choice

    def call():
        arguments = ", ".join(pick(ARGUMENTS) for _ in range(pick(range(6))))
        return f"{pick(NAMES)}{pick(['', '_2', '_3'])}({arguments})"

    forms = [
        lambda: f"<p>Implement <code>{html.escape(call())}</code>.</p>",
        lambda: f"<p>Write a function named {pick(NAMES)} in {pick(NAMES)}.{pick(['py', 'R'])}</p>",
        lambda: f"<pre>def {html.escape(call())}:</pre>",
        lambda: f"<pre>{html.escape(call().replace('(', ' <- function(', 1))}</pre>",
        lambda: f"<pre>import {pick(MODULES)}{pick(['', ' as ' + pick(NAMES)])}</pre>",
        lambda: f"<pre>from {pick(MODULES)} import {pick([*NAMES, '*', 'annotations'])}</pre>",
        lambda: (
            f"<p>{html.escape(pick(AWKWARD) + pick([chr(34) * 3, 'coding: x', chr(0x2028)]))}</p>"
        ),
    ]
    return pick(['"""', "\\", "coding: nope", "\\N"]), "".join(pick(forms)() for _ in range(40))


@pytest.mark.parametrize("seed", range(20))
def test_generated_python_compiles(make, seed):
    title, brief = code_heavy_brief(seed)
    folder, _ = make(brief, "--assignment-type", "coding", "--language", "python", name=title)
    functions = 0
    for path in folder.rglob("*.py"):
        compile(path.read_bytes(), path, "exec")
        tree = ast.parse(path.read_bytes(), feature_version=(3, 10))
        functions += sum(isinstance(node, ast.FunctionDef) for node in tree.body)
    assert functions > 2


@pytest.mark.parametrize("seed", range(8))
def test_generated_r_loads(make, seed):
    title, brief = code_heavy_brief(seed)
    folder, _ = make(brief, "--assignment-type", "coding", "--language", "r", name=title)
    script = "for (f in list.files(pattern = '[.]R$')) source(f); stopifnot(length(lsf.str()) > 1)"
    subprocess.run(["Rscript", "-e", script], cwd=folder, check=True)
