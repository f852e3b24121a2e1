"""An assignment in Canvas with its class, and the teacher who pulls, reviews and posts it."""

from grading import call, toml, write_files

NAMES = {41: "Ann Lee", 42: "Bob Lee", 43: "Cy Lee", 44: "Di Lee"}
RIGHT = "def f(): return 1\ndef g(): return 2\n"
HALF = "def f(): return 1\ndef g(): return 0\n"
WRONG = "def f(): return 0\ndef g(): return 0\n"
TESTS = [call("f()", "1", name="first", points=3), call("g()", "2", name="second", points=3)]
LEVELS = [
    {"points": 4, "name": "Clear"},
    {"points": 2, "name": "Fair"},
    {"points": 0, "name": "Poor"},
]
STYLE = {"id": "_1", "name": "Style", "points": 4, "levels": LEVELS}
RUBRIC = [
    {
        "description": "Style",
        "long_description": "Names say what they hold.",
        "points": 4,
        "ratings": [{"description": each["name"], "points": each["points"]} for each in LEVELS],
    },
    {"description": "Viva", "points": 1},
]
DUE, EARLY, LATE = "2026-02-01T12:00:00Z", "2026-02-01T09:00:00Z", "2026-02-01T14:00:00Z"
LAB = ("--course-id", 1, "--assignment-id", 5)


def by_id(rows):
    return {int(row["id"]): row for row in rows}


def column(rows, field):
    return {id: row.get(field) for id, row in rows.items()}


class Lab:
    """The spec's tests are worth 6 points, and the assignment 10."""

    def __init__(self, homeroom, canvas, *criteria, id=5, **fields):
        self.homeroom, self.canvas = homeroom, canvas
        canvas.enroll(7, 1, "teacher")
        for user, name in NAMES.items():
            canvas.add_user(f"token-{user}", user, name)
        usual = {"points_possible": 10.0, "due_at": DUE}
        self.assignment = canvas.add_assignment(1, id, "Lab 1", **usual | fields)
        self.spec(*criteria)

    def spec(self, *criteria, tests=TESTS):
        ids = {"canvas_course_id": 1, "canvas_assignment_id": self.assignment["id"]}
        text = toml(*tests, criteria=criteria, title="Lab 1", entry="main.py", **ids)
        self.files = {"homeroom.toml": text}
        write_files(self.homeroom.folder / "spec", self.files)

    def hand_in(self, id, source=None, at=EARLY, **work):
        work = work or {"files": {"main.py": source}}
        return self.canvas.hand_in(self.assignment, id, submitted_at=at, **work)

    def grade(self, *flags, work=None, code=0):
        for id, source in (work or {}).items():
            self.hand_in(id, source)
        self.run = self.homeroom.json("grade", "spec", *flags, code=code)
        self.run_id = self.run["run_id"]
        return by_id(self.run["submissions"])

    def settle(self, *flags, **options):
        """Grades, and accepts the zeros."""
        self.grade(*flags, **options)
        self.homeroom.run("review", self.run_id, "--accept-zeros")

    def review(self, *typed, flags=()):
        lines = "".join(f"{line}\n" for line in typed)
        shown = self.homeroom.run("review", self.run_id, *flags, input=lines)
        return shown.stdout + shown.stderr

    def adjust(self, id, *flags, reason="Asked for a regrade"):
        return self.homeroom.json("adjust", self.run_id, id, *flags, "--reason", reason)

    def preview(self, *flags, code=0):
        self.posting = self.homeroom.json("post-grades", self.run_id, *flags, code=code)
        return by_id(self.posting["grades"])

    def post(self, *flags, code=0):
        return self.preview("--yes", *flags, code=code)

    def held(self, id):
        return self.canvas.submission(self.assignment, id)

    def comments(self, id):
        return [each["comment"] for each in self.held(id).comments]

    @property
    def gradebook(self):
        """What was entered, before any late penalty."""
        scores = column(self.assignment.submissions, "entered_score")
        return {id: score for id, score in scores.items() if score is not None}

    @property
    def writes(self):
        return [request for request in self.canvas.requests if request.method != "GET"]
