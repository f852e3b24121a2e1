"""Times each language's `init` sample beside a plain loop: scripts/bench grade_languages

Each submission is built and then run on 5 inputs.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from classes import compare, grade, lay_out
from driver import BINARY

COUNT, TESTS = 30, 5
COMMANDS = {
    "python": ("", "python3 main.py"),
    "cpp": ("g++ -std=gnu++20 main.cpp -o main", "./main"),
    "java": ("javac Main.java", "java Main"),
    "javascript": ("", "node main.js"),
    "r": ("", "Rscript main.R"),
}


def measure(folder, language):
    subprocess.run(
        [BINARY, "init", folder, "--language", language], capture_output=True, check=True
    )
    (source,) = (folder / "solution").iterdir()
    tests = "".join(f'[[tests]]\nstdin = "{n} 1"\nstdout = "{n + 1}"\n' for n in range(TESTS))
    (folder / "homeroom.toml").write_text(
        f'language = "{language}"\nentry = "{source.name}"\n{tests}'
    )
    everyone = lay_out(folder / "class", {f"{n}{source.suffix}": source for n in range(COUNT)})
    build, run = COMMANDS[language]
    options = {"cwd": source.parent, "env": {"PATH": "/usr/bin"}, "check": True}

    def ours():
        assert all(each["score"] == TESTS for each in grade(folder, folder, everyone).values())

    def loop():
        for _ in range(COUNT):
            if build:
                subprocess.run(build.split(), **options)
            for n in range(TESTS):
                subprocess.run(run.split(), input=b"%d 1" % n, capture_output=True, **options)

    compare(language, COUNT, ours, loop)


if __name__ == "__main__":
    for name in sys.argv[1:] or COMMANDS:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), name)
