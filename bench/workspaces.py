"""Makes every brief a folder and a Notion page: scripts/bench workspaces BRIEFS.jsonl DIR

Counts the briefs whose words, tables and nested lists survive, and the projects whose own README
commands pass. The folders stay in DIR, to be looked at.
"""

import argparse
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import readback
from driver import Homeroom
from fakes import FakeCanvas, FakeNotion
from routing import load_briefs, publish


def notion_tables(blocks):
    for block in blocks:
        if block["type"] == "table":
            yield len(block["children"])
        yield from notion_tables(block["children"])


def notion_depths(blocks, depth=0):
    for block in blocks:
        is_item = block["type"] in ("bulleted_list_item", "numbered_list_item", "to_do")
        if is_item:
            yield depth + 1
        yield from notion_depths(block["children"], depth + is_item)


def compare(source, page, notion, page_id):
    words = readback.visible_text(source)
    tree = notion.tree(page_id)
    checks = {
        "every word, Markdown": not readback.first_lost_word(words, readback.visible_text(page)),
        "every word, Notion": not readback.first_lost_word(words, notion.text(page_id)),
    }
    if source.find("table"):
        checks["tables, Markdown"] = readback.table_shapes(page) == readback.table_shapes(source)
        rows = [len(table.find_all("tr")) for table in source.find_all("table")]
        checks["tables, Notion"] = list(notion_tables(tree)) == rows
    depths = readback.item_depths(source)
    if max(depths, default=0) > 1:
        # The list of facts comes before the brief.
        checks["nested lists, Markdown"] = readback.item_depths(page)[-len(depths) :] == depths
        checks["nested lists, Notion"] = list(notion_depths(tree)) == depths
    return checks


def run_readme(folder, shared_venv):
    # One virtual environment serves all the projects, to install each library once.
    if (folder / "requirements.txt").exists():
        shared_venv.mkdir(exist_ok=True)
        (folder / ".venv").symlink_to(shared_venv)
    commands = readback.readme_commands(folder, "Set up", "Run", "Test")
    result = readback.run_shell(commands.replace("venv .venv", f"venv {shared_venv}"), folder)
    return result.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("briefs")
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--no-run", action="store_true", help="do not run the projects")
    options = parser.parse_args()
    options.folder.mkdir(parents=True)

    passed, total, seconds = Counter(), Counter(), []
    with FakeCanvas() as canvas, FakeNotion() as notion:
        notion.budget = None
        homeroom = Homeroom(options.folder)
        homeroom.use_canvas(canvas)
        homeroom.use_notion(notion)
        for number, (brief, flags) in enumerate(publish(canvas, load_briefs(options.briefs))):
            folder = options.folder / f"{number:03}"
            start = time.perf_counter()
            route = homeroom.json("create-repo", *flags, "--to", folder)["route"]
            seconds.append(time.perf_counter() - start)
            as_text = ["--assignment-type", "writing", "--notion-content-mode", "text"]
            page_id = homeroom.json("create-repo", *flags, *as_text)["artifacts"][0]["id"]

            source = readback.parse_html(brief["description"])
            first = source.body.find(True)
            # The page's title stands for a first heading that repeats it.
            if first and first.name[0] == "h" and first.get_text().split() == brief["name"].split():
                first.decompose()
            page = readback.render_markdown((folder / "ASSIGNMENT.md").read_text())
            checks = {"workspaces": True, **compare(source, page, notion, page_id)}
            if route["language"] in ("python", "r") and not options.no_run:
                works = run_readme(folder, options.folder / "venv")
                checks[f"README commands, {route['language']}"] = works
            total.update(checks.keys())
            passed.update(name for name, good in checks.items() if good)
            for name in (name for name, good in checks.items() if not good):
                print(f"{folder.name} {brief['name']}: failed {name}", file=sys.stderr)

    for name in sorted(total):
        print(f"{name}: {passed[name]} of {total[name]}")
    median, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    print(f"create-repo --to: median {median:.0f} ms, worst {worst:.0f} ms")
    sys.exit(passed != total)


if __name__ == "__main__":
    main()
