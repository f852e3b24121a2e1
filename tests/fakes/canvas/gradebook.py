"""What a grade, a rubric assessment or a comment does once Canvas has accepted it."""

import math
import re
from datetime import datetime
from weakref import WeakKeyDictionary

from ..messages import Refusal
from .access import enrollment
from .submissions import GRADE

LETTERS = {"A": 94, "A-": 90, "B+": 87, "B": 84, "B-": 80, "C": 74, "D": 64, "F": 0}  # Least %.
WORDS = {"complete": 1, "pass": 1, "incomplete": 0, "fail": 0}

_books = WeakKeyDictionary()


def gradebook(canvas):
    if canvas not in _books:
        _books[canvas] = Gradebook()
    return _books[canvas]


class Gradebook:
    def __init__(self):
        self.late_percent = 0  # Of the points possible, for each day begun.
        self.groups = {}  # By user id: {id, name, members}.
        self.jobs = {}

    def add_group(self, name, *members):
        """It counts for assignments that have a `group_category_id`."""
        group = {"id": 500 + len(self.groups), "name": name, "members": members}
        self.groups |= dict.fromkeys(members, group)

    def group(self, assignment, user_id):
        alone = {"id": None, "name": None, "members": (user_id,)}
        return self.groups.get(user_id, alone) if assignment.get("group_category_id") else alone


def people(canvas, course, *roles):
    """The course's users in these roles, by id."""
    users = {user["id"]: user for user in canvas.users.values()}
    held = {id: enrollment(course, user) for id, user in sorted(users.items())}
    return {id: users[id] for id in held if held[id] and (not roles or held[id][0] in roles)}


def is_held_back(assignment):
    return assignment.get("post_manually") or assignment.get("anonymous_grading")


def grade(canvas, assignment, user_id, grader, given):
    """Applies `posted_grade` or `excuse`, then `rubric_assessment`, as far as each gets."""
    together = not assignment.get("grade_group_students_individually")
    members = gradebook(canvas).group(assignment, user_id)["members"] if together else [user_id]
    submissions = [canvas.submission(assignment, member) for member in members]
    if str(given.get("excuse")).lower() in ("true", "1"):
        _set_score(canvas, canvas.submission(assignment, user_id), None, grader, excused=True)
    elif "posted_grade" in given:
        score = _interpret(assignment, str(given["posted_grade"] or "").strip())
        for submission in submissions:
            _set_score(canvas, submission, score, grader)
            if given["posted_grade"] in ("complete", "incomplete"):
                submission |= dict.fromkeys(["grade", "entered_grade"], given["posted_grade"])
    if given.get("rubric_assessment") and "rubric" in assignment:
        assessment, total = _assess(assignment, given["rubric_assessment"])
        for submission in submissions:
            submission.assessment = assessment
            if assignment["use_rubric_for_grading"]:
                _set_score(canvas, submission, total, grader)


def comment(canvas, assignment, user_id, author, given):
    """Every call adds one more."""
    files = [canvas.files[int(id)] for id in given.get("file_ids", ())]
    if not (given.get("text_comment") or files):
        return
    to_all = str(given.get("group_comment")).lower() in ("true", "1")
    members = gradebook(canvas).group(assignment, user_id)["members"] if to_all else [user_id]
    attempt = {"attempt": int(given["attempt"])} if given.get("attempt") else {}
    for member in members:
        submission = canvas.submission(assignment, member)
        canvas.add_comment(submission, given.get("text_comment", ""), author, files, **attempt)


def _interpret(assignment, text):
    possible, kind = assignment["points_possible"] or 0, assignment["grading_type"]
    if not text:
        return None
    if number := re.fullmatch(r"([+-]?\d*\.?\d+)(%?)", text):
        score = float(number[1]) * (possible / 100 if number[2] else 1)
    elif text in WORDS:
        score = possible * WORDS[text]
    elif kind == "letter_grade" and text in LETTERS:
        above = [least for least in LETTERS.values() if least > LETTERS[text]]
        score = possible * (min(above, default=101) - 1) / 100
    else:
        raise Refusal(400, {"error": "Invalid grade"})
    if kind == "pass_fail" and score not in (0, possible):
        raise Refusal(400, {"error": "A pass_fail assignment takes zero or full points"})
    return float(score)


def _display(assignment, score):
    share = 100 * score / (assignment["points_possible"] or 1)
    return {
        "pass_fail": "complete" if score else "incomplete",
        "percent": f"{share:g}%",
        "letter_grade": next((name for name, least in LETTERS.items() if share >= least), "F"),
    }.get(assignment["grading_type"], f"{score:g}")


def _set_score(canvas, submission, score, grader, excused=False):
    assignment = submission.assignment
    submission |= dict.fromkeys(GRADE) | {
        "excused": excused,
        "grader_id": grader["id"],
        "graded_at": canvas.stamp(),
        "grade_matches_current_submission": True,
        "workflow_state": "graded",
    }
    if not is_held_back(assignment):
        submission["posted_at"] = canvas.stamp()
    if score is None:
        if not excused:
            submission["workflow_state"] = "submitted" if submission["attempt"] else "unsubmitted"
        return
    deducted = min(max(score, 0), _penalty(canvas, submission))
    submission |= {
        "entered_score": score,
        "entered_grade": _display(assignment, score),
        "score": score - deducted,
        "grade": _display(assignment, score - deducted),
        "points_deducted": deducted or None,
    }


def _penalty(canvas, submission):
    assignment = submission.assignment
    due = submission.get("cached_due_date", assignment["due_at"])
    if not (due and submission["submitted_at"]):
        return 0
    late = datetime.fromisoformat(submission["submitted_at"]) - datetime.fromisoformat(due)
    days = max(0, math.ceil(late.total_seconds() / 86_400))
    return days * gradebook(canvas).late_percent * (assignment["points_possible"] or 0) / 100


def _assess(assignment, given):
    """The whole new assessment and its total: what is left out is erased."""
    assessment, scored = {}, []
    for criterion in assignment["rubric"]:
        if (row := given.get(criterion["id"])) is None:
            continue
        kept = {"rating_id": row.get("rating_id") or None, "comments": row.get("comments") or ""}
        if row.get("points") not in (None, ""):
            kept["points"] = float(row["points"])
            scored += [] if criterion["ignore_for_scoring"] else [kept["points"]]
        assessment[criterion["id"]] = kept
    if not assessment:
        raise Refusal(400, {"message": "invalid rubric_assessment"})
    return assessment, sum(scored) if scored else None
