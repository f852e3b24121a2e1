"""The first process in the sandbox. src/sandbox/sandbox.hpp says who does what.

It makes one cell after another and never reads from the host, so its memory, which every cell
inherits, holds nothing of any submission.
"""

import gc
import os
import sys
from collections.abc import Callable

import cell
import linux


def serve() -> Callable[[], None]:
    """Returns only in a student's process, with the Python program that it is to become."""
    options = cell.Options(sys.argv[1:])
    # Keeps the collector from touching, and so copying, the pages that every fork shares.
    gc.collect()
    gc.freeze()
    while True:
        if linux.fork_into_namespaces(options.has_own_network) == 0:
            return cell.serve(options)
        if os.wait()[1] != 0:
            os._exit(1)


serve()()
