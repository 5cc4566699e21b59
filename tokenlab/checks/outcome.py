"""Calling a function on one case, and comparing what two functions did."""

import io
import math
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from typing import Any

from tokenlab.checks.crash import Place, place_of
from tokenlab.checks.exercise import Case, Function
from tokenlab.checks.limit import Limit, Stopped, rest
from tokenlab.checks.plain_data import plain_copy

_MOST_ITEMS = 1_000_000  # of a generator, which may have no end
_MOST_PRINTED = 1_000


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    error: BaseException | None = None
    place: Place | None = None  # of the error
    printed: str = ""
    arguments: Case = ()  # as the call left them
    was_lazy: bool = False  # it returned a generator, whose items are `value`
    replaced: str = ""  # a type in its result, such as range, that `value` has a built-in one for
    seconds: float = 0

    @property
    def was_stopped(self) -> bool:
        return isinstance(self.error, Stopped)

    def matches(self, model: "Outcome") -> bool:
        if model.error is not None:
            return isinstance(self.error, type(model.error))
        return self.error is None and same(self.value, model.value)


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() < _MOST_PRINTED:
            super().write(text[:_MOST_PRINTED])
        return len(text)


def attempt(
    function: Function, case: Case, limit: Limit | None = None, *, as_plain_data: bool = False
) -> Outcome:
    """What a call does. Only the user's own interrupt gets out of it."""
    arguments = deepcopy(case)  # an answer may change its arguments
    with redirect_stdout(_Printed()) as printed, redirect_stderr(printed):
        try:
            run = limit.run if limit else _call
            value, was_lazy, replaced = run(_result, function, arguments, as_plain_data)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            place = place_of(error)
            error.__traceback__ = error.__context__ = None  # they hold on to all that it built
            return Outcome(None, error, place, printed.getvalue(), arguments)
        finally:
            rest()
    return Outcome(value, None, None, printed.getvalue(), arguments, was_lazy, replaced)


def _call(function: Function, *arguments: Any) -> Any:
    return function(*arguments)


def _result(function: Function, arguments: Case, as_plain_data: bool) -> tuple[Any, bool, str]:
    """It is copied, since a later call may change the very same list."""
    value = function(*arguments)
    if was_lazy := isinstance(value, Iterator):
        value = list(islice(value, _MOST_ITEMS))
    if as_plain_data:
        value, replaced = plain_copy(value)
        return value, was_lazy, replaced
    with suppress(Exception):  # not everything can be copied
        value = deepcopy(value)
    return value, was_lazy, ""


def same(got: Any, expected: Any) -> bool:
    """Equality that forgives rounding, and a tuple or an array in place of a list."""
    try:
        got, expected = plain(got), plain(expected)
        if isinstance(got, list | tuple) and isinstance(expected, list | tuple):
            return len(got) == len(expected) and all(map(same, got, expected))
        if isinstance(got, dict) and isinstance(expected, dict):
            return got.keys() == expected.keys() and all(same(got[k], expected[k]) for k in got)
        if isinstance(got, Real) and isinstance(expected, float):
            return math.isclose(got, expected, rel_tol=1e-6, abs_tol=1e-9)
        return bool(got == expected)
    except Exception:  # such as a number too large for a float
        return False


def plain(value: Any) -> Any:
    """An array as nested lists, and anything else as it is."""
    return value.tolist() if hasattr(type(value), "tolist") else value
