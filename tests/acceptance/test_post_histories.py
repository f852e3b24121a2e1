"""Random histories of an assignment, checked against a plain model of whose work is whose.

HOMEROOM_HISTORIES sets how many are tried. `scripts/bench faults` tries many more than CI does.
"""

import itertools
import os
import random
from collections import defaultdict

import pytest

from fakes.canvas.gradebook import gradebook
from grading import call
from teaching import EARLY, HALF, LATE, NAMES, RIGHT, RUBRIC, STYLE, TESTS, Lab, by_id

HISTORIES, STEPS = int(os.environ.get("HOMEROOM_HISTORIES", 24)), 14
# Seeds in which a posting is cut off after a person has given a grade, or a waiver is undone.
RARE = (1212, 2556, 4020, 4476, 5448, 9072, 9828)
PARTS = ("score", "_1", "_2")


class History:
    """Whatever staff enter in Canvas is unlike any other value, and so is known on sight."""

    def __init__(self, homeroom, canvas, api, seed):
        self.canvas, self.api, self.chance = canvas, api, random.Random(seed)
        self.book, self.log, self.numbers = gradebook(canvas), [], itertools.count(1)
        self.book.groups.clear()
        self.book.late_percent = 20
        self.lab = Lab(
            homeroom,
            canvas,
            STYLE,
            id=1000 + seed,
            rubric=RUBRIC,
            use_rubric_for_grading=self.flip(),
            group_category_id=1 if self.flip() else None,
        )
        self.groups = [self.book.add_group("Owls", 41, 42), self.book.add_group("Larks", 43), None]
        self.by_hand, self.cut_off, self.runs = set(), set(), []
        self.earlier = defaultdict(dict)  # By student and run: what an undo must bring back.
        self.hand_in(41)
        self.hand_in(43)
        self.grade()

    def flip(self, odds=0.5):
        return self.chance.random() < odds

    def someone(self):
        return self.chance.choice(list(NAMES))

    def parts(self, id):
        held = self.lab.held(id)
        rows = {key: (held.assessment or {}).get(key, {}) for key in PARTS[1:]}
        return {"score": held["entered_score"]} | {
            key: (row.get("points"), row.get("comments", "")) for key, row in rows.items()
        }

    def state(self, id):
        held = self.lab.held(id)
        return self.parts(id), held["score"], bool(held["excused"]), len(held.comments)

    def hand_in(self, id=None):
        source, at = self.chance.choice([RIGHT, HALF]), self.chance.choice([EARLY, LATE])
        for member in self.book.group(self.lab.assignment, id or self.someone())["members"]:
            self.lab.hand_in(member, source, at)

    def regroup(self):
        self.book.move(self.someone(), self.chance.choice(self.groups))

    def grade_individually(self):
        self.lab.assignment["grade_group_students_individually"] = self.flip()

    def excuse(self):
        held = self.lab.held(self.chance.choice([42, 44]))
        held |= {"excused": True, "score": None, "entered_score": None, "points_deducted": None}

    def mark_in_canvas(self):
        held, part = self.lab.held(id := self.someone()), self.chance.choice(PARTS)
        if part == "score":
            score = round(0.03 + next(self.numbers) / 10, 2)
            self.canvas.give_grade(
                self.lab.assignment, id, score, excused=False, points_deducted=None
            )
        else:
            row = {"points": 1, "comments": f"By hand {next(self.numbers)}"}
            held.assessment = (held.assessment or {}) | {part: row}
        self.by_hand.add((id, self.parts(id)[part]))

    def grade(self):
        """Perhaps with a mended test. Whatever needs review is then marked."""
        self.lab.spec(STYLE, tests=[TESTS[0], call("g()", self.chance.choice("02"), points=3)])
        for id, result in self.lab.grade().items():
            if result["status"] == "needs_review":
                self.mark(id)
        self.runs.append(self.lab.run_id)

    def mark(self, id=None):
        id = id or self.chance.choice(self.lab.run["submissions"])["id"]
        path = f"/runs/{self.lab.run_id}/submissions/{id}"
        edit = {"criterion": "Style", "points": self.chance.randrange(5), "accept": True}
        words = {"comment": self.chance.choice(["", "Keep i<n", "Use vector<int>"])}
        self.api.post(path, edit | words | {"version": self.api.get(path)["submission"]["version"]})

    def post(self):
        self.send(self.runs[-1], overwrite=self.flip(0.4), waive_late_penalty=self.flip(0.2))

    def undo(self):
        self.send(self.chance.choice(self.runs[-2:]), undo=True, overwrite=self.flip(0.2))

    def send(self, run, **flags):
        path, before = f"/runs/{run}/post", {id: self.state(id) for id in NAMES}
        preview = self.api.post(path, flags)
        lines = by_id(preview["grades"])
        self.log.append((flags, {id: (row["action"], row["reason"]) for id, row in lines.items()}))
        assert len(lines) == len(preview["grades"]), "a student has two lines"
        reached = [id for id in lines if lines[id]["action"] == "post"]
        if reached and self.flip(0.25):
            is_whole = self.crash(
                path, flags, sum("submission_id" not in lines[id] for id in reached)
            )
        else:
            receipt = self.api.post(path, flags | {"yes": True, "digest": preview["digest"]})
            assert receipt["status"] != "incomplete", receipt
            is_whole = True
        # Canvas takes a rubric and a score in two writes. An undo that is cut off between them
        # has cleared a person's score, until it is run again.
        if flags.get("undo") and not is_whole:
            scores = {id: (before[id][0]["score"], self.parts(id)["score"]) for id in reached}
            if any((id, old) in self.by_hand and new != old for id, (old, new) in scores.items()):
                self.api.post(path, flags | {"yes": True})
                is_whole = True

        for id in NAMES:
            (old, _, was_excused, comments), now = before[id], self.state(id)
            new, final_score, is_excused, new_comments = now
            assert is_excused == was_excused and new_comments <= comments + 1
            if id not in reached:
                assert now == before[id], f"{id} is not in the preview"
            elif is_whole:
                assert (new["score"], final_score) == (lines[id]["score"], lines[id]["final_score"])
            for part in PARTS:
                if (id, old[part]) in self.by_hand and not flags["overwrite"]:
                    assert new[part] == old[part], f"{id} lost {part}"
            if not flags.get("undo"):
                # Finding that a posting which was cut off has landed completes it.
                completes = (id, run) in self.cut_off and lines.get(id, {}).get(
                    "action"
                ) == "unchanged"
                self.note_post(id, run, old, new, id in reached or completes)
            elif is_whole and id in lines and lines[id]["action"] != "skip":
                for part, value in self.earlier[id].pop(run, {}).items():
                    assert new[part] == value, f"{id}'s {part} was not restored"
        self.cut_off -= {(id, run) for id in lines if lines[id]["action"] != "skip"}
        self.cut_off |= set() if is_whole else {(id, run) for id in reached}

    def note_post(self, id, run, old, new, is_reached):
        if not is_reached:
            return
        earlier = self.earlier[id].setdefault(run, {"score": old["score"]})
        for part in PARTS:
            if part in earlier and (id, old[part]) in self.by_hand:
                del earlier[part]
            if new[part] != old[part] or part == "score":
                earlier.setdefault(part, old[part])

    def crash(self, path, flags, groups):
        """Canvas takes the first few writes, and the posting ends before it can read them back."""
        cut = {"skip": self.chance.randrange(groups or 1), "after_effect": self.flip()}
        self.canvas.fail("PUT", "/submissions/", 400, times=None, **cut)
        self.canvas.fail("GET", "/submissions$", 404, skip=1)
        self.api.post(path, flags | {"yes": True}, 400)
        self.canvas.clear_failures()
        return False

    def play(self):
        odds = {self.post: 6, self.undo: 3, self.grade: 2, self.mark: 2, self.mark_in_canvas: 3}
        odds |= dict.fromkeys([self.hand_in, self.regroup, self.grade_individually, self.excuse], 1)
        for step in self.chance.choices(list(odds), list(odds.values()), k=STEPS):
            self.log.append(step.__name__)
            step()


@pytest.mark.parametrize("first", sorted({*range(0, HISTORIES, 12), *RARE}))
def test_no_history_changes_a_bystander_erases_work_or_is_undone_wrongly(
    homeroom, canvas, serve, first
):
    api = (server := serve()).http(server.token)
    for seed in range(first, first + 12):
        history = History(homeroom, canvas, api, seed)
        try:
            history.play()
        except AssertionError as failure:
            failure.add_note(f"seed {seed}:\n" + "\n".join(map(str, history.log)))
            raise
