"""What the tests of generated projects share."""

import os
import sys
from html import escape
from pathlib import Path

from driver import NOWHERE
from readback import readme_commands, run_shell

# Each part ends, or is special inside, some language's comment, string or front matter.
HOSTILE = 'a */ """ \'\'\' \\u000a \\N{x} `r stop("ran")` {{x}} $(false) é\u2028b: # ??/ \\'
HOSTILE_BRIEF = f"<p>{escape(HOSTILE)}</p>"


def coding_in(language):
    return "--assignment-type", "coding", "--language", language


def run(commands, folder, python=sys.executable, **settings):
    """As a student would, with `python` as their Python and none of this machine's settings."""
    env = {
        "PATH": f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(folder.parent),
        "LANG": "C.UTF-8",
        "KAGGLE_API_ENDPOINT": NOWHERE,
        "npm_config_registry": NOWHERE,
        "npm_config_update_notifier": "false",
    }
    return run_shell(commands, folder, env | {name: str(value) for name, value in settings.items()})


def output_of(commands, folder, **options):
    result = run(commands, folder, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def follow_readme(folder, *sections, **options):
    commands = [readme_commands(folder, section) for section in sections]
    assert all(commands), f"the README lacks one of {sections}"
    return output_of("".join(commands), folder, **options)


def replace_in(path, old, new):
    text = path.read_text()
    assert old in text, text
    path.write_text(text.replace(old, new, 1))
