"""The long trials of crashes and failures: scripts/bench faults"""

import os
import sys

import pytest

from driver import ROOT

if __name__ == "__main__":
    os.environ["HOMEROOM_TRIALS"] = "long"
    os.environ.setdefault("HOMEROOM_HISTORIES", "10008")
    trials = [
        str(ROOT / f"tests/acceptance/test_{name}.py") for name in ("faults", "post_histories")
    ]
    sys.exit(pytest.main([*trials, "--quiet", "-rP", "--numprocesses", "4"]))
