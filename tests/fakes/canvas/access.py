"""Decides what a caller may see."""

import re
from datetime import UTC, datetime

from .errors import not_found, not_permitted
from .school import SHARD_SPAN


def lookup(records, text):
    """Finds a record by the id in a path, which may be written `shard~id`."""
    match = re.fullmatch(r"(?:([0-9]+)~)?([0-9]+)", text)
    record = match and records.get(int(match[1] or 0) * SHARD_SPAN + int(match[2]))
    if not record:
        raise not_found()
    return record


def enrollment(course, user):
    """Returns the user's role and state, or None."""
    return course.enrollments.get(user["id"], course.everyone)


def is_staff(course, user):
    return enrollment(course, user)[0] in ("teacher", "ta", "designer")


def open_course(canvas, request, course_id):
    course = lookup(canvas.courses, course_id)
    if course.restricted or not enrollment(course, request.caller):
        raise not_permitted(canvas)
    return course


def published(course, user, records):
    return [row for row in records if row["published"] or is_staff(course, user)]


def includes(request):
    # A scoped developer key ignores them without a word.
    return request.query.get("include[]", []) if request.caller.allow_includes else []


def lock_info(canvas, record):
    """Returns why a student is locked out, or None. `can_view` means the text stays readable."""
    now = canvas.now or datetime.now(UTC)
    info = {"asset_string": f"{record.kind.lower()}_{record.get('id') or record['page_id']}"}
    if record.locked:
        return info | {"context_module": {"id": 1, "name": "Locked module"}}
    if (unlock_at := record.get("unlock_at")) and now < datetime.fromisoformat(unlock_at):
        return info | {"unlock_at": unlock_at}
    if (lock_at := record.get("lock_at")) and now > datetime.fromisoformat(lock_at):
        return info | {"lock_at": lock_at, "can_view": True}
    return None


def lock_fields(canvas, course, user, record):
    """Returns the fields that describe a lock, and whether it hides the content."""
    info = None if course and is_staff(course, user) else lock_info(canvas, record)
    if not info:
        return {"locked_for_user": False}, False
    explanation = f"This {record.kind.lower()} is locked."
    fields = {"locked_for_user": True, "lock_info": info, "lock_explanation": explanation}
    return fields, not info.get("can_view")
