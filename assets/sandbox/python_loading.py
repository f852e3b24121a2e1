"""Loads a student's script for its functions, though it asks for input or runs itself."""

import builtins
import io
import os
import sys
from _frozen_importlib_external import SourceFileLoader  # `importlib` would make every fork dearer

MOST_REFUSALS = 20


def run_the_rest(names: dict[str, object], line: int = 0) -> None:
    """Runs the definitions that follow a line, and what fills them in.

    With no line, it leaves out every use of the script's own functions and classes too.
    """
    import ast  # Only such scripts pay for it.

    path = str(names["__file__"])
    with open(path, "rb") as file:
        statements = ast.parse(file.read()).body
    definitions = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    own = {each.name: each.lineno for each in statements if isinstance(each, definitions)}
    last = max(own.values(), default=0)

    def runs_the_script(node: ast.AST) -> bool:
        """It may wait for ever, or change what the functions start from."""
        match node:
            case ast.While(ast.Constant()) | ast.Call(
                ast.Attribute(attr="sleep") | ast.Name("sleep")
            ):
                return True
            case ast.While() | ast.Expr(ast.Call(ast.Name())) if node.lineno > last:
                return True
            case ast.Call(ast.Name(name)) if name in own and not line:
                return True
        children = [] if isinstance(node, definitions) else ast.iter_child_nodes(node)
        return any(map(runs_the_script, children))

    for statement in statements:
        if statement.lineno > line and not runs_the_script(statement):
            try:
                exec(compile(ast.Module([statement], []), path, "exec"), names)
            except (Exception, SystemExit):  # It needs the input that was never given.
                continue


def is_for_want_of_a_user(error: BaseException) -> bool:
    import traceback  # Only such scripts pay for it.

    lines = " ".join(each.line or "" for each in traceback.extract_tb(error.__traceback__))
    return isinstance(error, (EOFError, SystemExit)) or "argv" in lines or "stdin" in lines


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


class Feed(io.RawIOBase):
    """The test's input, which is withheld at first so that the script leaves it for the call."""

    is_withheld = True

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        return 0 if self.is_withheld else os.readv(0, [buffer])


def load(code: object, names: dict[str, object]) -> BaseException | None:
    """Returns the error that it went on after."""
    builtins.input = asker = Input()
    try:
        exec(code, names)  # type: ignore[arg-type]
    except (Exception, SystemExit) as error:
        if not asker.refusals and not is_for_want_of_a_user(error):
            raise
        assert error.__traceback__ and error.__traceback__.tb_next
        run_the_rest(names, error.__traceback__.tb_next.tb_lineno)
        return error
    finally:
        if builtins.input is asker:
            builtins.input = asker.real
    return None


def load_imports_likewise() -> None:
    usual, usual_input, usual_arguments = SourceFileLoader.exec_module, input, sys.argv[1:]

    def exec_module(loader: SourceFileLoader, module: object) -> None:
        # A test that stands in for the user means to run the script.
        has_user = (
            isinstance(sys.stdin, io.StringIO)
            or sys.argv[1:] not in ([], usual_arguments)
            or not (builtins.input is usual_input or isinstance(builtins.input, Input))
        )
        if has_user or not os.path.realpath(loader.path).startswith("/tmp/work/"):
            return usual(loader, module)  # type: ignore[arg-type]
        # The suite's own arguments are not the script's.
        arguments, sys.argv = sys.argv, [loader.path]
        try:
            load(loader.get_code(loader.name), vars(module))
        finally:
            sys.argv = arguments
        return None

    SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign,assignment]
