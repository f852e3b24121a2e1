"""Inputs that several test files share."""

import io
import zipfile
from datetime import UTC, datetime, timedelta

CREATE = ("create-repo", "--course-id", 1)
CODING = "<p>Write a Python program. Implement <code>mean(xs)</code>.</p>"
WRITING = "<p>Write an essay of 500 words, and cite your sources.</p>"
PNG = b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\xff\xfe"
RUBRIC = [
    {
        "description": "Thesis",
        "long_description": "Arguable &amp; clear<br/>on page one",
        "points": 7.5,
        "ratings": [
            {"description": "Strong", "points": 7.5},
            {"description": "Absent", "points": 0},
        ],
    }
]


def in_days(days):
    return (datetime.now(UTC) + timedelta(days=days)).strftime("%Y-%m-%dT%H:%M:%SZ")


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def nested_list(depth):
    return f"<ol><li>level{depth}{nested_list(depth - 1)}</li></ol>" if depth else ""


def only(items):
    (item,) = items
    return item


def walk(blocks):
    for block in blocks:
        yield block
        yield from walk(block["children"])
