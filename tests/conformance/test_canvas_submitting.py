"""The student's side of submissions, through `canvasapi` where it can show the rule."""

import pytest
from canvasapi import Canvas
from canvasapi.exceptions import BadRequest

from .client import TOKEN, call, get

pytestmark = pytest.mark.filterwarnings("ignore:Canvas may respond unexpectedly")

SUBMISSIONS = "/api/v1/courses/1/assignments/5/submissions"
TYPES = ["online_upload", "online_text_entry"]


@pytest.fixture
def lab(canvas):
    return canvas.add_assignment(1, 5, submission_types=TYPES, allowed_attempts=1)


def post(canvas, kind, **fields):
    return call(canvas, "POST", SUBMISSIONS, {"submission": {"submission_type": kind} | fields})


def upload(canvas, change=lambda parts: parts):
    ticket = call(canvas, "POST", f"{SUBMISSIONS}/self/files", {"name": "a.py", "size": 3}).json
    parts = change([*ticket["upload_params"].items(), ("file", "x\r\n")])
    head = '--edge\r\nContent-Disposition: form-data; name="{}"\r\n\r\n{}\r\n'
    body = "".join(head.format(*part) for part in parts) + "--edge--\r\n"
    headers = {"Content-Type": "multipart/form-data; boundary=edge", "Authorization": None}
    return call(canvas.store, "POST", ticket["upload_url"], body.encode(), headers)


def test_canvasapi_hands_in_text_until_the_attempts_are_used_up(canvas, lab):
    assignment = Canvas(canvas.url, TOKEN).get_course(1).get_assignment(5)
    work = {"submission_type": "online_text_entry", "body": "a & b"}
    assert assignment.submit(work).attempt == 1
    assert assignment.get_submission("self").body == "a & b"
    with pytest.raises(BadRequest):
        assignment.submit(work)


def test_an_upload_counts_once_confirmed_and_bad_ids_beside_it_are_dropped(canvas, lab):
    location, (id,) = upload(canvas).headers["Location"], canvas.files
    assert post(canvas, "online_upload", file_ids=[id]).status == 400
    assert get(canvas, location).json["size"] == 3
    reply = post(canvas, "online_upload", file_ids=[id, 404])
    assert (reply.status, [file["id"] for file in reply.json["attachments"]]) == (201, [id])


@pytest.mark.parametrize("change", [lambda parts: parts[::-1], lambda parts: parts[1:]])
def test_an_upload_needs_every_parameter_and_the_file_last(canvas, lab, change):
    assert upload(canvas, change).status == 400


def test_empty_text_is_redirected_and_a_wrong_type_refused(canvas, lab):
    assert post(canvas, "online_text_entry", body=" ").status == 302
    assert post(canvas, "online_url", url="https://a.example").status == 400


def test_a_grade_that_is_not_posted_has_no_key(canvas, lab):
    canvas.give_grade(lab, 7, 90, posted=False)
    assert not get(canvas, f"{SUBMISSIONS}/self").json.keys() & {"score", "grade"}
