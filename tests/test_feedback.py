"""Every exercise and `your-turn` check: what it accepts, and what it says when it does not.

tests/answers/lesson_NN.py holds answers that were written from the statements. RIGHT maps a name
to right answers, and WRONG lists (name, answer, the id of the mistake that it must be told).
"""

import re
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tokenlab.checks.answer import Answer
from tokenlab.checks.catalogue import EXERCISE_NAMES, exercises_of, turns_of
from tokenlab.checks.checker import judge
from tokenlab.checks.outcome import same
from tokenlab.checks.report import fits
from tokenlab.checks.trial import ordered_cases, try_cases

each_lesson = pytest.mark.parametrize("lesson", EXERCISE_NAMES)
MUTABLE = (list, dict, set, np.ndarray)
ONLY_ON_LONG_INPUT = {"power-overflows", "product-underflows"}  # floats run out of range


def checks_of(lesson):
    """Each check by name, and whether it is judged exactly."""
    exercises = {one.name: (one, False) for one in exercises_of(lesson)}
    turns = {one.name: (one, True) for one in turns_of(lesson)}
    assert not exercises.keys() & turns.keys()
    return exercises | turns


def answers_of(lesson):
    return runpy.run_path(str(Path(__file__).parent / "answers" / f"lesson_{lesson}.py"))


@each_lesson
def test_each_listed_mistake_gets_its_own_message(lesson):
    for exercise, exact in checks_of(lesson).values():
        mistakes = set(exercise.mistakes.values())
        assert len({one.id for one in mistakes}) == len(mistakes) >= 2, exercise.name
        for wrong, mistake in exercise.mistakes.items():
            assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", mistake.id)
            result = judge(exercise, wrong, exact=exact)
            assert (result.status, result.mistake_id) == ("failed", mistake.id), result.report
            is_readable = fits(result.case) or "^" in result.report
            assert is_readable or mistake.id in ONLY_ON_LONG_INPUT, result.report
            assert not judge(exercise, wrong, seed=1, exact=exact)


@each_lesson
def test_right_answers_written_another_way_pass(lesson):
    right, checks = answers_of(lesson)["RIGHT"], checks_of(lesson)
    assert right.keys() == checks.keys()
    for name, (exercise, exact) in checks.items():
        for seed, answer in enumerate(right[name]):
            result = judge(exercise, answer, seed, exact=exact)
            assert result, result.report


@each_lesson
def test_the_solution_passes_when_another_answer_gives_the_expected_results(lesson):
    right = answers_of(lesson)["RIGHT"]
    for name, (exercise, is_called_by_a_lesson) in checks_of(lesson).items():
        other = right[name][0]
        assert other is not exercise.solution, name
        against_other = replace(exercise, solution=other)
        cases = ordered_cases(exercise, seed=0)
        for trial in try_cases(against_other, Answer(exercise.solution), cases, exact=False):
            assert trial.passed, (name, trial.case)
            if is_called_by_a_lesson and not trial.outcome.error:
                pairs = zip(trial.case, trial.outcome.arguments, strict=True)
                assert all(same(new, old) for old, new in pairs if isinstance(old, MUTABLE)), name


@each_lesson
def test_wrong_answers_are_told_their_mistake(lesson):
    wrong, checks = answers_of(lesson)["WRONG"], checks_of(lesson)
    assert wrong
    for name, answer, mistake_id in wrong:
        result = judge(checks[name][0], answer, exact=checks[name][1])
        assert (result.status, result.mistake_id) == ("failed", mistake_id), result.report


@each_lesson
def test_nonsense_fails_with_a_report(lesson):
    endless_list = []
    endless_list.append(endless_list)
    for exercise, exact in checks_of(lesson).values():
        for nonsense in [None, 0, "?", [], [[None]], {"?": None}, 10**5000, endless_list, object()]:
            result = judge(exercise, lambda *_, value=nonsense: value, exact=exact)
            assert result.status == "failed" and f"  {exercise.name}(" in result.report
