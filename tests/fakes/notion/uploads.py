"""Routes for single-part file uploads."""

import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.parser import HeaderParser

from ..messages import Unsupported
from ..routes import Routes
from .errors import at_most, expect, invalid, one_of, parse_id, read_body, refuse

MAX_NAME_BYTES = 900
MAX_SINGLE_PART_BYTES = 20 * 1024 * 1024

_OFFICE = "application/vnd.openxmlformats-officedocument"
TYPES = {
    **{name: f"image/{name}" for name in ("png", "gif", "jpeg", "webp", "tiff", "heic")},
    **{name: f"application/{name}" for name in ("pdf", "json", "zip")},
    **{name: f"text/{name}" for name in ("csv", "html")},
    "jpg": "image/jpeg",
    "tif": "image/tiff",
    "svg": "image/svg+xml",
    "ico": "image/vnd.microsoft.icon",
    "mp3": "audio/mpeg",
    "m4a": "audio/mp4",
    "ogg": "audio/ogg",
    "wav": "audio/wav",
    "mp4": "video/mp4",
    "mov": "video/quicktime",
    "webm": "video/webm",
    "txt": "text/plain",
    "md": "text/markdown",
    "tar": "application/x-tar",
    "gz": "application/gzip",
    "doc": "application/msword",
    "xls": "application/vnd.ms-excel",
    "ppt": "application/vnd.ms-powerpoint",
    "docx": f"{_OFFICE}.wordprocessingml.document",
    "xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    "pptx": f"{_OFFICE}.presentationml.presentation",
}
SUITS = {"image": "image/", "audio": "audio/", "video": "video/", "pdf": "application/pdf"}

route = Routes()


@dataclass
class Upload:
    filename: str | None
    content_type: str | None
    content: bytes | None = field(default=None, repr=False)
    status: str = "pending"  # A test may set "expired".
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    expiry: datetime = field(default_factory=lambda: datetime.now(UTC) + timedelta(hours=1))

    def check_suits(self, block_kind):
        if self.status != "uploaded":
            raise refuse(400, f"File upload {self.id} has the status `{self.status}`.")
        if not self.content_type.startswith(SUITS.get(block_kind, "")):
            raise refuse(400, f"A {self.content_type} file does not suit a {block_kind} block.")


@route("POST", "/file_uploads")
def create_upload(notion, request):
    body = read_body(request, optional=["mode", "filename", "content_type", "number_of_parts"])
    mode = body.get("mode", "single_part")
    if one_of(mode, ["single_part", "multi_part", "external_url"], "body.mode") != "single_part":
        raise Unsupported(f"{mode} uploads")
    filename = body.get("filename")
    upload = Upload(filename, _checked_type(filename, body.get("content_type")))
    notion.uploads[upload.id] = upload
    return _view(notion, upload)


@route("GET", "/file_uploads/:id")
def get_upload(notion, request, id):
    return _view(notion, _find(notion, id))


@route("POST", "/file_uploads/:id/send")
def send_upload(notion, request, id):
    upload = _find(notion, id)
    if upload.status != "pending":
        raise refuse(400, f"File upload {id} has the status `{upload.status}`, not `pending`.")
    headers, content = _file_part(request)
    filename = upload.filename or headers.get_filename()
    sent_type = headers.get_content_type()
    if upload.content_type not in (None, sent_type):
        raise refuse(400, f"The content type {sent_type} does not match {upload.content_type}.")
    _checked_type(filename, sent_type)
    limit = min(notion.max_upload_bytes, MAX_SINGLE_PART_BYTES)
    if len(content) > limit:
        raise refuse(400, f"File size of {len(content)} bytes exceeds the limit of {limit}.")
    upload.filename, upload.content_type = filename, sent_type
    upload.content, upload.status = content, "uploaded"
    return _view(notion, upload)


def _find(notion, id):
    if not (upload := notion.uploads.get(parse_id(id, "path.file_upload_id"))):
        raise refuse(404, f"Could not find file_upload with ID: {id}.")
    return upload


def _checked_type(filename, content_type):
    if filename is not None:
        size = len(expect(filename, str, "body.filename").encode(errors="replace"))
        at_most(MAX_NAME_BYTES, size, "body.filename")
        _, dot, extension = filename.lower().rpartition(".")
        if dot or not content_type:
            one_of(extension, TYPES, "body.filename (extension)")
            content_type = content_type or TYPES[extension]
    return content_type and one_of(content_type, TYPES.values(), "body.content_type")


def _file_part(request):
    boundary = request.headers.get_boundary()
    if request.headers.get_content_type() != "multipart/form-data" or not boundary:
        raise refuse(400, "The body must be multipart/form-data.")
    # Split by hand, because the email parser may alter line endings in binary content.
    for part in (b"\r\n" + request.body).split(f"\r\n--{boundary}".encode())[1:-1]:
        head, _, content = part.partition(b"\r\n\r\n")
        headers = HeaderParser().parsestr(head.decode(errors="replace").lstrip())
        is_file = headers.get_filename() is not None
        if is_file and headers.get_param("name", header="Content-Disposition") == "file":
            return headers, content
    raise invalid("body.file", "be defined")


def _view(notion, upload):
    view = {
        "object": "file_upload",
        "id": upload.id,
        "status": upload.status,
        "filename": upload.filename,
        "content_type": upload.content_type,
        "content_length": None if upload.content is None else len(upload.content),
        "expiry_time": upload.expiry.strftime("%Y-%m-%dT%H:%M:00.000Z"),
    }
    if upload.status == "pending":
        view["upload_url"] = f"{notion.url}/file_uploads/{upload.id}/send"
    return view
