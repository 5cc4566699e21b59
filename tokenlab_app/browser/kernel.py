"""What the web site's kernel runs as it starts, so that the notebooks need no set-up cell."""

import ast
import gc
import random
import sys
import traceback
from contextlib import redirect_stdout, suppress
from importlib import import_module, invalidate_caches
from io import StringIO
from types import TracebackType
from typing import Any

from IPython import get_ipython
from IPython.display import clear_output, display

from tokenlab import language, lazy
from tokenlab.algorithms.splitting import PATTERNS, chunks_of
from tokenlab.algorithms.tuned.splitting import chunks_by_block
from tokenlab.api.loading import load
from tokenlab.data.cache import FetchError
from tokenlab.language import gettext
from tokenlab.writing import filled, joined
from tokenlab_app.browser import stored_outputs
from tokenlab_app.browser.libraries import Installer
from tokenlab_app.runner.statements import names_bound_by
from tokenlab_app.workspace.cells_above import show_with_advice

MOST_WRITES = 4_000  # `print` makes two
MOST_CHARACTERS = 1_000_000
_SPARE_BYTES = 8_000_000  # freed when the memory is full, so that the advice can be shown
_LACKS = (ModuleNotFoundError, FetchError, NameError)
# What most notebooks import. Each module makes the snapshot a larger download.
_IN_SNAPSHOT = (
    *("ipywidgets", "tqdm", "tokenlab.checks.your_turn", "tokenlab.data.corpora"),
    *("tokenlab.data.recorded", "tokenlab.views.pipeline", "tokenlab.views.viewer"),
)


class TooMuchOutput(KeyboardInterrupt):
    """Not an Exception, so that `except Exception` lets it through."""


class Cells:
    """Ends a cell with a sentence, and no traceback, when the browser is the cause."""

    def __init__(self, shell: Any) -> None:
        self._shell, self._installer = shell, Installer()
        self._undefined: set[str] = set()  # what the cells that could not run would have defined
        self._code, self._writes, self._characters = "", 0, 0
        self._spare = b""
        sys.meta_path.append(self._installer)  # type: ignore[arg-type]
        shell.events.register("pre_run_cell", self._begin)
        handled = (*_LACKS, KeyboardInterrupt, MemoryError)
        shell.set_custom_exc(handled, lambda _, *arguments, **__: self._explain(*arguments))

    def _begin(self, cell: Any) -> None:
        self._code, self._writes, self._characters = cell.transformed_cell, 0, 0
        with suppress(MemoryError):
            self._spare = self._spare or bytes(_SPARE_BYTES)
        for stream in sys.stdout, sys.stderr:  # the kernel gives them a new callback for each cell
            self._ration(stream)

    def _ration(self, stream: Any) -> None:
        """A loop that prints without end would freeze the page, and the Stop button with it."""
        publish = stream.publish_stream_callback

        def rationed(name: str, text: str) -> None:
            self._writes += 1
            self._characters += len(text)
            if self._writes > MOST_WRITES or self._characters > MOST_CHARACTERS:
                raise TooMuchOutput
            publish(name, text)

        stream.publish_stream_callback = rationed

    def _explain(self, kind: type, error: BaseException, trace: TracebackType) -> list[str]:
        self._writes = self._characters = 0
        if isinstance(error, MemoryError):
            self._spare = b""
            traceback.clear_frames(trace)
        if isinstance(error, KeyboardInterrupt | MemoryError):
            advice = filled(_advice_after(error))
            print(f"\n{advice}")
            if not isinstance(error, TooMuchOutput):  # an error, so that Run All ends here
                self._shell._showtraceback(kind, error, [kind.__name__])
        elif cause := self._cause(error):
            self._go_on(cause, trace)
        else:
            show_with_advice(self._shell, kind, error, trace)
        return []

    def _cause(self, error: BaseException) -> str:
        """Empty if the browser is not the cause."""
        if isinstance(error, ModuleNotFoundError):
            return self._installer.lack_of(error.name or "")
        if type(error) is NameError and error.name in self._undefined:
            above = gettext("It uses `{name}`, from a cell above that could not run.")
            return above.format(name=error.name)
        return str(error) if isinstance(error, FetchError) else ""

    def _go_on(self, cause: str, trace: TracebackType) -> None:
        """In a lesson's own cell, define what can be defined, and show the stored result."""
        line = next(
            n for frame, n in traceback.walk_tb(trace) if frame.f_code.co_name == "<module>"
        )
        rest = [one for one in ast.parse(self._code).body if (one.end_lineno or 0) >= line]
        file = stored_outputs.lesson_with(self._code)
        for statement in rest:
            if not (file and self._runs(statement)):
                for name in names_bound_by(statement):
                    self._undefined.add(name)
                    if file:  # a later cell must not take an older value for this one
                        self._shell.user_ns.pop(name, None)
        if not (outputs := file and stored_outputs.stored_outputs(file, self._code)):
            print(filled(joined(gettext("The rest of this cell did not run."), cause)))
            return
        label = gettext(
            "Recorded result: this is what the lesson's original code and input gave on another "
            "computer. It shows none of your changes."
        )
        clear_output()
        print(filled(joined(gettext("This cell could not run here."), cause)))
        display({"text/markdown": f"> {label}", "text/plain": label}, raw=True)
        for output in outputs:
            stored_outputs.show(output)

    def _runs(self, statement: ast.stmt) -> bool:
        try:
            with redirect_stdout(StringIO()):
                exec(compile(ast.Module([statement], []), "<cell>", "exec"), self._shell.user_ns)
        except Exception:
            return False
        return True


def _advice_after(error: BaseException) -> str:
    if isinstance(error, TooMuchOutput):
        return gettext(
            "This cell was stopped, because it printed too much. Does its loop ever end?"
        )
    if isinstance(error, MemoryError):
        return gettext(
            "This cell needs more memory than the browser gives to Python. Does a list grow in a "
            "loop that never ends? To free the memory, choose Restart Kernel in the Kernel menu. "
            "Your code stays. Then run the cells above again."
        )
    return gettext(
        "This cell was interrupted before its end. If it took too long, look for a loop that "
        "never ends. Then run the cell again."
    )


def before_snapshot() -> None:
    """The site's builder does this work once, and every kernel starts with its results."""
    language.use(None)  # the page says which language. A search of the learner's files is slow
    lazy.STAND_INS["regex"] = "tokenlab_app.browser.stand_ins.regex"
    shell = get_ipython()
    shell.Completer.use_jedi = False  # the site leaves it out
    Cells(shell)
    for module in _IN_SNAPSHOT:
        import_module(module)
    for pattern in PATTERNS:  # each of these compiles its own form of the pattern
        chunks_of("Hello", pattern)
        list(chunks_by_block("Hello", pattern))
    load("gpt2").encode("Hello")  # most lessons start with its tokens
    invalidate_caches()  # one of them keeps the standard library's zip open
    gc.collect()


def after_snapshot() -> None:
    random.seed()  # or every kernel would draw the same numbers
    sys.path[:] = [*filter(None, sys.path), ""]  # the learner's folder is slow, so it goes last
