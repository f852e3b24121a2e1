"""Fuzzes each parser for a while: scripts/bench fuzz [SECONDS] [NAME…]

It uses the asan preset, which `PRESET=asan scripts/test unit` builds.
"""

import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fuzzing
from driver import ROOT


def main():
    fuzzing.FUZZ = ROOT / "build/asan/fuzz"
    seconds, place = sys.argv[1] if sys.argv[1:] else 60, Path(tempfile.mkdtemp(prefix="fuzz-"))

    def run(name):
        try:
            words = fuzzing.fuzz(name, place, f"-max_total_time={seconds}", "-max_len=8192")
        except AssertionError as finding:
            return print(f"{name} FAILED\n{finding}")
        runs, edges = re.findall(r"#(\d+)\s+DONE\s+cov: (\d+)", words)[-1]
        print(f"{name}: {runs} inputs, {edges} edges")
        return True

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(not all(list(pool.map(run, sys.argv[2:] or fuzzing.seeds()))))


if __name__ == "__main__":
    main()
