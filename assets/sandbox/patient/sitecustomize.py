"""On the path of a suite whose import of the student's script would start the script."""

import os
import sys

sys.path.insert(0, "/homeroom")
import python_loading

del sys.path[0], sys.modules["python_loading"]
python_loading.load_imports_likewise()
# A program that a test starts must do what it would for a user.
os.environ["PYTHONPATH"] = os.environ["PYTHONPATH"].removeprefix("/homeroom/patient").lstrip(":")
