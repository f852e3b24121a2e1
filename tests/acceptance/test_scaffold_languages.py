import re
from html import escape
from typing import NamedTuple

import pytest

from readback import parse_html, readme_commands
from samples import CREATE, files_in, only, zip_of
from scaffolding import HOSTILE, HOSTILE_BRIEF, coding_in, follow_readme, output_of, replace_in, run


class Language(NamedTuple):
    entry: str
    test: str
    other: str
    signature: str  # of `square`
    hello: str
    broken: str  # Compiles, but fails at once.
    failure: str  # What its tests then print.


LANGUAGES = {
    "c": Language(
        "main.c",
        "tests/test_main.c",
        "shapes.c",
        "int square(int x)",
        '#include <stdio.h>\nint main(void) { puts("hello"); }\n',
        "int main(void) { return 3; }\n",
        "failed: ",
    ),
    "cpp": Language(
        "main.cpp",
        "tests/test_main.cpp",
        "shapes.cpp",
        "int square(int x)",
        '#include <cstdio>\nint main() { std::puts("hello"); }\n',
        "int main() { return 3; }\n",
        "failed: ",
    ),
    "java": Language(
        "Main.java",
        "tests/MainTest.java",
        "Shapes.java",
        "public static int square(int x)",
        'class Main { public static void main(String[] a) { System.out.println("hello"); } }\n',
        "class Main { public static void main(String[] a) { throw new Error(); } }\n",
        "Exception in",
    ),
    "javascript": Language(
        "main.js",
        "tests/main.test.js",
        "lib/shapes.js",
        "square(x)",
        'console.log("hello");\n',
        "throw new Error();\n",
        "not ok",
    ),
}
each_language = pytest.mark.parametrize("name", LANGUAGES)


def asks_for(*signatures):
    return "".join(f"<p>Implement <code>{escape(each)}</code>.</p>" for each in signatures)


def run_tests(folder):
    return run(readme_commands(folder, "Test"), folder)


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        ("C", "c"),
        ("cpp", "cpp"),
        ("c++", "cpp"),
        ("Java", "java"),
        ("javascript", "javascript"),
        ("JS", "javascript"),
    ],
)
def test_a_language_can_be_asked_for_by_name(make, homeroom, asked, name):
    _, result = make("<p>Write a program in Python.</p>", *coding_in(asked))
    made = set(result["details"]["files_created"])
    assert result["route"]["language"] == name and "main.py" not in made
    plan = homeroom.json("plan", "--course-id", 1, "--to", "new", *coding_in(asked))["plan"]
    assert {LANGUAGES[name].entry, LANGUAGES[name].test} <= set(plan["required_artifacts"]) <= made


@pytest.mark.parametrize(
    ("brief", "name"),
    [
        ("Write a C program, and compile it with gcc.", "c"),
        ("Write a C++ program.", "cpp"),
        ("Write a Java program.", "java"),
        ("Write a JavaScript program.", "javascript"),
    ],
)
def test_a_language_named_in_the_brief_gets_its_starter(make, brief, name):
    _, result = make(f"<p>{brief}</p>")
    assert LANGUAGES[name].entry in result["details"]["files_created"]


@each_language
def test_the_readme_works_whatever_the_title_and_leaves_nothing_to_commit(make, name):
    folder, _ = make(HOSTILE_BRIEF, *coding_in(name), name=HOSTILE)
    assert "warning" not in follow_readme(folder, "Run", "Test")
    assert (folder / LANGUAGES[name].entry).read_text().count("{{x}}") == 2
    assert output_of("git status --porcelain", folder) == ""


@each_language
def test_the_first_test_fails_when_the_program_does(make, name):
    folder, _ = make("<p>Write a program.</p>", *coding_in(name))
    (folder / LANGUAGES[name].entry).write_text(LANGUAGES[name].broken)
    result = run_tests(folder)
    assert result.returncode and LANGUAGES[name].failure in result.stdout + result.stderr


@each_language
def test_the_suggested_test_fails_on_the_stub_and_passes_on_an_answer(make, name):
    language = LANGUAGES[name]
    folder, _ = make(asks_for(language.signature), *coding_in(name))
    test, entry = folder / language.test, folder / language.entry
    suggestion = r"//.*?((?:CHECK|assertEquals|assert\.equal)\(.*square.*)"
    test.write_text(re.sub(suggestion, r"\1", test.read_text()))
    result = run_tests(folder)
    assert result.returncode and "square is not written yet" in result.stdout + result.stderr
    entry.write_text(re.sub(r".*is not written yet.*", "return x * x;", entry.read_text()))
    follow_readme(folder, "Test")
    replace_in(entry, "x * x", "x + x")
    assert run_tests(folder).returncode


