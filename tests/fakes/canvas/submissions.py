"""What each student has handed in, and how Canvas shows it."""

from datetime import UTC, datetime

from .access import includes, is_staff
from .files import metadata
from .school import Record

ATTEMPT = ("attempt", "submitted_at", "submission_type", "body", "url")
GRADE = ("score", "grade", "entered_score", "entered_grade", "points_deducted")
GRADING = ("excused", "posted_at", "graded_at", "grader_id", "late_policy_status")


class Submissions:
    """Takes an assignment as a record, and a user as a record or an id."""

    def stamp(self):
        return (self.now or datetime.now(UTC)).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def submission(self, assignment, user):
        """The one live record. `attempts` is oldest first; `assessment` is by criterion id."""
        user_id = user["id"] if isinstance(user, dict) else user
        if user_id not in assignment.submissions:
            fields = dict.fromkeys(ATTEMPT + GRADE + GRADING) | {
                "id": next(self._ids),
                "assignment_id": assignment["id"],
                "user_id": user_id,
                "workflow_state": "unsubmitted",
                "grade_matches_current_submission": True,
            }
            assignment.submissions[user_id] = Record(
                fields | assignment.submission,
                assignment=assignment,
                attempts=[],
                comments=[],
                assessment=None,
                group={"id": None, "name": None},
            )
        return assignment.submissions[user_id]

    def group_of(self, assignment, user_id):
        from .gradebook import gradebook  # It imports this module.

        group = gradebook(self).group(assignment, user_id)
        return {"id": group["id"], "name": group["name"]}

    def hand_in(self, assignment, user, files=None, body=None, url=None, submitted_at=None):
        """Adds an attempt. `files` maps names to contents, or lists file records."""
        if isinstance(files, dict):
            files = [self.add_file(None, name=name, content=data) for name, data in files.items()]
        submission = self.submission(assignment, user)
        submission.group = self.group_of(assignment, submission["user_id"])
        kind = "online_upload" if files else "online_url" if url else "online_text_entry"
        attempt = {
            "attempt": (submission["attempt"] or 0) + 1,
            "submitted_at": submitted_at or self.stamp(),
            "submission_type": kind,
            "body": body,
            "url": url,
        }
        submission.attempts.append(Record(attempt, files=files or []))
        submission |= attempt | {
            "workflow_state": "submitted",
            "grade_matches_current_submission": submission["score"] is None,
        }
        return submission

    def give_grade(self, assignment, user, score, assessment=None, posted=True, **fields):
        """Grades as a teacher would in Canvas. `points_deducted` comes off the score."""
        submission = self.submission(assignment, user)
        kept = score - (fields.get("points_deducted") or 0)
        submission |= {
            "workflow_state": "graded",
            "score": float(kept),
            "grade": f"{kept:g}",
            "entered_score": float(score),
            "entered_grade": f"{score:g}",
            "graded_at": self.stamp(),
            "grader_id": 2,
            "posted_at": self.stamp() if posted else None,
            "grade_matches_current_submission": True,
        } | fields
        submission.assessment = assessment or submission.assessment
        return submission

    def add_comment(self, submission, comment, author=None, files=(), **fields):
        author = author or {"id": 2, "name": "Grace Teacher"}
        row = {
            "id": next(self._ids),
            "author_id": author["id"],
            "author_name": author["name"],
            "comment": comment,
            "created_at": self.stamp(),
            "attempt": submission["attempt"],
        }
        submission.comments.append(Record(row | fields, files=list(files)))
        return submission.comments[-1]


def show(canvas, request, submission, included=None):
    """The submission as the caller sees it: a student gets no grade until it is posted."""
    assignment, caller = submission.assignment, request.caller
    included = includes(request) if included is None else included
    staff = is_staff(canvas.courses[assignment["course_id"]], caller)
    held = not staff and not submission["posted_at"]

    def attachments(record):
        files = [metadata(canvas, request, file) for file in record.files]
        return {"attachments": files} if files else {}

    def at(attempt):
        row = submission | attempt | attachments(attempt)
        row = lateness(canvas, assignment, row) | row
        return {name: value for name, value in row.items() if not (held and name in GRADE)}

    attempts = submission.attempts or [Record({}, files=[])]
    row = at(attempts[-1])
    if "submission_history" in included:
        row["submission_history"] = [at(attempt) for attempt in attempts]
    if "submission_comments" in included:
        hidden = held and assignment.get("post_manually")
        row["submission_comments"] = [
            comment | attachments(comment)
            for comment in submission.comments
            if not hidden or comment["author_id"] == caller["id"]
        ]
    if "rubric_assessment" in included and submission.assessment and not held:
        row["rubric_assessment"] = submission.assessment
    return row


def lateness(canvas, assignment, row):
    due, handed_in = row.get("cached_due_date", assignment["due_at"]), row["submitted_at"]
    when = datetime.fromisoformat(handed_in or canvas.stamp())
    seconds = max(0, int((when - datetime.fromisoformat(due)).total_seconds())) if due else 0
    counts = seconds > 0 and not row["excused"]
    if status := row["late_policy_status"]:
        counts = status == "late" and not row["excused"]
        seconds = row["seconds_late_override"] if status == "late" else seconds
    page = f"{assignment['html_url']}/submissions/{row['user_id']}"
    return {
        "cached_due_date": due,
        "late": bool(counts and handed_in),
        "missing": counts and row["workflow_state"] == "unsubmitted",
        "seconds_late": seconds,
        "preview_url": f"{page}?preview=1&version={row['attempt'] or 0}",
    }
