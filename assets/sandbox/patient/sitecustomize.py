"""On the path of a suite whose import of the student's script would start the script."""

import sys

sys.path.insert(0, "/homeroom")
import python_loading

del sys.path[0], sys.modules["python_loading"]
python_loading.load_imports_likewise()
