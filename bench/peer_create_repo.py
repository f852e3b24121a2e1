"""The peer of create_repo.py: the next assignment, as one commit, with the usual Python libraries.

It does the least that it can: no routing, no scaffold, and nothing to make a second run safe.
"""

import argparse
import base64
import os
import re
from datetime import UTC, datetime

from canvasapi import Canvas
from canvasapi.course import Course
from github import Auth, Github, InputGitTreeElement
from markdownify import markdownify


class BearerToken(Auth.Token):
    token_type = "Bearer"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course_id", type=int)
    course_id = parser.parse_args().course_id

    canvas = Canvas(os.environ["CANVAS_API_URL"], os.environ["CANVAS_API_TOKEN"])
    course = Course(canvas._Canvas__requester, {"id": course_id})  # saves fetching the course
    upcoming = [each for each in course.get_assignments() if each.due_at_date > datetime.now(UTC)]
    assignment = min(upcoming, key=lambda each: each.due_at_date)
    file_ids = set(re.findall(r"/files/(\d+)", assignment.description))
    linked = {f.display_name: f.get_contents(binary=True) for f in map(course.get_file, file_ids)}

    github = Github(
        base_url=os.environ["GITHUB_API_URL"],
        auth=BearerToken(os.environ["GITHUB_TOKEN"]),
        seconds_between_requests=None,
        seconds_between_writes=None,
    )
    name = re.sub(r"[^a-z0-9]+", "-", assignment.name.lower())
    repository = github.get_user().create_repo(name, private=True, auto_init=True)
    texts = {"ASSIGNMENT.md": markdownify(assignment.description), "main.py": "def main(): ...\n"}
    entries = {path: {"content": text} for path, text in texts.items()}
    for path, content in linked.items():
        try:
            entries[path] = {"content": content.decode()}
        except UnicodeDecodeError:
            blob = repository.create_git_blob(base64.b64encode(content).decode(), "base64")
            entries[path] = {"sha": blob.sha}

    branch = repository.get_git_ref(f"heads/{repository.default_branch}")
    parent = repository.get_git_commit(branch.object.sha)
    tree = repository.create_git_tree(
        [InputGitTreeElement(path, "100644", "blob", **entry) for path, entry in entries.items()]
    )
    branch.edit(repository.create_git_commit("Add the brief", tree, [parent]).sha)


if __name__ == "__main__":
    main()
