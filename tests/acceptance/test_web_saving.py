"""Staff's changes in the web app, when keys are quick and saves are slow or fail."""

import pytest
from playwright.sync_api import expect

from reviewing import SEARCH
from samples import only
from serving import wait_until
from teaching import RIGHT, Lab
from test_web_staff import graded


class Desk:
    """Ann's submission is open, with 2 of 4 points proposed. Bob's has been fetched ahead."""

    def __init__(self, server, visit):
        files = {"ann.py": SEARCH, "bob.py": SEARCH, "cy.py": SEARCH}
        self.client, self.run = graded(server, files, review=True)
        self.app = visit(server, at=f"/app{self.run}")
        with self.app.page.expect_response("**/submissions/bob"):
            self.app.click("Start reviewing")
        self.app.sees("Proposed")

    def stored(self, id="ann"):
        return self.client.get(f"{self.run}/submissions/{id}")["submission"]

    def next_save(self, handle):
        self.app.page.route("**/submissions/ann", handle, times=1)

    def while_saving(self, *keys):
        held = []
        self.next_save(lambda route: held.append(route))
        self.app.press(*keys)
        wait_until(lambda: self.app.page.wait_for_timeout(10) or held)
        only(held).continue_()


@pytest.fixture
def desk(agents, serve, visit):
    return Desk(serve(), visit)


def test_a_key_straight_after_a_save_is_not_taken_for_a_colleagues_change(desk):
    desk.app.page.evaluate("void (window.setTimeout = () => 0)")
    with desk.app.page.expect_response("**/submissions/ann"):
        desk.app.press("4", "Enter")
    desk.app.sees("5 / 5", "Saved")
    desk.app.press("3", "Enter")
    desk.app.sees("4 / 5", "Saved")


def test_a_lost_change_is_quoted_and_stops_accepting_until_it_is_redone_or_dismissed(desk):
    app = desk.app
    for keys in (["4", "Enter"], ["o", *"Neat", "Enter"]):
        desk.next_save(lambda route: route.abort())
        with app.page.expect_response("**/submissions/ann"):
            app.press(*keys)
    app.press("a")
    app.sees("Points for Readability: 4", "Comment on the whole: Neat")
    app.inspect("unsaved")
    app.press("4", "Enter")
    app.sees("5 / 5", "Comment on the whole: Neat")
    app.press("a")
    app.is_at("ann")
    app.press("d", "a")
    app.is_at("bob")


def test_points_that_are_put_back_during_a_save_are_saved(desk):
    desk.while_saving("4", "Enter", "2", "Enter")
    desk.app.sees("Saved")
    assert desk.stored()["score"] == 3


def test_a_field_that_is_opened_during_a_save_does_not_undo_it(desk):
    desk.while_saving("o", *"Neat", "Enter", "o")
    desk.app.sees("Saved")
    desk.app.press("Enter")
    desk.app.sees("Saved")
    assert desk.stored()["comment"] == "Neat"


def test_a_comment_is_offered_for_the_next_and_is_saved_on_going_back(desk):
    desk.app.press("o", *"Neat", "Enter")
    desk.app.sees("Saved")
    desk.app.press("j", "o")
    expect(desk.app.role("button", "Neat")).to_be_visible()
    desk.app.type("Tidy")
    desk.app.page.go_back()
    wait_until(lambda: desk.stored("bob").get("comment") == "Tidy")


def test_a_double_click_accepts_one_submission(desk):
    desk.app.role("button", "Accept").dblclick(delay=100)
    desk.app.is_at("bob")


def test_reviewing_starts_within_the_filter_and_says_when_it_has_no_order(desk):
    app = desk.app
    app.go(f"/app{desk.run}/submission?find=cy")
    app.click("Start reviewing")
    app.is_at("cy")
    app.page.route("**/review", lambda route: route.abort(), times=1)
    app.page.reload()
    app.click("Try again")
    app.click("spec")
    app.role("link", "Class").click()
    expect(app.field("Find a student")).to_have_value("")


def test_accepting_work_that_was_not_graded_asks_for_its_score(homeroom, canvas, serve, visit):
    lab = Lab(homeroom, canvas)
    lab.hand_in(41, RIGHT)
    lab.hand_in(42, url="http://127.0.0.1:9/gone")
    app = visit(serve(), at="/app/runs/new?course=1&assignment=5")
    app.drop("Drop the spec", "homeroom.toml", lab.files["homeroom.toml"])
    app.click("Start grading")
    app.click("Start reviewing")
    app.sees("Not graded.", "1 of 2")
    app.press("a", "5", "Tab", *"Seen", "Enter")
    app.sees("5 / 6")
    expect(app.field("Reason, which the student will read")).to_have_count(0)
    app.press("a")
    expect(app.role("row").filter(has_text="Graded")).to_have_count(2)
