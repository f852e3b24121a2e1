"""The long trials of crashes and failures: scripts/bench faults"""

import os
import sys

import pytest

from driver import ROOT

if __name__ == "__main__":
    os.environ["HOMEROOM_TRIALS"] = "long"
    trials = str(ROOT / "tests/acceptance/test_faults.py")
    sys.exit(pytest.main([trials, "--quiet", "-rP", "--numprocesses", "4"]))
