"""The users and course content that a test puts into Canvas."""

import itertools
import mimetypes
import re
import secrets
from html import escape
from urllib.parse import quote_plus

SHARD_SPAN = 10**13
STAMP = "2026-01-05T09:00:00Z"
ITEM_FIELDS = ("title", "name", "display_name")


class Record(dict):
    """The fields Canvas shows, as a dict; what only the server knows, as attributes."""

    def __init__(self, fields, **private):
        super().__init__(fields)
        vars(self).update(private)


class School:
    """Every `add_` returns the live record, and takes a course as a record or an id."""

    def __init__(self, shard):
        self.users = {}  # By token.
        self.courses = {}
        self.files = {}
        self._ids = itertools.count(shard * SHARD_SPAN + 900_001)

    def add_user(
        self,
        token,
        id=None,
        name="Ada Student",
        time_zone="America/New_York",
        scopes=None,
        allow_includes=True,
        **fields,
    ):
        """`scopes` limits the token to routes such as `url:GET|/api/v1/courses/:id`."""
        first, _, last = name.rpartition(" ")
        user = {
            "id": id or next(self._ids),
            "name": name,
            "short_name": name,
            "sortable_name": f"{last}, {first}" if first else last,
            "locale": None,
        }
        self.users[token] = Record(
            user | fields, time_zone=time_zone, scopes=scopes, allow_includes=allow_includes
        )
        return self.users[token]

    def add_course(
        self,
        id=None,
        name="Data Structures",
        users=None,
        enrollment_state="active",
        restricted=False,
        hidden_tabs=(),
        **fields,
    ):
        """Enrols `users` as students; None means everyone, including users added later."""
        course = {
            "id": id or next(self._ids),
            "name": name,
            "course_code": "CS 201",
            "account_id": 1,
            "enrollment_term_id": 1,
            "workflow_state": "available",
            "start_at": None,
            "end_at": None,
            "time_zone": "America/New_York",
        }
        course = Record(
            course | fields,
            everyone=("student", enrollment_state) if users is None else None,
            enrollments={},
            restricted=restricted,
            hidden_tabs=set(hidden_tabs),
            assignments={},
            modules={},
            pages={},
            discussions={},
        )
        self.courses[course["id"]] = course
        for user in users or ():
            self.enroll(user, course, state=enrollment_state)
        return course

    def enroll(self, user, course, role="student", state="active"):
        user_id = user["id"] if isinstance(user, dict) else user
        self._course(course).enrollments[user_id] = role, state

    def add_assignment(
        self, course, id=None, name="Homework", locked=False, submission=None, **fields
    ):
        """`locked` puts it in a locked module; `unlock_at` and `lock_at` lock it by date."""
        course, id = self._course(course), id or next(self._ids)
        assignment = {
            "id": id,
            "course_id": course["id"],
            "name": name,
            "description": "<p>Do the work.</p>",
            "due_at": None,
            "unlock_at": None,
            "lock_at": None,
            "created_at": STAMP,
            "updated_at": STAMP,
            "points_possible": 100.0,
            "grading_type": "points",
            "submission_types": ["online_upload"],
            "allowed_attempts": -1,
            "assignment_group_id": 1,
            "position": len(course.assignments) + 1,
            "published": True,
            "html_url": f"{self.url}/courses/{course['id']}/assignments/{id}",
        }
        if "rubric" in fields:
            fields |= _rubric_fields(fields)
        course.assignments[id] = Record(
            assignment | fields,
            kind="Assignment",
            locked=locked,
            submission=submission or {},
            submissions={},
        )
        return course.assignments[id]

    def add_page(self, course, title="Notes", body="<p>Read this.</p>", locked=False, **fields):
        course = self._course(course)
        slug = fields.get("url") or re.sub(r"\W+", "-", title.lower()).strip("-")
        page = {
            "page_id": next(self._ids),
            "url": slug,
            "title": title,
            "body": body,
            "created_at": STAMP,
            "updated_at": STAMP,
            "published": True,
            "front_page": False,
            "html_url": f"{self.url}/courses/{course['id']}/pages/{slug}",
        }
        course.pages[slug] = Record(page | fields, kind="Page", locked=locked)
        return course.pages[slug]

    def add_discussion(self, course, title="Questions", message="<p>Ask here.</p>", **fields):
        topic = {"id": next(self._ids), "title": title, "message": message, "published": True}
        record = Record(topic | {"assignment_id": None} | fields, kind="Discussion")
        self._course(course).discussions[topic["id"]] = record
        return record

    def add_file(
        self,
        course,
        id=None,
        name="notes.txt",
        content=b"notes\n",
        content_type=None,
        locked=False,
        **fields,
    ):
        """A file with no course is a user's own, which only `/files/:id` finds."""
        content = content.encode() if isinstance(content, str) else content
        file = {
            "id": id or next(self._ids),
            "folder_id": 1,
            "display_name": name,
            "filename": quote_plus(name),
            "content-type": content_type or mimetypes.guess_type(name)[0] or "unknown/unknown",
            "size": len(content),
            "created_at": STAMP,
            "updated_at": STAMP,
            "hidden": False,
        }
        file = Record(
            file | fields,
            kind="File",
            course=None if course is None else self._course(course),
            content=content,
            locked=locked,
            verifier=secrets.token_hex(20),
            owner=None,  # Whoever uploaded it.
            pending=False,
        )
        self.files[file["id"]] = file
        return file

    def add_module(self, course, id=None, name="Week 1", items=(), **fields):
        """An item is an assignment, page or file record, or a plain dict of item fields."""
        course, id = self._course(course), id or next(self._ids)
        rows = [self._item(course, id, n, item) for n, item in enumerate(items, start=1)]
        module = {
            "id": id,
            "name": name,
            "position": len(course.modules) + 1,
            "unlock_at": None,
            "state": "unlocked",
            "prerequisite_module_ids": [],
            "items_count": len(rows),
            "items_url": f"{self.url}/api/v1/courses/{course['id']}/modules/{id}/items",
        }
        course.modules[id] = Record(module | fields, rows=rows)
        return course.modules[id]

    def file_link(self, file, text=None):
        """The anchor Canvas's editor writes for a file."""
        text = escape(text or file["display_name"])
        return f'<a class="instructure_file_link" {self._target(file, "href", "")}>{text}</a>'

    def file_image(self, file, alt=""):
        return f'<img alt="{escape(alt)}" {self._target(file, "src", "/preview")}>'

    def _target(self, file, attribute, suffix):
        path = f"/files/{file['id']}"
        if file.course:
            path = f"/courses/{file.course['id']}{path}"
        query = [f"verifier={file.verifier}"] if self.verifiers else []
        query += [] if suffix else ["wrap=1"]
        url = f"{self.url}{path}{suffix}?{'&amp;'.join(query)}".rstrip("?")
        api = f'data-api-endpoint="{self.url}/api/v1{path}" data-api-returntype="File"'
        return f'{attribute}="{url}" {api}'

    def _course(self, course):
        return course if isinstance(course, Record) else self.courses[course]

    def _item(self, course, module_id, position, content):
        id, base = next(self._ids), f"courses/{course['id']}"
        item = {
            "id": id,
            "module_id": module_id,
            "position": position,
            "indent": 0,
            "html_url": f"{self.url}/{base}/modules/items/{id}",
        }
        if not isinstance(content, Record):
            return item | content
        is_page = content.kind == "Page"
        key = content["url" if is_page else "id"]
        return item | {
            "type": content.kind,
            "title": next(content[name] for name in ITEM_FIELDS if name in content),
            "page_url" if is_page else "content_id": key,
            "url": f"{self.url}/api/v1/{base}/{content.kind.lower()}s/{key}",
        }


def _rubric_fields(given):
    """Fills in what a test leaves out of a rubric, and the fields that come with one."""
    rubric = []
    for number, criterion in enumerate(given["rubric"], start=1):
        defaults = {
            "id": f"_{number}",
            "points": 10.0,
            "description": f"Criterion {number}",
            "long_description": "",
            "criterion_use_range": False,
            "ignore_for_scoring": False,
        }
        ratings = [
            {"id": f"_{number}_{n}", "long_description": ""} | rating
            for n, rating in enumerate(criterion.get("ratings", ()), start=1)
        ]
        rubric.append(defaults | criterion | {"ratings": ratings})
    total = sum(row["points"] or 0 for row in rubric if not row["ignore_for_scoring"])
    settings = {"id": 1, "title": "Rubric", "points_possible": total}
    return (
        {"rubric_settings": settings, "use_rubric_for_grading": False} | given | {"rubric": rubric}
    )
