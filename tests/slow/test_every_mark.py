"""The grader gives every worked answer and every stage of the worked projects its mark."""

import pytest
from handed_in import mark, read, statuses
from rebuild import ROOT

from tokenlab.checks.catalogue import EXERCISE_NAMES
from tokenlab.checks.projects.plan import PROJECT_NAMES
from tokenlab.classroom.runner import mark_all
from tokenlab_teacher.assignment_file import read_assignment


@pytest.mark.parametrize("lesson", EXERCISE_NAMES)
def test_a_solved_lesson(lesson):
    marked = mark(next(ROOT.glob(f"solutions/{lesson}_*.ipynb")).read_bytes(), [lesson])
    assert (statuses(marked), marked.troubles) == (["passed"] * len(EXERCISE_NAMES[lesson]), [])


@pytest.mark.parametrize("project", PROJECT_NAMES)
def test_a_finished_project(project, tmp_path):
    (file := tmp_path / "a.toml").write_text(f'title = "T"\nprojects.{project} = "all"')
    work = read((ROOT / f"solutions/projects/my_{project}.py").read_bytes(), "work.py")
    [marked] = mark_all([work], assignment := read_assignment(file), seed=7)
    assert statuses(marked) == ["passed"] * len(assignment.items)
