import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))


def test_main_imports():
    from main import main

    assert callable(main)
