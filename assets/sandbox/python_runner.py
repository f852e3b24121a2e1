"""Runs a student's Python in the fork of this warm interpreter: as a program, or call by call.

docs/spec.md says what a call test promises, and runners/call_tests.cpp what a record holds.
"""

import _signal  # type: ignore[import-not-found]  # `signal` would make every fork dearer
import builtins
import io
import math  # noqa: F401  (most submissions import it, so it is loaded once)
import os
import sys
import time
from collections.abc import Callable
from types import CodeType

import linux
import python_exit
import python_loading
import python_values
import wire

RECORDS = 3
Module = type(sys)
OWN_MODULES = (
    "cell folder linux python_exit python_loading python_runner python_values supervisor usage "
    "warm wire"
)


def prepare(command: list[bytes], calls: bytes) -> Callable[[], None]:
    sys.argv = [os.fsdecode(argument) for argument in command]
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    # A file of the student's wins over a module that happens to be loaded already.
    for name in (
        *OWN_MODULES.split(),
        *[name.removesuffix(".py") for name in os.listdir(sys.path[0])],
    ):
        if name not in sys.builtin_module_names and name != "__main__":
            sys.modules.pop(name, None)
    _signal.signal(_signal.SIGINT, _signal.default_int_handler)
    return (lambda: run_calls(calls)) if calls else lambda: python_exit.run_to_end(run_program)


def prepare_pytest(arguments: list[bytes], is_module: bool) -> Callable[[], None]:
    """`python3 -m pytest` has the working folder on its path, and `pytest` does not."""
    prepare([b"pytest", *arguments], b"")
    if not is_module:
        del sys.path[0]
    fresh_globals("__main__").update(__file__=sys.modules["pytest"].__path__[0] + "/__main__.py")
    # Its report is written by then, and nothing later counts.
    return lambda: python_exit.end_now(int(sys.modules["pytest"].console_main()))


def compile_file(path: str) -> CodeType:
    with open(path, "rb", buffering=0) as file:
        return compile(file.read(), path, "exec", dont_inherit=True)


def fresh_globals(name: str) -> dict[str, object]:
    module = sys.modules[name] = Module(name)
    module.__file__ = os.path.abspath(sys.argv[0])
    module.__dict__["__builtins__"] = builtins
    return module.__dict__


def run_program() -> None:
    try:
        exec(compile_file(sys.argv[0]), fresh_globals("__main__"))
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals is globals():
            frames = frames.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)


def describe(error: BaseException) -> str:
    """The error, and the last line of the student's that it passed through."""
    place, frames = "", error.__traceback__
    while frames:
        path = frames.tb_frame.f_code.co_filename.removeprefix(sys.path[0] + "/")
        if not path.startswith(("/", "<")):
            place = f" ({path}, line {frames.tb_lineno})"
        frames = frames.tb_next
    return f"{type(error).__name__}: {python_values.shown(error, str)}{place}"


def output_size() -> bytes:
    for stream in (sys.stdout, sys.__stdout__):
        if stream and not getattr(stream, "closed", True):
            stream.flush()
    return b"%d" % os.fstat(1).st_size


def hidden_builtins(call: bytes, names: dict[str, object]) -> dict[str, object]:
    """A student's `sum = 0` must not break the test's own use of sum()."""
    clashes = [name for name in names if name in vars(builtins) and not callable(names[name])]
    return {name: vars(builtins)[name] for name in clashes if name.encode() + b"(" in call}


def run_before(before: bytes, names: dict[str, object]) -> None:
    hidden = hidden_builtins(before, names)
    scope = dict(hidden) or names
    exec(before, names, scope)
    names.update({name: scope[name] for name in scope.keys() - hidden.keys()})


def reopen_input() -> None:
    """exit() closes it."""
    if getattr(sys.stdin, "closed", False):
        sys.stdin = open(0, closefd=False)  # noqa: SIM115


def forget_handlers() -> None:
    """Each load of the student's code would add its logging handlers again."""
    if logging := sys.modules.get("logging"):
        for logger in (logging.root, *logging.root.manager.loggerDict.values()):
            getattr(logger, "handlers", []).clear()


