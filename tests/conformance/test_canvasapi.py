"""The `canvasapi` package, written against real Canvas, works against the fake."""

import pytest
from canvasapi import Canvas, exceptions

from .client import TOKEN

pytestmark = pytest.mark.filterwarnings("ignore:Canvas may respond unexpectedly")


@pytest.fixture
def api(canvas):
    return Canvas(canvas.url, TOKEN)


def test_reads_the_user(api):
    user = api.get_current_user()
    assert (user.id, user.sortable_name) == (7, "Lovelace, Ada")


def test_lists_the_callers_active_courses(canvas, api):
    canvas.add_course(2, enrollment_state="completed")
    canvas.add_course(3, users=[99])
    canvas.add_course(4, restricted=True)
    courses = list(api.get_courses(enrollment_state="active"))
    assert [course.id for course in courses] == [1, 4]
    assert courses[1].access_restricted_by_date
    assert not hasattr(courses[1], "name")


def test_pages_through_assignments_keeping_includes(canvas, api):
    ids = [canvas.add_assignment(1)["id"] for _ in range(250)]
    assignments = list(api.get_course(1).get_assignments(include=["submission"]))
    assert [each.id for each in assignments] == ids
    assert assignments[-1].submission["workflow_state"] == "unsubmitted"
    assert sum(request.path.endswith("/assignments") for request in canvas.requests) == 3


def test_reads_a_rubric(canvas, api):
    canvas.add_assignment(1, 5, rubric=[{"points": 4, "ratings": [{"points": 4}]}, {"points": 6}])
    assignment = api.get_course(1).get_assignment(5)
    assert assignment.rubric[0]["ratings"][0]["id"] == "_1_1"
    assert assignment.rubric_settings["points_possible"] == 10


def test_follows_a_module_to_its_page_and_file(canvas, api):
    items = [canvas.add_page(1, "Set up", "<p>Hi</p>"), canvas.add_file(1, content=b"\0\xff")]
    canvas.add_module(1, items=items)
    course = api.get_course(1)
    page, file = course.get_modules()[0].get_module_items()
    assert not hasattr(page, "content_id")
    assert course.get_page(page.page_url).body == "<p>Hi</p>"
    assert course.get_file(file.content_id).get_contents(binary=True) == b"\0\xff"
    assert not canvas.store.saw_authorization


def test_recognises_the_errors(canvas, api):
    canvas.add_course(2, users=[])
    with pytest.raises(exceptions.InvalidAccessToken):
        Canvas(canvas.url, "wrong").get_course(1)
    with pytest.raises(exceptions.ResourceDoesNotExist):
        api.get_course(3)
    with pytest.raises(exceptions.Forbidden):
        api.get_course(2)
    canvas.not_permitted_status = 401
    with pytest.raises(exceptions.Unauthorized):
        api.get_course(2)
    canvas.throttle_status = 429
    canvas.throttle.fill(TOKEN, 1000)
    with pytest.raises(exceptions.RateLimitExceeded):
        api.get_course(1)
