"""Routes with which a student uploads files, hands in work and reads it back."""

import secrets
from urllib.parse import urlsplit

from ..messages import Refusal, Reply
from ..routes import Routes
from .access import enrollment, lock_info, lookup, open_course, published
from .errors import messages, not_found, not_permitted
from .files import Upload, metadata
from .forms import read_form
from .submissions import show

SUBMISSIONS = "/api/v1/courses/:course_id/assignments/:id/submissions"

route = Routes()


@route("GET", f"{SUBMISSIONS}/self")
def get_own(canvas, request, course_id, id):
    assignment = _open(canvas, request, course_id, id, not_found())
    return show(canvas, request, canvas.submission(assignment, request.caller))


@route("POST", f"{SUBMISSIONS}/self/files")
def start_upload(canvas, request, course_id, id):
    assignment = _open(canvas, request, course_id, id, not_permitted(canvas))
    form = read_form(request)
    if lock_info(canvas, assignment):
        raise not_permitted(canvas)
    if not (name := form.get("name")) or not str(form.get("size", "")).isdecimal():
        raise Refusal(400, {"message": "name and size are required"})
    if not _allows(assignment, name):
        raise Refusal(400, {"message": "filetype not allowed"})
    ticket = secrets.token_hex(16)
    params = {"filename": name, "key": f"a b/{ticket}+=", "Policy": secrets.token_urlsafe()}
    canvas.store.uploads[ticket] = Upload(canvas, request.caller, name, params)
    url = f"{canvas.store.url}/uploads?ticket={ticket}"
    return {"upload_url": url, "upload_params": params, "file_param": "file"}


@route("GET", "/api/v1/files/:id/create_success")
def confirm_upload(canvas, request, id):
    file = lookup(canvas.files, id)
    if request.param("uuid") != file.verifier:
        raise not_found()
    file.pending = False
    return metadata(canvas, request, file)


@route("POST", SUBMISSIONS)
def hand_in(canvas, request, course_id, id):
    assignment = _open(canvas, request, course_id, id, not_permitted(canvas))
    given = read_form(request).get("submission", {})
    kind = given.get("submission_type")
    back = Reply(302, "", {"Location": assignment["html_url"]})
    if lock_info(canvas, assignment):
        if canvas.locked_redirects:
            return back
        raise not_permitted(canvas)
    if kind not in assignment["submission_types"]:
        raise Refusal(400, {"message": "Invalid submission[submission_type] given"})
    submission, allowed = (
        canvas.submission(assignment, request.caller),
        assignment["allowed_attempts"],
    )
    if 0 < allowed <= (submission["attempt"] or 0) - (submission.get("extra_attempts") or 0):
        raise Refusal(400, {"errors": {"attempt": [{"message": "too many attempts"}]}})

    if kind == "online_upload":
        work = {"files": _own_files(canvas, request, assignment, given.get("file_ids", []))}
    elif kind == "online_url":
        if urlsplit(given.get("url", "")).scheme not in ("http", "https"):
            raise Refusal(400, {"errors": {"url": [{"message": "is not a valid URL"}]}})
        work = {"url": given["url"]}
    elif kind == "online_text_entry":
        if not given.get("body", "").strip():
            return back
        work = {"body": given["body"]}
    else:
        raise Refusal(400, messages("Invalid submission[submission_type] given"))
    return Reply(201, show(canvas, request, canvas.hand_in(assignment, request.caller, **work)))


def _open(canvas, request, course_id, id, unless_student):
    course = open_course(canvas, request, course_id)
    assignment = lookup(course.assignments, id)
    if not published(course, request.caller, [assignment]):
        raise not_permitted(canvas)
    if enrollment(course, request.caller)[0] != "student":
        raise unless_student
    return assignment


def _allows(assignment, name):
    allowed = assignment.get("allowed_extensions")
    return not allowed or ("." in name and name.rpartition(".")[2].lower() in allowed)


def _own_files(canvas, request, assignment, ids):
    """Bad ids among good ones are dropped without a word."""
    found = [canvas.files.get(int(id)) for id in ids if str(id).isdecimal()]
    files = [file for file in found if file and file.owner is request.caller and not file.pending]
    if not files:
        raise Refusal(400, {"message": "No valid file ids given"})
    if not all(_allows(assignment, file["display_name"]) for file in files):
        raise Refusal(400, {"message": "Invalid file type"})
    return files
