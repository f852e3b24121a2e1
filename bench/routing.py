"""Scores routing on labelled briefs: scripts/bench routing BRIEFS.jsonl [--misses]

Each line has name, description, submission_types, allowed_extensions, course, label and language.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from driver import Homeroom
from fakes import FakeCanvas


def load_briefs(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def publish(canvas, briefs):
    """Puts each brief in the fake Canvas, and yields it with the flags that choose it."""
    canvas.throttle.drain_per_second = 1e9
    course = canvas.add_course()
    for brief in briefs:
        fields = ("name", "description", "submission_types", "allowed_extensions")
        assignment = canvas.add_assignment(course, **{field: brief[field] for field in fields})
        yield brief, ["--course-id", course["id"], "--assignment-id", assignment["id"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("briefs")
    parser.add_argument("--misses", action="store_true", help="list each wrong answer")
    options = parser.parse_args()
    briefs = [b for b in load_briefs(options.briefs) if b["label"] in ("coding", "writing")]

    right, total = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder, FakeCanvas() as canvas:
        homeroom = Homeroom(folder)
        homeroom.use_canvas(canvas)
        for brief, flags in publish(canvas, briefs):
            result = homeroom.json("plan", *flags)
            plan = result["plan"]
            correct = plan["assignment_type"] == brief["label"]
            sure = "confidence 0.8 or more" if result["confidence"] >= 0.8 else "close calls"
            scores = dict.fromkeys(["all", brief["label"], sure], correct)
            if correct and brief["language"] and brief["label"] == "coding":
                scores["language"] = plan["language"] == brief["language"]
            total.update(scores.keys())
            right.update(name for name, scored in scores.items() if scored)
            if options.misses and not all(scores.values()):
                reasons = plan["language_reasons"] if correct else plan["type_reasons"]
                print(brief["course"], brief["name"], brief["label"], brief["language"], sep=" | ")
                print("   ", result["confidence"], plan["language"], "; ".join(reasons))

    print(f"{len({brief['course'] for brief in briefs})} courses")
    for name in sorted(total):
        print(f"{name}: {right[name]} of {total[name]} ({right[name] / total[name]:.1%})")


if __name__ == "__main__":
    main()
