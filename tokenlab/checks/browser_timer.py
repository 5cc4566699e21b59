"""`signal.setitimer` for Pyodide, which has none.

As it runs, Pyodide keeps reading element 0 of its "interrupt buffer", and raises the signal of that
number. Here that element is computed from the clock.
"""

import signal
from functools import cache
from typing import Any

import pyodide_js
from pyodide.code import run_js

_TIMER = """signal => ({
    due: 0,
    every: 0,
    start(first, every) {
        this.due = first && performance.now() + first;
        this.every = every;
    },
    get 0() {
        if (!this.due || performance.now() < this.due) return 0;
        this.start(this.every, this.every);
        return signal;
    },
    set 0(_) {},
})"""


@cache
def _timer() -> Any:
    """Not made on import: the site saves Python's memory after that, but not JavaScript's."""
    timer = run_js(_TIMER)(int(signal.SIGALRM))
    pyodide_js.setInterruptBuffer(timer)
    return timer


def set_timer(first: float, every: float = 0) -> tuple[float, float]:
    """Returns the timer that this replaces. Nothing else sets one, so that is always none."""
    _timer().start(1000 * first, 1000 * every)
    return 0, 0
