"""Runs the suites under a sanitizer: scripts/bench sanitizers asan|tsan [unit|acceptance]"""

import os
import sys

from driver import ROOT

if __name__ == "__main__":
    script, parts = ROOT / "scripts/test", sys.argv[2:] or ["unit", "acceptance"]
    os.execve(script, [script, *parts], os.environ | {"PRESET": sys.argv[1]})
