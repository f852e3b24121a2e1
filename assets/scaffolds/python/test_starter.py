import ast
import hashlib
import json
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def test_every_python_file_that_you_wrote_or_changed_parses():
    # The course's own files may be unfinished on purpose.
    manifest = json.loads((ROOT / ".homeroom.json").read_text(encoding="utf-8"))
    untouched = {file["sha256"] for file in manifest["files"]}
    for path in ROOT.rglob("*.py"):
        hidden = any(part.startswith(".") for part in path.relative_to(ROOT).parts)
        if not hidden and hashlib.sha256(path.read_bytes()).hexdigest() not in untouched:
            ast.parse(path.read_bytes(), filename=str(path))