class Caller:
    def __init__(self, prelude: bytes) -> None:
        self.prelude = prelude
        # The script must not take the word for its own argument.
        self.manner = sys.argv.pop() if sys.argv[1:] in (["definitions"], ["unfed"]) else ""
        self.compiled: list[CodeType] = []
        self.names: dict[str, object] | None = None
        self.stopped: BaseException | None = None

    def load(self) -> dict[str, object]:
        if not self.compiled:
            self.compiled = [compile(self.prelude, "<prelude>", "exec"), compile_file(sys.argv[0])]
        names = fresh_globals(os.path.basename(sys.argv[0]).removesuffix(".py"))
        exec(self.compiled[0], names)
        feed = python_loading.Feed()
        if self.manner == "unfed":
            sys.stdin = io.TextIOWrapper(io.BufferedReader(feed))
        if self.manner == "definitions":
            python_loading.run_the_rest(names)
        else:
            self.stopped = python_loading.load(self.compiled[1], names)
        feed.is_withheld = False
        reopen_input()
        return names

    def call(self, before: bytes, call: bytes, afresh: bool) -> None:
        started, start, stage = time.process_time(), b"0", b"not_loaded"
        try:
            if afresh or self.names is None:
                self.names = self.stopped = None
                self.names = self.load()
            if before:
                run_before(before, self.names)
            start, stage = output_size(), b"raised"
            value = eval(call, self.names, hidden_builtins(call, self.names))
            result = [b"returned", python_values.encode(python_values.shown(value, repr))]
            result += python_values.tokens(value)
        except BaseException as raised:
            cause = raised
            unknown = raised.name if isinstance(raised, NameError) else None
            if self.stopped and unknown in self.compiled[1].co_names:
                cause, stage = self.stopped, b"not_loaded"
            special = {SystemExit: b"exited", MemoryError: b"memory"}
            result = [special.get(type(cause), stage), python_values.encode(describe(cause))]
            result += [kind.__name__.encode() for kind in type(cause).__mro__]
        seconds = b"%f" % (time.process_time() - started)
        linux.write_all(RECORDS, wire.encode([seconds, start, output_size(), *result]))


def call_notebook(caller: Caller, tests: list[tuple[bytes, bytes]]) -> None:
    """It runs once, in a step of its own, and each call is a fork of what it left."""
    del sys.argv[1:]
    caller.call(b"", b"0", afresh=True)
    os.chdir("/tmp/work")
    recorded = 7  # an exit status that the student's own code is unlikely to give
    for before, call in tests:
        if (child := os.fork()) == 0:
            caller.call(before, call, afresh=False)
            os._exit(recorded)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status != recorded:
            os._exit(128 - status if status < 0 else status)
    os._exit(0)


def run_calls(calls: bytes) -> None:
    prelude, *fields = wire.read(io.BytesIO(calls))
    caller, tests = Caller(prelude), list(zip(fields[::2], fields[1::2], strict=True))
    # A process that multiprocessing spawns would otherwise run the sandbox's own program.
    sys.modules["__main__"] = Module("__main__")
    python_loading.load_imports_likewise()
    if sys.argv[1:] == ["notebook"]:
        call_notebook(caller, tests)
    modules, streams = set(sys.modules), (sys.stdin, sys.stdout)
    for before, call in tests:
        caller.call(before, call, afresh=True)
        sys.stdin, sys.stdout = streams
        reopen_input()
        os.chdir("/tmp/work")
        forget_handlers()
        if decimal := sys.modules.get("decimal"):
            decimal.setcontext(decimal.Context())
        # The student's own modules start afresh for each call. Libraries stay, being slow to load.
        if len(sys.modules) > len(modules) + 1:
            for loaded in set(sys.modules) - modules:
                if str(getattr(sys.modules[loaded], "__file__", "")).startswith("/tmp/"):
                    del sys.modules[loaded]
    os._exit(0)


# Where no warm interpreter will do.
if __name__ == "__main__":
    with open(4, "rb") as given:
        prepare([os.fsencode(each) for each in sys.argv[1:]], given.read())()