@pytest.mark.parametrize(
    ("name", "signatures"),
    [
        (
            "c",
            [
                "int count_words(const char *text)",
                "bool is_even(uint32_t n)",
                "char *copy_of(const char *text, size_t length)",
                "void save_all(FILE *file, double xs[], unsigned long n)",
                "void say_hello(void)",
            ],
        ),
        (
            "cpp",
            [
                "std::vector<int> evens(const std::vector<int>& xs)",
                "std::map<std::string, int> tally(std::istream& in)",
                "std::optional<std::pair<int, int>> find_pair(std::set<int> xs)",
                "void swap_ends(int& a, int* b)",
            ],
        ),
        (
            "java",
            [
                "static double mean(int[] xs)",
                "static List<String> split(String s)",
                "static void showAll(Map<String, Integer> counts)",
            ],
        ),
        ("javascript", ["countWords(text, limit)", "sayHello()", "function addUp(a, b = 2)"]),
    ],
)
def test_stubs_have_the_briefs_signatures_and_build_without_warnings(make, name, signatures):
    folder, _ = make(asks_for(*signatures), *coding_in(name))
    source = (folder / LANGUAGES[name].entry).read_text()
    assert [each for each in signatures if f"{each} {{\n" not in source] == []
    assert "warning" not in follow_readme(folder, "Run", "Test")


@pytest.mark.parametrize(
    ("name", "todo", "signatures"),
    [
        (
            "c",
            "TODO: write add_node",
            [
                "Node *add_node(Node *head, int value)",
                "int twice(int a, int a)",
                "int abs(double x)",
                "char *getenv(int n)",
                "int atoll(char s[])",
                "int main(int argc, char **argv)",
                "int area(int side)",
                "double area(double w, double h)",
                "int scale(int x, int by = 2)",
                "void nothing(void x)",
                "long char odd(int while)",
            ],
        ),
        (
            "cpp",
            "TODO: write add_node",
            [
                "Node* add_node(Node* head, int value)",
                "int Stack::top_item() const",
                "vector<string> split_words(string text)",
                "double rand()",
                "std::vector all_items(std::nothing x)",
                "int area(int side)",
                "double area(int side)",
                "void grid_of(int cells[][], int new)",
            ],
        ),
        (
            "java",
            "TODO: write addNode",
            [
                "public Node addNode(Node head, int value)",
                "public String toString()",
                "private int countAll(int... xs)",
                "public static void main(String[] args)",
                "static List<int> evens(int a, int a)",
                "public static <T> T firstOf(List<T> items)",
            ],
        ),
        (
            "javascript",
            "function add_node",
            ["add_node(a, a)", "delete(x)", "require(x)", "f(class)"],
        ),
    ],
)
def test_a_signature_that_cannot_compile_never_breaks_the_build(make, name, todo, signatures):
    folder, _ = make(asks_for(*signatures), *coding_in(name))
    follow_readme(folder, "Run", "Test")
    assert todo in (folder / LANGUAGES[name].entry).read_text()


@pytest.mark.parametrize(
    ("name", "used"),
    [("c", "malloc"), ("cpp", "push_back"), ("java", "nextInt"), ("javascript", "parseInt")],
)
def test_a_library_function_gets_no_stub(make, name, used):
    folder, _ = make(f"<p>Your program will need <code>{used}(n)</code>.</p>", *coding_in(name))
    source = (folder / LANGUAGES[name].entry).read_text()
    assert "TODO" not in source and "not written" not in source


@each_language
def test_stubs_go_into_the_one_file_that_the_brief_names_and_it_is_built(make, name):
    language = LANGUAGES[name]
    brief = f"<p>Your file must be named {language.other}.</p>{asks_for(language.signature)}"
    folder, _ = make(brief, *coding_in(name))
    assert "square is not written" in (folder / language.other).read_text()
    assert "not written" not in (folder / language.entry).read_text()
    follow_readme(folder, "Run", "Test")
    if name == "javascript":
        assert "square is not" in run("node -e 'require(`./lib/shapes`).square()'", folder).stderr
    else:
        (folder / language.other).write_text("not code")
        assert run_tests(folder).returncode


def test_a_java_file_whose_name_is_no_class_name_never_breaks_the_build(make):
    names = "my-list.java 2048.java class.java String.java main.java MainTest.java src/Deep.java"
    brief = "".join(f"<p>Hand in <code>{name}</code>.</p>" for name in names.split())
    folder, _ = make(brief, *coding_in("java"))
    assert "All tests passed" in follow_readme(folder, "Run", "Test")


