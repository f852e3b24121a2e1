"""From the brief to the receipt, and from the submissions to the gradebook."""

import shutil

from driver import Homeroom
from grading import write_files
from samples import CODING, in_days, only
from teaching import LAB, RUBRIC

ANSWER = "def mean(xs):\n    return sum(xs) / len(xs)\n\ndef main():\n    print(mean([1]))\n"
TESTS = """
[[tests]]
name = "three numbers"
call = "mean([1, 2, 6])"
expect = "3"
points = 4

[[tests]]
name = "no numbers"
call = "mean([])"
expect = "0"
points = 2
hidden = true
"""


def test_a_student_reads_the_grade_that_staff_gave_to_the_work_they_handed_in(homeroom, canvas):
    staff, student = homeroom, Homeroom(write_files(homeroom.folder / "ann", {".keep": ""}))
    canvas.enroll(7, 1, "teacher")
    student.use_canvas(canvas, "ann-token", id=41, name="Ann Lee")
    fields = {"description": CODING, "due_at": in_days(3), "points_possible": 20}
    canvas.add_assignment(1, 5, "Means", rubric=RUBRIC[:1], **fields)

    staff.run("init", "spec", *LAB)
    with (staff.folder / "spec/homeroom.toml").open("a") as spec:
        spec.write(TESTS)
    assert only(student.json("due")["assignments"])["name"] == "Means"
    student.run("create-repo", *LAB, "--to", "means")
    workspace = student.folder / "means"
    staff.run("init", "handout", "--student-copy", "spec")
    shutil.copytree(staff.folder / "handout", workspace, dirs_exist_ok=True)

    assert student.json("check", "means", code=1)["verdict"] == "not_ready"
    write_files(workspace, {"main.py": ANSWER})
    assert student.json("check", "means")["verdict"] == "ready"
    assert student.json("submit", "means", "--yes")["receipt"]["attempt"] == 1

    run = staff.json("grade", "spec")
    assert only(run["submissions"])["status"] == "needs_review"
    staff.run("review", run["run_id"], input="1 l2 Say what xs holds.\na\n")
    assert student.json("feedback", "means")["status"] == "submitted"
    staff.run("post-grades", run["run_id"], input="y\n")

    feedback = student.json("feedback", "means")
    assert (feedback["status"], feedback["score"]) == ("graded", 12)
    style = only(feedback["rubric"])
    assert (style["rating"], style["comments"]) == ("Fair", "Say what xs holds.")
    assert "no numbers" not in only(feedback["comments"])["comment"]
