"""What `cmake --install` copies, which is also what the package holds."""

import re
import subprocess

from driver import BINARY


def test_an_installed_program_needs_no_checkout(homeroom):
    prefix = homeroom.folder / "usr"
    subprocess.run(["cmake", "--install", BINARY.parent, "--prefix", prefix], check=True)
    homeroom.program = prefix / "bin/homeroom"
    homeroom.use_embeddings()
    (homeroom.folder / "notes.md").write_text("A heap keeps its least item on top.")
    homeroom.run("ingest-pdf", "--course-id", 1, "--file-path", "notes.md")
    query = ["search-context", "--course-id", 1, "--query", "priority queues"]
    assert "least item" in homeroom.run(*query).stdout
    assert "grading/results/index.html" in homeroom.run("demo").stdout
    assert (
        "create-repo" in homeroom.run("--help", program=prefix / "bin/canvas-github-agent").stdout
    )

    manual = (prefix / "share/man/man1/homeroom.1").read_text().replace("\\-", "-")
    commands = re.findall(r"^  ([a-z][a-z-]+)  ", homeroom.run("--help").stdout, re.MULTILINE)
    assert len(commands) > 20 and [each for each in commands if each not in manual] == []
    for script in ("bash-completion/*/homeroom", "zsh/*/_homeroom", "fish/*/homeroom.fish"):
        assert "homeroom" in next(prefix.glob(f"share/{script}")).read_text()
