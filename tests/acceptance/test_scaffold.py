import pytest

from readback import readme_commands, run_shell
from samples import CODING, zip_of

AS_PYTHON = ("--assignment-type", "coding", "--language", "py")


def assert_passes(folder, *sections):
    result = run_shell(readme_commands(folder, *sections), folder)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_python_readme_works_as_written_from_nothing(make):
    folder, _ = make(CODING + "<p>Parse it with Beautiful Soup.</p><pre>import course_lib</pre>")
    assert_passes(folder, "Set up", "Run", "Test")
    assert (folder / "requirements.txt").read_text() == "pytest>=7.4.0\nbeautifulsoup4>=4.12.0\n"
    (folder / "main.py").write_text("import nothing_of_this_name\n")
    assert run_shell(". .venv/bin/activate\n" + readme_commands(folder, "Test"), folder).returncode


LONG = "<p>Think about the problem before you start, and take your time over it.</p>" * 40


@pytest.mark.parametrize(
    ("language", "brief", "expected"),
    [
        ("c", "It prints main.c when given that name. Turn in the program wcat.c.", {"wcat.c"}),
        ("c", "Clone the starter code. Edit list.c. Create a file named extra.c.", {"extra.c"}),
        ("c", "All that you need to modify is ml.c, which you then submit.", set()),
        ("go", "See master.go, worker.go and common.go. Implement doMap in map.go.", set()),
        ("python", "Unpack the skeleton code, run manage.py, and submit views.py.", set()),
        ("python", "Start from the skeleton code below. Submit a.py.", {"main.py", "a.py"}),
        ("python", "There is no starter code. Submit views.py.", {"main.py", "views.py"}),
    ],
)
def test_a_long_brief_gets_only_the_files_that_it_asks_for(make, language, brief, expected):
    folder, _ = make(LONG + brief, "--assignment-type", "coding", "--language", language)
    assert {
        each.name for each in folder.glob("*.*") if each.suffix in (".c", ".go", ".py")
    } == expected
    is_elsewhere = "Clone" in brief or not expected
    assert ("code that is not here" in (folder / "README.md").read_text()) == is_elsewhere


def test_the_r_readme_works_as_written(make):
    folder, result = make(
        "<p>In R, write a function <code>z.score(x, na.rm = TRUE)</code>. "
        "Plot with <code>ggplot()</code>.</p><pre>library(notinstalled)</pre>"
    )
    assert result["route"]["language"] == "r"
    assert_passes(folder, "Run", "Test")
    assert "z.score <- function(x, na.rm = TRUE) {" in (folder / "main.R").read_text()
    assert "ggplot <-" not in (folder / "main.R").read_text()
    (folder / "main.R").write_text("main <- 1\n")
    assert run_shell(readme_commands(folder, "Test"), folder).returncode


@pytest.mark.parametrize(
    "files",
    [
        {"game.py": "def unfinished():", "test_game.py": "def test_game(): assert False"},
        {"game.R": "stop('not written')"},
    ],
)
def test_the_readme_of_a_starter_works_as_written(make, canvas, files):
    link = canvas.file_link(canvas.add_file(1, name="starter.zip", content=zip_of(files)))
    folder, _ = make(f"<p>Complete the starter code: {link}</p>")
    assert_passes(folder, "Test")


def test_stubs_go_into_the_one_file_that_the_brief_names(make):
    folder, _ = make(CODING + "<p>It must be named src/stats.py. Add tests/test_stats.py.</p>")
    assert "def mean(xs):" in (folder / "src/stats.py").read_text()
    assert "def main" not in (folder / "src/stats.py").read_text()
    assert "def mean" not in (folder / "main.py").read_text()
    assert (folder / "tests/test_stats.py").exists()
    assert_passes(folder, "Run", "Test")


def test_named_files_cannot_escape_or_hide_a_library(make, homeroom):
    names = "../up.py /tmp/abs.py a/../../b.py random.py pytest.py test_main.py https://x.org/y.py"
    folder, _ = make(f"<p>{names} one.py two.py. Run the provided test_all.py</p>", *AS_PYTHON)
    made = {str(path.relative_to(folder)) for path in homeroom.folder.rglob("*.py")}
    assert made == {"main.py", "one.py", "two.py", "tests/test_main.py"}
    assert_passes(folder, "Test")


def test_a_language_with_no_starter_code_gets_the_brief_alone(make):
    _, result = make("<p>Write a program in Haskell, and run ghci.</p>")
    assert result["route"]["language"] == "haskell"
    assert result["details"]["files_created"] == [
        ".gitignore",
        ".homeroom.json",
        "ASSIGNMENT.md",
        "README.md",
    ]


def test_asking_for_such_a_language_is_bad_usage(homeroom):
    assert "python, r, c, cpp" in homeroom.fails(
        "plan", "--course-id", 1, "--language", "haskell", code=2
    )


def test_a_report_and_a_maze_are_added_when_the_brief_says_so(make):
    _, result = make(CODING + "<p>Solve the maze, and write a report.</p>")
    assert {"Report.md", "maze.txt"} <= set(result["details"]["files_created"])
    _, result = make(CODING + "<p>The reporter was amazed.</p>")
    assert not {"Report.md", "maze.txt"} & set(result["details"]["files_created"])
