import pytest

from fakes import FakeCanvas
from samples import CODING, CREATE, in_days

PLAN = ("plan", "--course-id", 1)


def test_with_no_id_the_soonest_future_assignment_is_chosen(homeroom, canvas):
    for name, due in [("past", -1), ("later", 9), ("soon", 2), ("undated", None)]:
        canvas.add_assignment(1, name=name, due_at=due and in_days(due))
    assert homeroom.json(*PLAN)["assignment"]["name"] == "soon"


def test_with_nothing_upcoming_the_newest_assignment_is_chosen(homeroom, canvas):
    for name, created in [("old", -9), ("new", -1), ("middle", -5)]:
        canvas.add_assignment(1, name=name, due_at=in_days(-1), created_at=in_days(created))
    assert homeroom.json(*PLAN)["assignment"]["name"] == "new"


@pytest.mark.parametrize("link_header", ["Link", "link"])
def test_assignment_120_of_130_is_found(homeroom, canvas, link_header):
    canvas.link_header, canvas.omit_last_link = link_header, True
    for number in range(1, 131):
        due = in_days(1 if number == 120 else 5)
        canvas.add_assignment(1, id=number, name=f"A{number}", due_at=due)
    assert homeroom.json(*PLAN)["assignment"]["id"] == 120
    assert homeroom.json(*PLAN, "--assignment-id", 120)["assignment"]["name"] == "A120"
    assert len(homeroom.json("list-assignments", "--course-id", 1)["assignments"]) == 130


def test_an_assignment_with_no_brief_gets_a_workspace_that_says_so(make):
    folder, _ = make(None)
    assert "has no brief" in (folder / "ASSIGNMENT.md").read_text()


def test_a_locked_assignment_is_refused_with_its_opening_time(homeroom, canvas):
    canvas.add_assignment(1, description=CODING, unlock_at="2035-01-08T14:00:00Z")
    assert "until Mon 08 Jan 2035, 09:00 EST" in homeroom.fails(*CREATE, "--to", "out")
    assert not (homeroom.folder / "out").exists()


def test_an_assignment_that_has_closed_can_still_be_read(make):
    folder, _ = make(CODING, lock_at=in_days(-1))
    assert "mean(xs)" in (folder / "ASSIGNMENT.md").read_text()


@pytest.mark.parametrize("status", [403, 429])
def test_a_throttled_reply_is_retried(homeroom, canvas, status):
    canvas.add_assignment(1, name="Lab")
    canvas.fail("GET", "assignments", status, body="403 Forbidden (Rate Limit Exceeded)")
    assert homeroom.json(*PLAN)["assignment"]["name"] == "Lab"


def test_a_course_that_is_only_an_id_is_passed_over(homeroom, canvas):
    canvas.add_course(2, restricted=True)
    canvas.add_course(3, name="Poetry")
    assert [course["id"] for course in homeroom.json("list-courses")["courses"]] == [1, 3]


@pytest.mark.parametrize(
    "form", ["{}", "http://{}/", "{}/api/v1", " http://{}/api/v1/ ", "{}/courses/1"]
)
def test_the_address_works_however_it_is_typed(homeroom, canvas, form):
    homeroom.env["CANVAS_API_URL"] = form.format(canvas.url.removeprefix("http://"))
    assert len(homeroom.json("list-courses")["courses"]) == 1


def test_a_rejected_token_is_an_error_and_not_an_empty_list(homeroom, canvas):
    homeroom.env["CANVAS_API_TOKEN"] = "revoked-token"
    message = homeroom.fails("list-courses", code=4)
    assert "rejected your Canvas token" in message and "revoked-token" not in message


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (401, {"status": "unauthorized"}, "does not let you"),
        (404, "<html>", "could not find"),
        (503, "", "answered 503"),
        (200, "<html>Sign in to the Wi-Fi</html>", "did not answer as the Canvas API"),
        (200, [{"id": "x"}], "id must be a whole number"),
        (None, None, "Could not reach"),
    ],
)
def test_a_failure_on_the_second_page_fails_the_list(homeroom, canvas, status, body, cause):
    canvas.max_per_page = 1
    canvas.add_course(2)
    canvas.fail("GET", "courses$", status, body=body, skip=1, times=None)
    assert cause in homeroom.fails("list-courses")


def test_a_list_that_links_to_itself_is_refused(homeroom, canvas):
    link = {"Link": f'<{canvas.url}/api/v1/courses?page=again>; rel="next"'}
    canvas.fail("GET", "courses$", 200, body=[], headers=link, times=None)
    assert "does not end" in homeroom.fails("list-courses")


def test_the_token_does_not_follow_a_redirect_to_another_origin(homeroom, canvas):
    with FakeCanvas() as other:
        canvas.fail("GET", "courses$", 302, headers={"Location": f"{other.url}/api/v1/courses"})
        assert "not given your token" in homeroom.fails("list-courses")
        assert [request.token for request in other.requests] == [None]


def test_ids_past_2_to_the_53_stay_exact(homeroom, canvas):
    course, assignment = 9010 * 10**13 + 1, 9010 * 10**13 + 3
    canvas.add_course(course)
    canvas.add_assignment(course, id=assignment)
    plan = homeroom.json("plan", f"{canvas.url}/courses/9010~1/assignments/9010~3?module_item_id=4")
    assert (plan["request"]["course_id"], plan["assignment"]["id"]) == (course, assignment)


def test_a_url_on_another_site_is_not_sent_the_token(homeroom, canvas):
    with FakeCanvas() as other:
        assert "your token is for" in homeroom.fails(
            "plan", f"{other.url}/courses/1/assignments/2", code=4
        )
        assert not other.requests


def test_a_course_is_found_by_its_code(homeroom, canvas):
    for id, code in [(2, "CS1010"), (3, "ENG.200.01.F26"), (4, "BIO-1-A"), (5, "BIO-1-B")]:
        canvas.add_course(id, course_code=code)
    for id in (1, 3):
        canvas.add_assignment(id)
    assert homeroom.json("plan", "--course", "cs101")["request"]["course_id"] == 1
    assert homeroom.json("plan", "--course", "eng 200")["request"]["course_id"] == 3
    assert "several" in homeroom.fails("plan", "--course", "BIO1", code=2)
    assert "None of your courses" in homeroom.fails("plan", "--course", "CS10")


def test_a_module_with_over_100_items_is_listed_whole(homeroom, canvas):
    items = [{"title": f"Link {n}", "type": "SubHeader"} for n in range(130)]
    canvas.add_module(1, name="Big", items=items)
    canvas.add_module(1, name="Small", items=items[:2])
    modules = homeroom.json("list-modules", "--course-id", 1)["modules"]
    assert [(each["name"], len(each["items"])) for each in modules] == [("Big", 130), ("Small", 2)]


def test_only_ones_own_submission_completes_an_assignment(homeroom, canvas):
    canvas.add_assignment(1, has_submitted_submissions=True)
    canvas.add_assignment(
        1, submission={"workflow_state": "submitted", "submitted_at": in_days(-1)}
    )
    listed = homeroom.json("list-assignments", "--course-id", 1)["assignments"]
    assert [each["is_completed"] for each in listed] == [False, True]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (PLAN, "has no assignments"),
        ((*PLAN, "--assignment-id", 99), "could not find assignment 99"),
        (("list-modules", "--course-id", 99), "course 99"),
    ],
)
def test_what_is_missing_is_named(homeroom, canvas, arguments, cause):
    assert cause in homeroom.fails(*arguments)
