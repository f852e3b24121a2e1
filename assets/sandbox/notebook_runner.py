"""Runs a notebook's cells with IPython, as a kernel would. One that fails does not stop the rest.

It is imported by the script that stands for a student's notebook, or run for nbgrader's tests.
"""

# IPython is the sandbox's, and need not be beside the type checker.
# mypy: disable-error-code="import-not-found"

import ast
import contextlib
import io
import os
import signal
import sys
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

ASIDE = "/tmp/.aside"
RECORDS, CELLS = 3, 4

os.makedirs(ASIDE, exist_ok=True)
os.environ.update(IPYTHONDIR=ASIDE, MPLBACKEND="module://matplotlib_inline.backend_inline")
# Each call is a fork, which a pool of threads does not survive.
os.environ["OMP_NUM_THREADS"] = "1"
if os.environ["HOME"] == "/tmp":
    os.environ["MPLCONFIGDIR"] = ASIDE

# A student's own random.py is for their cells, and not for IPython.
all_places = sys.path[:]
sys.path[:] = [place for place in all_places if place and not place.startswith("/tmp/")]
from IPython.core.displayhook import DisplayHook  # noqa: E402
from IPython.core.interactiveshell import InteractiveShell  # noqa: E402
from IPython.core.magics.execution import Timer  # noqa: E402
from traitlets.config import Config  # noqa: E402

sys.path[:] = all_places

# %timeit would repeat its statement for seconds, for a figure that nobody reads.
time_it = Timer.timeit
Timer.timeit = lambda timer, number: time_it(timer, 1) + 0.2


class LastValue(DisplayHook):  # type: ignore[misc]
    text = ""

    def write_output_prompt(self) -> None:
        return

    def write_format_data(self, forms: dict[str, str], _: object = None) -> None:
        self.text = forms.get("text/plain", "")


class Shell(InteractiveShell):  # type: ignore[misc]
    # The usual one needs a terminal.
    system = InteractiveShell.system_raw

    def ignore(self, *_: object, **__: object) -> None:
        return

    enable_gui = ask_exit = showtraceback = showsyntaxerror = showindentationerror = ignore


class Ran(NamedTuple):
    error: str
    value: str


class Notebook:
    def __init__(self, module: types.ModuleType, cell_seconds: float) -> None:
        config = Config(HistoryManager={"enabled": False}, InlineBackend={"figure_formats": set()})
        Shell.clear_instance()
        self.shell = Shell.instance(config=config, user_module=module, displayhook_class=LastValue)
        self.cell_seconds = cell_seconds

    def interrupt(self, *_: object) -> None:
        raise KeyboardInterrupt(f"It was stopped after {self.cell_seconds:g} s.")

    def run(self, source: str) -> Ran:
        self.shell.displayhook.text = ""
        timers = {signal.ITIMER_PROF: signal.SIGPROF, signal.ITIMER_REAL: signal.SIGALRM}
        for timer, number in timers.items():
            signal.signal(number, self.interrupt)
            # By the clock it may take longer, since the machine may be busy.
            slack = 1 if timer == signal.ITIMER_PROF else 3
            signal.setitimer(timer, slack * self.cell_seconds)
        result = self.shell.run_cell(source, store_history=True)
        for timer in timers:
            signal.setitimer(timer, 0)
        error = result.error_before_exec or result.error_in_exec
        shown = "" if error is None else f"{type(error).__name__}: {error}"[:500]
        return Ran(shown, self.shell.displayhook.text)

    def define(self, source: str) -> None:
        """A cell that stopped for want of input may have had functions still to come."""
        for statement in ast.parse(self.shell.transform_cell(source)).body:
            if isinstance(statement, (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)):
                self.run(ast.unparse(statement))


def with_written_file(cells: list[list[str]], script: Path) -> Iterator[list[str]]:
    """A notebook may use %%writefile to make the very file that the tests ask for."""
    before = script.read_bytes()
    yield from cells
    if script.exists() and (written := script.read_bytes()) != before:
        yield [f"file {script.name}", written.decode(errors="replace")]


def run_cells(names: dict[str, Any], cell_seconds: float, cells: list[list[str]]) -> None:
    running = Path(ASIDE, "running-cell")
    notebook = Notebook(sys.modules[names["__name__"]], cell_seconds)
    for label, source in with_written_file(cells, Path(names["__file__"]).absolute()):
        # It stays only if the cell takes the whole process with it.
        running.write_text(f"The {label} did not end: it ran out of memory, or ended Python.\n")
        error = notebook.run(source).error
        if error.startswith("EOFError"):
            notebook.define(source)
        running.write_text("")
        if error:
            with open(f"{ASIDE}/failed-cells", "a", errors="replace") as file:
                print(f"The {label} failed with", *error.split(), file=file)


def record_cells(cell_seconds: float) -> None:
    """src/grading/runners/call_tests.cpp says what a record holds."""
    import wire

    with open(CELLS, "rb") as given:
        cells = wire.read(given)
    sys.path[0], sys.argv[:] = "", ["notebook"]
    notebook = Notebook(types.ModuleType("__main__"), cell_seconds)
    warnings = io.StringIO()
    with open(RECORDS, "ab", buffering=0) as records, contextlib.redirect_stderr(warnings):
        for source in cells:
            warnings.seek(0)
            warnings.truncate()
            error, value = notebook.run(source.decode())
            warned = warnings.getvalue()
            outcome = "raised" if error else "warned" if warned else "returned"
            fields = ["0", "0", "0", outcome, (error or warned or value)[:2000]]
            records.write(wire.encode([each.encode(errors="replace") for each in fields]))
    os._exit(0)


if __name__ == "__main__":
    record_cells(float(sys.argv[1]))