@pytest.mark.parametrize("name", ["c", "cpp"])
def test_a_second_program_is_built_apart_from_the_first(make, name):
    folder, _ = make("<p>Write a client and a server.</p>", *coding_in(name))
    (folder / f"server.{name}").write_text(LANGUAGES[name].hello)
    assert "hello" not in follow_readme(folder, "Run", "Test")
    assert output_of("make -s server && ./server", folder) == "hello\n"


def test_a_linked_junit_test_does_not_break_the_first_test(make, canvas):
    file = canvas.add_file(1, name="ShapesTest.java", content="import org.junit.Test;\n")
    folder, _ = make(f"<p>See {canvas.file_link(file)}.</p>", *coding_in("java"))
    assert "All tests passed" in follow_readme(folder, "Run", "Test")


@each_language
@pytest.mark.parametrize("is_archive", [True, False])
def test_the_courses_code_is_run_as_it_is_and_gets_no_test(make, canvas, name, is_archive):
    language = LANGUAGES[name]
    file = {"name": language.entry, "content": language.hello}
    if is_archive:
        file = {"name": "starter.zip", "content": zip_of({language.entry: language.hello})}
    link = canvas.file_link(canvas.add_file(1, **file))
    folder, _ = make(asks_for(language.signature) + link, *coding_in(name))
    paperwork = {".gitignore", ".homeroom.json", "ASSIGNMENT.md", "README.md"}
    assert set(files_in(folder)) - paperwork == {language.entry}
    assert follow_readme(folder, "Run") == "hello\n" and not readme_commands(folder, "Test")


@pytest.mark.parametrize(
    ("name", "supplied"), [("c", "Makefile"), ("cpp", "Makefile"), ("javascript", "package.json")]
)
def test_the_readme_promises_nothing_of_the_courses_own_build_file(make, canvas, name, supplied):
    link = canvas.file_link(canvas.add_file(1, name=supplied, content="{}\n"))
    folder, _ = make(f"<p>Build it with {link}.</p>", *coding_in(name))
    assert (folder / supplied).read_text() == "{}\n"
    assert not re.search("make|npm", readme_commands(folder, "Run", "Test"))


@each_language
@pytest.mark.parametrize("is_starter", [False, True])
def test_the_workflow_runs_the_readmes_test_if_there_is_one(
    homeroom, canvas, github, name, is_starter
):
    language = LANGUAGES[name]
    link = canvas.file_link(canvas.add_file(1, name=language.entry, content=language.hello))
    canvas.add_assignment(1, name="Lab", description="<p>Write it.</p>" + link * is_starter)
    homeroom.json(*CREATE, *coding_in(name))
    files = only(github.repos.values()).files()
    workflows = [files[path].decode() for path in files if path.startswith(".github/")]
    assert len(workflows) == (0 if is_starter else 1)
    for workflow in workflows:
        commands = "\n".join(re.findall(r"- run: (.*)", workflow))
        assert f"## Test\n\n```sh\n{commands}\n```" in files["README.md"].decode()


@pytest.mark.parametrize(
    ("brief", "path"),
    [
        ("Write it up in R Markdown.", "analysis.Rmd"),
        ("Write it up in RMarkdown.", "analysis.Rmd"),
        ("Submit your .Rmd file.", "analysis.Rmd"),
        ("Submit hw_2.Rmd.", "hw_2.Rmd"),
        ("Write an R script, with notes in your Markdown file.", None),
    ],
)
def test_r_markdown_is_made_when_the_brief_asks_for_it(make, brief, path):
    folder, _ = make(f"<p>{brief}</p>", *coding_in("r"))
    assert [each.name for each in folder.rglob("*.Rmd")] == ([path] if path else [])
    assert (f'render("{path}")' in readme_commands(folder, "Knit")) == bool(path)


def test_r_markdown_knits_and_runs_nothing_from_the_title_or_brief(make):
    brief = "<p>Use R Markdown. Write a function <code>z.score(x)</code>.</p>"
    brief += "<pre>library(notinstalled)</pre>"
    folder, _ = make(HOSTILE_BRIEF + brief, *coding_in("r"), name=HOSTILE)
    follow_readme(folder, "Test", "Knit")
    page = parse_html((folder / "analysis.html").read_text())
    assert "r stop(" in page.h1.text and "r stop(" in page.p.text
    assert "z.score <- function(x)" in page.text and "The brief uses notinstalled" in page.text
