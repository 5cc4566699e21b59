"""Running a project's file as a module: afresh, within limits, and with no bytecode left behind."""

import builtins
import io
import linecache
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial, wraps
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any

from tokenlab.checks.answer import Answer
from tokenlab.checks.exercise import Function
from tokenlab.checks.limit import MOST_MEGABYTES, Limit, OutOfMemory, Stopped, rest
from tokenlab.checks.projects.source import LIBRARIES, MAIN, Source, Unusable
from tokenlab.checks.projects.uses import Uses

SECONDS = 3  # for the lines outside any function
_MOVE_IT = (
    "Lines outside a function run whenever the file is loaded. Put those that try things out, "
    f"train or save under {MAIN}, which the checks leave out."
)


class TooSlow(Unusable):
    """The file had to be stopped while it loaded."""


class Program:
    """A file that has been run. It notes which borrowed functions and missing libraries it uses."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._borrowed_calls: set[str] = set()
        self.missed: ImportError | None = None
        self.remarks: list[str] = []
        self.is_loaded = False
        self.module = module = ModuleType(f"tokenlab_project_{source.rules.name}")
        module.__file__ = file = str(source.path)
        replaced: dict[str, Any] = {"__import__": self._import, "exit": sys.exit, "quit": sys.exit}
        replaced |= {"input": _nobody_to_ask, "breakpoint": _nobody_to_ask}
        vars(module)["__builtins__"] = vars(builtins) | replaced
        sys.modules[module.__name__] = module  # dataclasses look their module up there
        # Reports must quote the lines that ran, whatever has been saved before or since.
        linecache.cache[file] = (0, None, [f"{line}\n" for line in source.lines], file)
        try:
            self.call(exec, SECONDS, source.code, vars(module))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            kind = TooSlow if isinstance(error, Stopped) else Unusable
            raise kind(f"{self.account(error, SECONDS)}\n{_advice(error)}".strip("\n")) from None
        self.is_loaded = True
        self._uses = Uses(module)

    def names(self) -> dict[str, bool]:
        """What the file defines, and whether each is a function."""
        defined = vars(self.module).items()
        return {name: callable(value) for name, value in defined if value is not None}

    def answer(self, function: str) -> Answer:
        return Answer(getattr(self.module, function))

    def use(self, method: str, given: tuple[Any, ...]) -> Answer:
        return Answer(partial(getattr(self._uses, method), *given))

    def take_notes(self) -> tuple[set[str], ImportError | None]:
        """The borrowed functions that it called since the last time, and a library it missed."""
        notes = self._borrowed_calls, self.missed
        self._borrowed_calls, self.missed = set(), None
        return notes

    def call(self, function: Function, seconds: float, /, *arguments: Any, **keywords: Any) -> Any:
        """Call with a limit. What the call prints is dropped, and its first line is remarked on."""
        with redirect_stdout(_Dropped(self)) as dropped, redirect_stderr(dropped), no_keyboard():
            try:
                return Limit(seconds).run(function, *arguments, **keywords)
            finally:
                rest()

    def account(self, error: BaseException, seconds: float) -> str:
        """The first and the last of the file's lines that led to `error`, and what happened."""
        quoted = self.quotes(traceback.walk_tb(error.__traceback__))
        if isinstance(error, OutOfMemory):
            what = f"It was stopped, having taken over {MOST_MEGABYTES} MB of memory."
        elif isinstance(error, Stopped):
            what = f"It was still running after {seconds:g} seconds."
        elif isinstance(error, SystemExit):
            what = "That ends the program."
        else:
            what = traceback.format_exception_only(error)[-1].strip()[:300]
        return "\n".join([*dict.fromkeys(quoted[:1] + quoted[-1:]), what])

    def quotes(self, frames: Iterable[tuple[FrameType, int]]) -> list[str]:
        theirs = [(f, n) for f, n in frames if f.f_code.co_filename == str(self.source.path)]
        return [self.source.quote(n or frame.f_code.co_firstlineno) for frame, n in theirs]

    def _import(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        try:
            module = builtins.__import__(name, *arguments, **keywords)
        except ModuleNotFoundError as error:
            if error.name not in LIBRARIES:
                raise
            return _Absent(self, error)
        if getattr(module, "__name__", "") != self.source.rules.lender:
            return module
        functions = self.source.rules.functions
        return SimpleNamespace(**{n: self._lent(n, getattr(module, n)) for n in functions})

    def _lent(self, name: str, function: Function) -> Function:
        @wraps(function)
        def lent(*arguments: Any, **keywords: Any) -> Any:
            self._borrowed_calls.add(name)
            return function(*arguments, **keywords)

        return lent


class _Absent:
    """Stands in for a library that is not installed, so that the stages that do without it run."""

    def __init__(self, program: Program, error: ImportError) -> None:
        self._program, self._error = program, error

    def __call__(self, *_: Any, **__: Any) -> "_Absent":
        if self._program.is_loaded:
            self._program.missed = self._error
            raise self._error
        return self

    __getattr__ = __getitem__ = __or__ = __ror__ = __call__
    __iter__ = None  # or __getitem__ would be asked for ever


class _Dropped(io.StringIO):
    def __init__(self, program: Program) -> None:
        super().__init__()
        self._program = program

    def write(self, text: str) -> int:
        program = self._program
        if not program.remarks and (quoted := program.quotes(traceback.walk_stack(None))):
            advice = "" if program.is_loaded else _MOVE_IT
            program.remarks.append(f"{quoted[0]}\nWhat that prints is not shown. {advice}".strip())
        return len(text)


@contextmanager
def no_keyboard() -> Iterator[None]:
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    try:
        yield
    finally:
        sys.stdin = keyboard


def _nobody_to_ask(*_: Any, **__: Any) -> None:
    raise EOFError("this waits for the keyboard, and nobody types during a check")


def _advice(error: BaseException) -> str:
    is_a_slip = isinstance(error, NameError | ImportError | AttributeError)
    return "No stage can be checked until the file loads." if is_a_slip else _MOVE_IT
