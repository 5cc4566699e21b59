"""Stopping a learner's function that runs or grows without end, with no thread and no subprocess.

The function is looked at fifty times a second. An alarm does that at no cost to its speed. Where
there is none, a trace function, which Python calls before each line, watches the clock instead.
"""

import sys
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from types import FrameType, TracebackType
from typing import Any

from tokenlab.checks.alarm import Alarm

MOST_MEGABYTES = 400
_TICK = 0.02
_TRACING_COST = 5  # traced code takes about this many times as long
_BROWSER_COST = 3  # and code in a browser this many
_LINES_TO_TIDY_UP = 100


class Stopped(BaseException):
    """Not an Exception, so that `except Exception` lets it through."""


class OutOfTime(Stopped):
    pass


class OutOfMemory(Stopped):
    pass


class Limit:
    """An allowance of processor time, so that a busy machine does not fail a right answer."""

    # The clock on the wall is only a backstop, for code that sleeps or waits for input.
    # It allows this many times the seconds.
    waiting: float = 6

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.used = self._waited = 0.0
        self._cost = _BROWSER_COST if sys.platform == "emscripten" else 1
        self._memory_before: float | None = None
        self.verdict: type[Stopped] | None = None
        self.is_paused = False
        self._lines_left = _LINES_TO_TIDY_UP
        self._stopped_at: TracebackType | None = None

    @property
    def is_running(self) -> bool:
        return _running.get() is self

    def run(self, function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """Call `function`, or raise Stopped. The time of all calls adds up.

        The alarm is left on for a moment, which makes the next call cheap. `rest` ends that.
        """
        if _running.get():
            return function(*arguments, **keywords)  # the outer limit covers it
        self._memory_before = None
        their_trace, token = sys.gettrace(), _running.set(self)
        try:
            if not _alarm.is_on:
                self._start_watching()
            [(value, error)] = _watched(function, arguments, keywords)
        except Stopped as stop:
            # A second stop can replace the first on its way out, and would not know the place.
            raise stop.with_traceback(self._stopped_at) from None
        finally:
            _running.reset(token)
            self._stopped_at = None
            if sys.gettrace() is not their_trace:
                sys.settrace(their_trace)
        if error:
            raise error
        return value

    def _start_watching(self) -> None:
        if _stopwatch.is_due():
            _stopwatch.lap()
        if not _alarm.switch_on():
            self._cost = _TRACING_COST
            self._start_tracing([])

    def _look(self, frame: FrameType | None) -> None:
        processor, wall = _stopwatch.lap()
        frames = [] if self.is_paused else _watched_frames(frame)
        if any(one.f_code.co_filename.startswith("<frozen importlib") for one in frames):
            self._memory_before = None  # an import is not the learner's work, and has to finish
        elif frames:
            self.verdict = self.verdict or self._charge(processor, wall)
            if self.verdict:
                self._stop(frames, self.verdict)

    def _charge(self, processor: float, wall: float) -> type[Stopped] | None:
        self.used += processor / self._cost
        self._waited += wall
        if self._memory_before is None:
            self._memory_before = _peak_megabytes()
        if _peak_megabytes() - self._memory_before > MOST_MEGABYTES:
            return OutOfMemory
        is_late = self.used > self.seconds or self._waited > self.waiting * self.seconds
        return OutOfTime if is_late else None

    def _stop(self, frames: list[FrameType], verdict: type[Stopped]) -> None:
        """A bare `except:` swallows any exception, so go on tracing, and raise it there too."""
        self._stopped_at = self._stopped_at or _as_traceback(frames)
        self._start_tracing(frames)
        # When a trace function raises, Python stops tracing and lets go of the frame's function.
        # That is the one moment at which tracing can be started again.
        frames[0].f_trace = partial(self._trace)
        weakref.finalize(frames[0].f_trace, self._start_tracing, frames[:1]).atexit = False
        raise verdict

    def _start_tracing(self, frames: list[FrameType]) -> None:
        if self.is_running:
            sys.settrace(self._trace)
            for frame in frames:
                frame.f_trace = self._trace

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "call" and frame.f_code.co_filename == __file__:
            return None
        if event == "line":
            if self.verdict:
                self._lines_left -= 1
            if self._lines_left < 0 or time.monotonic() > _stopwatch.due:
                self._look(frame)
        return self._trace


class _Stopwatch:
    def __init__(self) -> None:
        self._processor = self._wall = self.due = 0.0

    def is_due(self) -> bool:
        return time.monotonic() > self.due

    def lap(self) -> tuple[float, float]:
        """Processor time and time on the wall since the last lap."""
        processor, wall = self._processor, self._wall
        self._processor, self._wall = time.process_time(), time.monotonic()
        self.due = self._wall + _TICK
        return self._processor - processor, self._wall - wall


def _watched(function: Callable[..., Any], arguments: Any, keywords: Any) -> Iterator[Any]:
    """Only this frame and those below it are ever interrupted, so `run` can always tidy up.

    A generator keeps its own record of the exception being handled, so an `except` block that
    is cut short leaves none behind.
    """
    try:
        yield function(*arguments, **keywords), None
    except StopIteration as error:  # which may not leave a generator
        yield None, error


def _watched_frames(frame: FrameType | None) -> list[FrameType]:
    frames = []
    while frame:
        frames.append(frame)
        if frame.f_code is _watched.__code__:
            return frames
        frame = frame.f_back
    return []


def _as_traceback(frames: list[FrameType]) -> TracebackType | None:
    traceback = None
    for frame in frames:
        traceback = TracebackType(traceback, frame, frame.f_lasti, frame.f_lineno or 0)
    return traceback


@contextmanager
def paused() -> Iterator[None]:
    """For work that is not the learner's, and must not be cut short."""
    limit = _running.get()
    if limit is None or limit.is_paused:
        yield
        return
    limit.is_paused = True
    try:
        yield
    finally:
        limit.is_paused = False


def rest() -> None:
    """Switch the alarm off, unless an outer limit still needs it."""
    if not _running.get():
        _alarm.switch_off()


def _ring(frame: FrameType | None) -> None:
    if limit := _running.get():
        limit._look(frame)
    else:
        _alarm.switch_off()


if sys.platform == "emscripten":
    import pyodide_js

    def _peak_megabytes() -> float:
        return pyodide_js._module.HEAPU8.length / 1e6  # WebAssembly's memory never shrinks
elif sys.platform != "win32":
    import resource

    def _peak_megabytes() -> float:
        unit = 1e6 if sys.platform == "darwin" else 1e3
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
else:

    def _peak_megabytes() -> float:
        return 0  # here only the time limit bounds the memory


_running: ContextVar[Limit | None] = ContextVar("running", default=None)
_stopwatch = _Stopwatch()
_alarm = Alarm(_TICK, _ring)
