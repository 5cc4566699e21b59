"""Hidden cases. The file is run a second time for them, and only pass or fail leaves that run.

So whatever the student's code says or saves after it has met one, the student never reads it.
"""

from dataclasses import replace

from tokenlab.checks.checker import Result, judge
from tokenlab.classroom.examination import Examination
from tokenlab.classroom.remote import RemoteAnswer
from tokenlab.classroom.runner import Marked, writable

_MOST_TRIES = 5  # or a file could offer an answer for each guess
_NOT_ALL = "It passes the cases that you were given, but not all the hidden ones."


class _HiddenRun(Examination):
    def __init__(self, first: Examination, names: list[str]) -> None:
        items = [item for item in first.job.items if item.name in names]
        super().__init__(replace(first.job, items=items), first.left_out)
        self._on_hidden: dict[str, list[Result]] = {name: [] for name in names}

    def verdict(self, name: str, answer: RemoteAnswer) -> Result:
        hidden, earlier = self.job.own[name].hidden_checks, self._on_hidden[name]
        if not (hidden and len(earlier) < _MOST_TRIES and super().verdict(name, answer)):
            return Result(name, "failed", "")
        earlier.append(judge(hidden.exercise(), answer))
        return earlier[-1]


def with_hidden_cases(marked: Marked, first: Examination) -> Marked:
    own = first.job.own
    names = [name for name in own if own[name].hidden_checks and marked.results[name]]
    if not names:
        return marked
    run = _HiddenRun(first, names)
    try:
        run.run()
    except OSError as error:
        run.for_teacher.append(f"The grader failed on it: {error}. Grade it again.")
    marked.for_teacher += [note for note in run.for_teacher if note not in marked.for_teacher]
    for name in names:
        tries = [result for result in run.results if result.name == name and result.report]
        marked.results[name] = _for_the_student(name, tries, run)
        if tries and not any(tries):
            said = " ".join((tries[-1].evidence or tries[-1].report).split())
            marked.for_teacher.append(f"On the hidden cases, {writable(said)}")
    return marked


def _for_the_student(name: str, tries: list[Result], run: _HiddenRun) -> Result:
    """Every word is the course's or the teacher's."""
    if any(tries):
        return Result(name, "passed", f"{name}: all cases pass, and the hidden ones too.")
    if not run.is_done or any(result.status == "not checked" for result in tries):
        return Result(name, "not checked", f"{name}: not checked on the hidden cases.")
    hidden = run.job.own[name].hidden_checks
    if hidden and tries and (mistake_id := tries[-1].mistake_id) in hidden.mistakes:
        message, _ = hidden.mistakes[mistake_id]
        return Result(name, "failed", f"{name}: {_NOT_ALL}\n{message}", message, mistake_id)
    return Result(name, "failed", f"{name}: {_NOT_ALL}", _NOT_ALL, "hidden")
