"""Why an answer failed: a known mistake if one fits, and otherwise what can be seen."""

from tokenlab.checks.answer import Answer
from tokenlab.checks.difference import difference
from tokenlab.checks.exercise import Exercise, Mistake
from tokenlab.checks.limit import MOST_MEGABYTES, OutOfMemory
from tokenlab.checks.outcome import attempt, same
from tokenlab.checks.showing import kind_of
from tokenlab.checks.trial import CANNOT_JUDGE, Trial

_NO_RETURN = Mistake(
    "no-return",
    "The function returned None. Does every path end in `return`? Printing is not enough.",
)
_STUB_LEFT = Mistake(
    "stub-left-in",
    "The line `raise NotImplementedError` is still there, and the function ends when it gets to "
    "it. Remove that line, and `return` your result.",
)
_KEEPS_STATE = Mistake(
    "keeps-state",
    "Called again with the same arguments, it gives another result. Does it add to a list or a "
    "dict that was made outside the function, or that is a default argument? Make a new one "
    "in each call.",
)
_ERRORS: dict[type[BaseException], str] = {
    IndexError: "That line looks past the end of something.",
    KeyError: "That line looks up a key that is not there.",
    ZeroDivisionError: "That line divides by zero.",
    UnboundLocalError: "That line reads a variable before anything has been put in it.",
    NameError: "That name is not defined. Check its spelling, and run the cells above.",
    RecursionError: "The function keeps calling itself. Does each call get a smaller problem, "
    "and does the smallest return without another call?",
}


def named_mistake(exercise: Exercise, failed: Trial, trials: list[Trial]) -> Mistake | None:
    """A cause that can be named with confidence."""
    outcome = failed.outcome
    if outcome.was_stopped:
        return _why_stopped(exercise, failed, trials)
    if isinstance(outcome.error, NotImplementedError):
        if outcome.place and outcome.place.is_stub:
            needed = f"It calls `{outcome.place.function}`, which you have not written yet."
            return Mistake("needs-another", needed)
        return _STUB_LEFT
    judged = exercise.fault is not None and outcome.error is None
    if outcome.error is None and outcome.value is None:
        return _why_none(exercise, failed, trials)
    if failed.fault is not None:
        return None if failed.fault is CANNOT_JUDGE else failed.fault
    return None if judged else _most_alike(exercise, failed, trials)


def observed_mistake(
    exercise: Exercise, answer: Answer, failed: Trial, trials: list[Trial]
) -> Mistake:
    """What is wrong with this result, in terms that fit any exercise."""
    outcome, expected = failed.outcome, failed.expected
    if outcome.error is not None:
        return _why_raised(answer, failed)
    # An object that has no == of its own never equals a copy, and that is not a matter of state.
    is_comparable = attempt(lambda: outcome.value, ()).matches(outcome)
    if is_comparable and not answer.attempt(failed.case, exercise.seconds).matches(outcome):
        return _KEEPS_STATE
    if expected.error is not None:
        wanted = type(expected.error).__name__
        return Mistake("no-error", f"This input should be refused, with `raise {wanted}(...)`.")
    if failed.fault is CANNOT_JUDGE:
        kinds = f"It is {kind_of(outcome.value)}; one right result is {kind_of(expected.value)}."
        return Mistake(CANNOT_JUDGE.id, f"{CANNOT_JUDGE.message} {kinds}")
    if expected.value is None:
        return Mistake("wrong-value", "This is one of the inputs for which the result is None.")
    found = difference(outcome.value, expected.value).mistake
    return Mistake(found.id, " ".join([*_habit(failed, trials), found.message]))


def _most_alike(exercise: Exercise, failed: Trial, trials: list[Trial]) -> Mistake | None:
    """Of the known mistakes that fail this case in the same way, the most alike overall."""
    finished = [trial for trial in trials if not trial.outcome.was_stopped]
    likeness = {
        wrong: sum(trial.outcome.matches(attempt(wrong, trial.case)) for trial in finished)
        for wrong in exercise.mistakes
        if failed.outcome.matches(attempt(wrong, failed.case))
    }
    best = max(likeness, key=likeness.__getitem__, default=None)
    return exercise.mistakes[best] if best and likeness[best] >= 0.75 * len(finished) else None


def _why_none(exercise: Exercise, failed: Trial, trials: list[Trial]) -> Mistake:
    returns_sometimes = any(trial.outcome.value is not None for trial in trials)
    if failed.outcome.printed and not returns_sometimes:
        return _NO_RETURN
    if exercise.fault is None:
        known = _most_alike(exercise, failed, trials)
    else:  # a search may end in None on purpose, if it returns something else in other cases
        is_listed = failed.fault in exercise.mistakes.values()
        known = failed.fault if is_listed and returns_sometimes else None
    return known or exercise.wrong_none or _NO_RETURN


def _why_stopped(exercise: Exercise, failed: Trial, trials: list[Trial]) -> Mistake:
    if isinstance(failed.outcome.error, OutOfMemory):
        return Mistake(
            "out-of-memory",
            f"It took over {MOST_MEGABYTES} MB of memory. Look for a loop that keeps adding to "
            "something, or for a list of every possibility.",
        )
    if any(trial.outcome.seconds > exercise.seconds / 10 for trial in trials[:-1]):
        return Mistake(
            "out-of-time",
            "The smaller cases are right, but the work grows too fast with the input. Is it "
            "listing every possibility, or working out the same thing again and again?",
        )
    return Mistake(
        "out-of-time",
        "Look for a loop that can go round without getting nearer to its end, "
        "or for work that explodes, such as listing every possibility.",
    )


def _why_raised(answer: Answer, failed: Trial) -> Mistake:
    error = failed.outcome.error
    if isinstance(error, TypeError) and not answer.accepts(len(failed.case)):
        changed = "The function cannot be called like that. Keep the arguments of its `def` line."
        return Mistake("wrong-arguments", changed)
    if failed.expected.error is not None:
        wanted = type(failed.expected.error).__name__
        return Mistake("wrong-error", f"This input should be refused, but with a {wanted}.")
    meanings = (meaning for kind, meaning in _ERRORS.items() if isinstance(error, kind))
    meaning = next(meanings, "It raised an error on an input that has an answer.")
    return Mistake(f"raised-{type(error).__name__}", meaning)


def _habit(failed: Trial, trials: list[Trial]) -> list[str]:
    """What it does in every case says more than what it does in one."""
    if len(trials) < 4:
        return []
    if all(trial.outcome.matches(failed.outcome) for trial in trials):
        return [
            f"It returns this for all {len(trials)} inputs. Is there a condition that never holds, "
            "or a `return` that comes too early? An empty list, an empty str and 0 count as false."
        ]
    if all(trial.case and same(trial.outcome.value, trial.case[0]) for trial in trials):
        return ["It always returns its first argument as it came."]
    return []
