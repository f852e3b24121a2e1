"""The peer of loop.py: downloads each submission and posts a grade, one at a time, with canvasapi.

It does the least that it can: no grading, no look at what Canvas holds, and no reading back.
"""

import argparse
import os
from pathlib import Path

from canvasapi import Canvas
from canvasapi.assignment import Assignment


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course_id", type=int)
    parser.add_argument("id", type=int)
    ids = vars(parser.parse_args())

    canvas = Canvas(os.environ["CANVAS_API_URL"], os.environ["CANVAS_API_TOKEN"])
    assignment = Assignment(canvas._Canvas__requester, ids)  # saves fetching it and its course
    for submission in assignment.get_submissions():
        for file in submission.attachments:
            file.download(Path(f"{submission.user_id}_{file.display_name}"))
        submission.edit(submission={"posted_grade": 10}, comment={"text_comment": "Graded."})


if __name__ == "__main__":
    main()
