"""Reads generated workspaces with other people's parsers, and runs their READMEs."""

import re
import subprocess

import cmarkgfm
from bs4 import BeautifulSoup
from cmarkgfm.cmark import Options

INLINE = {"a", "b", "code", "del", "em", "i", "ins", "kbd", "mark", "s", "span", "strong"}
INLINE |= {"sub", "sup", "u", "font", "label"}


def parse_html(html):
    return BeautifulSoup(html, "html5lib")


def render_markdown(markdown):
    """The page that GitHub's own parser makes of it."""
    if isinstance(markdown, bytes):
        markdown = markdown.decode()
    return parse_html(
        cmarkgfm.markdown_to_html_with_extensions(
            markdown,
            options=Options.CMARK_OPT_UNSAFE,
            extensions=["table", "strikethrough", "autolink", "tasklist", "tagfilter"],
        )
    )


def visible_text(node):
    if isinstance(node, str):
        return node if type(node).__name__ == "NavigableString" else ""
    inside = "".join(visible_text(child) for child in node.children)
    return inside if node.name in INLINE else f" {inside} "


def first_lost_word(wanted, found):
    """None if every word of `wanted` is in `found`, in order."""
    remaining = iter(re.findall(r"\w+", found))
    return next((word for word in re.findall(r"\w+", wanted) if word not in remaining), None)


def table_shapes(page):
    """The filled cells in each row. Markdown pads short rows, and may add an empty header."""

    def filled(parent, *tags):
        return [node for node in parent.find_all(tags) if node.get_text(strip=True)]

    tables = filled(page, "table")
    return [[len(filled(row, "td", "th")) for row in filled(table, "tr")] for table in tables]


def item_depths(page):
    items = [item for item in page.find_all("li") if item.get_text(strip=True)]
    return [len(item.find_parents(["ul", "ol"])) for item in items]


def readme_commands(folder, *sections):
    readme = (folder / "README.md").read_text()
    found = dict(re.findall(r"^## ([^\n]+)\n\n```sh\n(.*?)```", readme, re.M | re.S))
    return "".join(found.get(section, "") for section in sections)


def run_shell(commands, folder, env=None):
    assert commands.strip(), f"{folder} has no such commands"
    return subprocess.run(
        ["bash", "-ec", commands], cwd=folder, env=env, capture_output=True, text=True
    )
