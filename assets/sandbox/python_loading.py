"""Loads a student's script for its functions, though it asks for input or runs itself."""

import builtins
import os
import sys
from _frozen_importlib_external import SourceFileLoader  # `importlib` would make every fork dearer

MOST_REFUSALS = 20


def define_the_rest(stop: BaseException, names: dict[str, object]) -> None:
    """Runs the definitions that follow the statement at which the script stopped."""
    import ast  # Only such scripts pay for it.

    assert stop.__traceback__ and stop.__traceback__.tb_next
    line, path = stop.__traceback__.tb_next.tb_lineno, str(names["__file__"])
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
    with open(path, "rb") as file:
        statements = ast.parse(file.read()).body
    for statement in statements:
        if statement.lineno > line and isinstance(statement, (*kinds, ast.Assign, ast.AnnAssign)):
            try:
                exec(compile(ast.Module([statement], []), path, "exec"), names)
            except (Exception, SystemExit):  # It needs the input that was never given.
                continue


def is_for_want_of_a_user(error: BaseException) -> bool:
    if isinstance(error, IndexError):
        import traceback  # Only such scripts pay for it.

        return "argv[" in (traceback.extract_tb(error.__traceback__)[-1].line or "")
    return isinstance(error, (EOFError, SystemExit)) or (
        isinstance(error, OSError) and "pytest: reading from stdin" in str(error)
    )


def exit_at_next_line(_: object, event: str, __: object) -> object:
    if event == "line":
        raise SystemExit("It kept asking for input.")
    return exit_at_next_line


class Input:
    """A loop that asks until it likes the answer catches every error, so its handler is ended."""

    def __init__(self) -> None:
        self.real, self.refusals = builtins.input, 0

    def __call__(self, prompt: object = "") -> str:
        try:
            return self.real(prompt)
        except (EOFError, OSError):
            self.refusals += 1
            if self.refusals > MOST_REFUSALS and builtins.input is self:
                sys.settrace(lambda *_: None)
                frame = sys._getframe().f_back
                while frame and frame.f_globals is not globals():
                    frame.f_trace, frame = exit_at_next_line, frame.f_back
            raise


def load(code: object, names: dict[str, object]) -> BaseException | None:
    """Returns the error that it went on after."""
    builtins.input = asker = Input()
    try:
        exec(code, names)  # type: ignore[arg-type]
    except (Exception, SystemExit) as error:
        if not is_for_want_of_a_user(error):
            raise
        define_the_rest(error, names)
        return error
    finally:
        if builtins.input is asker:
            builtins.input = asker.real
    return None


def load_imports_likewise() -> None:
    usual = SourceFileLoader.exec_module

    def exec_module(loader: SourceFileLoader, module: object) -> None:
        if not os.path.realpath(loader.path).startswith("/tmp/work/"):
            return usual(loader, module)  # type: ignore[arg-type]
        # The suite's own arguments are not the script's.
        arguments, sys.argv = sys.argv, [loader.path]
        try:
            load(loader.get_code(loader.name), vars(module))
        finally:
            sys.argv = arguments
        return None

    SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign,assignment]
