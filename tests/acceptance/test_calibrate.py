import re
import statistics

import pytest

from reviewing import READABILITY, SEARCH, spec, work

MODEL = {"41": 4, "42": 3, "43": 1, "44": 2}
STAFF = {"41": 4, "42": 2.5, "43": 3, "44": 0.5}
CLEAN = "id,Readability\n41,4\n42,2.5\n43,3\n44,0.5\n"


@pytest.fixture
def calibrate(homeroom, course, agents):
    def score(call, _):
        return {"reason": "Because.", "points": int(re.search(r"worth = (\d)", work(call))[1])}

    agents.score = score
    files = {f"{id}.py": f"worth = {points}\n{SEARCH}" for id, points in MODEL.items()}
    course.spec(spec(READABILITY, title="Lab 3")).grade(files, "--review")

    def calibrate(text, how=homeroom.json, run_id=course.run["run_id"][:8]):
        (homeroom.folder / "staff.csv").write_bytes(text.encode())
        return how("calibrate", run_id, "staff.csv")

    return calibrate


def test_gives_correlation_errors_and_the_largest_disagreements(calibrate):
    result = calibrate(CLEAN)
    correlation = statistics.correlation(list(MODEL.values()), list(STAFF.values()))
    assert result["criteria"] == [
        {
            "name": "Readability",
            "count": 4,
            "max_points": 4,
            "correlation": pytest.approx(correlation, abs=1e-4),
            "mean_absolute_error": 1,
            "mean_error": 0,
            "baseline_error": 1,
            "equal": 1,
        }
    ]
    worst = [(each["id"], each["difference"], each["reason"]) for each in result["disagreements"]]
    assert worst == [("43", -2, "Because."), ("44", 1.5, "Because."), ("42", 0.5, "Because.")]
    assert "mostly chance" in result["warnings"][0]


def test_reads_the_file_however_it_was_saved(calibrate):
    expected = calibrate(CLEAN)
    for text in [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").upper(),
        "Lab 3 grades, autumn\n,\n\n" + CLEAN.replace("\n", "\n,\n"),
        CLEAN.replace("Readability", '" readability (4 pts)"').replace("2.5", '"2,5"'),
        "Student Id,Student Name,Readability - Rating,Readability - Points\n"
        + "".join(f'{id},"Doe, J",Good,{points}\n' for id, points in STAFF.items()),
        "Name,SID,Readability /8\n" + "".join(f"Jo,{i},{2 * p}\n" for i, p in STAFF.items()),
        "id,criterion,points\n" + "".join(f"{i},Readability,{p}\n" for i, p in STAFF.items()),
        "id,Readability\nPoints Possible,8\n" + "".join(f"{i},{2 * p}\n" for i, p in STAFF.items()),
    ]:
        assert calibrate(text) == expected, text


def test_a_gradebook_export_is_compared_with_the_totals(calibrate):
    text = "Student,ID,Section,Lab 2 (8),Lab 3 (9),Current Score\n    Points Possible,,,5,10,\n"
    result = calibrate(text + "A,41,s,1,10,9\nB,42,s,1,6,9\nC,43,s,1,EX,9\nD,99,s,1,2,9\n")
    assert (result["criteria"], result["total"]["count"]) == ([], 2)
    assert (result["total"]["mean_error"], result["total"]["correlation"]) == (0.5, None)
    assert "99" in result["warnings"][0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no row of headings"),
        ("id,Neatness\n41,1\n", "any of: Readability, Total"),
        ("id,Readability\n7,1\n", "such as 41"),
        ("id,Readability\n41,good\n", 'line 2: "good" is not a number'),
        ("id,Readability\n\n41,80\n", 'line 3: "Readability" has 80 points, out of 4'),
        ("id,Readability\n41,2,5\n", "more cells"),
        ("id,Readability\n41,2\n41,3\n", "two grades"),
        ("id,score,grade\n41,2,3\n", "more than one column"),
    ],
)
def test_a_file_that_is_unclear_gets_its_cause(homeroom, calibrate, text, words):
    assert words in calibrate(text, homeroom.fails)


def test_a_mistyped_heading_is_not_passed_over(homeroom, course, calibrate):
    course.spec(spec(READABILITY, READABILITY | {"name": "Design"})).grade({}, "--review")
    result = calibrate("id,Readability,Desing\n41,4,2\n", run_id=course.run["run_id"])
    assert any('"Design"' in each for each in result["warnings"])


def test_it_needs_a_run_that_was_reviewed(homeroom, course, calibrate):
    assert course.run["run_id"] in calibrate(CLEAN, homeroom.fails, "nonsense")
    course.grade({})
    assert "--review" in calibrate(CLEAN, homeroom.fails, course.run["run_id"])
