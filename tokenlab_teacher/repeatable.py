"""Whether a teacher's solution gives the same results in another run of Python, as it must."""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from tokenlab.checks.exercise import Case, Function
from tokenlab.checks.limit import Limit
from tokenlab.checks.outcome import attempt, same

# The order of a set of strings follows a seed that each Python draws when it starts. A choice
# between two strings stays the same in this many runs once in 4,096 times.
_RUNS = 12
_PROGRAM = "from tokenlab_teacher.repeatable import main; main()"


def first_change(
    code: str, solution: Function, name: str, cases: Sequence[Case], seconds: float
) -> tuple[Case, Any, Any] | None:
    """A case and two results that `solution` gives for it. `code` defines it as `name`."""
    task = pickle.dumps((code, name, cases, seconds))

    def results_under(seed: int) -> list[Any]:
        command, settings = [sys.executable, "-P", "-c", _PROGRAM], {"PYTHONHASHSEED": str(seed)}
        done = subprocess.run(command, input=task, capture_output=True, env=os.environ | settings)
        if done.returncode:
            raise ValueError(f"It cannot be run a second time: {done.stderr.decode()[-200:]}")
        return pickle.loads(done.stdout)

    here = [_result(solution, case, seconds) for case in cases]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for there in pool.map(results_under, range(_RUNS)):
            for case, one, other in zip(cases, here, there, strict=True):
                if not same(other, one):
                    return case, one, other
    return None


def _result(solution: Function, case: Case, seconds: float) -> Any:
    outcome = attempt(solution, case, Limit(5 * seconds), as_plain_data=True)
    return type(outcome.error).__name__ if outcome.error else outcome.value


def main() -> None:
    code, name, cases, seconds = pickle.load(sys.stdin.buffer)
    namespace: dict[str, Any] = {"__name__": "assignment"}
    attempt(lambda: exec(code, namespace), ())  # which keeps what it prints out of the reply
    # From the last to the first, so that a solution that remembers earlier calls is found too.
    results = [_result(namespace[name], case, seconds) for case in reversed(cases)]
    pickle.dump(results[::-1], sys.stdout.buffer)
