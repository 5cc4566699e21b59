"""A learner's function, as the checker sees it. All that it learns of one is plain data."""

import inspect
from contextlib import suppress
from dataclasses import replace

from tokenlab.checks.exercise import Case, Function
from tokenlab.checks.limit import Limit
from tokenlab.checks.outcome import Outcome, attempt
from tokenlab.checks.plain_data import plain_copy


class Answer:
    """One in this process. The runner has a subclass for one in another process."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self.name = ""  # the one in its `def` line
        with suppress(Exception):  # not all that can be called has one
            self.name = str(inspect.unwrap(function).__code__.co_name)

    def attempt(self, case: Case, seconds: float) -> Outcome:
        limit = Limit(seconds)
        outcome = attempt(self._function, case, limit, as_plain_data=True)
        arguments = tuple(plain_copy(one)[0] for one in outcome.arguments if outcome.error is None)
        return replace(outcome, seconds=limit.used, arguments=arguments)

    def accepts(self, count: int) -> bool:
        """Whether it can be called with that many arguments."""
        try:
            inspect.signature(self._function).bind(*range(count))
        except (TypeError, ValueError):
            return False
        return True
