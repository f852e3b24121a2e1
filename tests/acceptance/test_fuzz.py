"""A short, seeded run of each fuzzer. Only the asan preset guides it by the parsers' coverage."""

import subprocess

import pytest

from fuzzing import FUZZ, fuzz, seeds

TARGETS = sorted(seeds())


def test_every_target_has_seeds():
    assert subprocess.run([FUZZ], capture_output=True, text=True).stdout.split() == TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_parser_only_ever_throws_our_error(tmp_path, name):
    assert "Done 400 runs" in fuzz(name, tmp_path, "-runs=400")
