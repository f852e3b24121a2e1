"""Routes for file metadata and downloads, and the host that downloads redirect to."""

import secrets
from dataclasses import dataclass

from ..messages import HTML, Refusal, Reply
from ..routes import Routes
from ..server import FakeServer
from .access import enrollment, lock_fields, lock_info, lookup, open_course
from .errors import not_found, not_permitted
from .forms import read_parts
from .paging import paged

SIGN_IN_PAGE = "<!DOCTYPE html><html><title>Log In to Canvas</title><form></form></html>"

route = Routes()
store_route = Routes()


@dataclass
class Upload:
    canvas: FakeServer
    user: dict
    name: str
    params: dict


class FileStore(FakeServer):
    """Another origin, which must never be shown the Canvas token."""

    routes = store_route

    def __init__(self):
        super().__init__()
        self.signed = {}
        self.uploads = {}  # By ticket, which serves once.

    @property
    def saw_authorization(self):
        return any("Authorization" in request.headers for request in self.requests)

    def sign(self, file):
        signature = secrets.token_hex(16)
        self.signed[signature] = file
        return f"{self.url}/attachments/{file['id']}?signature={signature}"


@store_route("GET", "/attachments/:id")
def serve_file(store, request, id):
    file = store.signed.get(request.param("signature"))
    if not file or str(file["id"]) != id:
        raise Refusal(403, "Access denied")
    return Reply(200, file.content, {"Content-Type": file["content-type"]})


@store_route("POST", "/uploads")
def take_upload(store, request):
    if not (upload := store.uploads.pop(request.param("ticket"), None)):
        raise Refusal(403, "The upload has expired")
    *params, (last, content) = read_parts(request) or [(None, None)]
    if last != "file" or {name: value.decode() for name, value in params} != upload.params:
        raise Refusal(400, "The parameters were changed, or the file is not last")
    canvas = upload.canvas
    file = canvas.add_file(None, name=upload.name, content=content)
    file.owner, file.pending = upload.user, canvas.upload_status != 201
    url = f"{canvas.url}/api/v1/files/{file['id']}"
    if file.pending:
        url += f"/create_success?uuid={file.verifier}"
    return Reply(canvas.upload_status, "", {"Location": url})


@route("GET", "/api/v1/courses/:course_id/files")
def list_files(canvas, request, course_id):
    course = open_course(canvas, request, course_id)
    if "files" in course.hidden_tabs:
        raise not_permitted(canvas)
    files = [f for f in canvas.files.values() if f.course is course and not f["hidden"]]
    return paged(canvas, request, [metadata(canvas, request, file) for file in files])


@route("GET", "/api/v1/courses/:course_id/files/:id")
def get_course_file(canvas, request, course_id, id):
    course = open_course(canvas, request, course_id)
    file = lookup(canvas.files, id)
    if file.course is not course:
        raise not_found()
    return metadata(canvas, request, file)


@route("GET", "/api/v1/files/:id")
def get_file(canvas, request, id):
    file = lookup(canvas.files, id)
    if not _may_read(request.caller, file):
        raise not_permitted(canvas)
    return metadata(canvas, request, file)


@route("GET", "/files/:id/download")
@route("GET", "/courses/:course_id/files/:id/download")
@route("GET", "/courses/:course_id/files/:id/preview")
def download(canvas, request, id, course_id=None):
    file = lookup(canvas.files, id)
    user = canvas.users.get(request.token)
    if user and _may_read(user, file):
        _, locked = lock_fields(canvas, file.course, user, file)
    elif canvas.verifiers and request.param("verifier") == file.verifier:
        locked = lock_info(canvas, file)
    elif user:
        raise not_permitted(canvas)
    else:
        return Reply(200, SIGN_IN_PAGE, {"Content-Type": HTML})
    if locked:
        raise not_permitted(canvas)
    return Reply(302, "", {"Location": canvas.store.sign(file)})


def _may_read(user, file):
    return not file.course or (enrollment(file.course, user) and not file.course.restricted)


def metadata(canvas, request, file):
    lock, hidden = lock_fields(canvas, file.course, request.caller, file)
    url = f"{canvas.url}/files/{file['id']}/download?download_frd=1"
    if canvas.verifiers:
        url += f"&verifier={file.verifier}"
    return lock | {"url": "" if hidden else url} | file
