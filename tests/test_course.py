"""course.toml agrees with the notebooks, and reaches every place where `check` runs."""

import subprocess
import sys
from zipfile import ZipFile

import nbformat
import pytest
from lite.python import _pack_course
from rebuild import ROOT

from tokenlab.data.course import CLASSES, EXTRAS, LESSONS, PARTS, ROWS

each_row = pytest.mark.parametrize("row", ROWS.values(), ids=lambda row: row.name)


def stored(folder):
    return sorted(f"{folder}/{path.name}" for path in ROOT.glob(f"{folder}/*.ipynb"))


def test_every_notebook_has_a_row_in_order():
    assert [lesson.file for lesson in LESSONS.values()] == stored("notebooks")
    assert [extra.file for extra in EXTRAS] == stored("extras")


@each_row
def test_a_row_has_its_notebooks_title_and_only_needs_that_tools_know(row):
    opening = nbformat.read(ROOT / row.file, as_version=4).cells[0].source
    assert opening.partition("\n")[0] == f"# {row.heading}"
    assert set(row.needs) <= {"torch"}
    assert bool(row.site_lacks) == bool(row.site_note)


def test_a_lessons_row_is_whole_and_the_parts_follow_each_other():
    for number, lesson in LESSONS.items():
        assert lesson.name.startswith(f"{number}_") and lesson.makes and lesson.minutes
    parts = [lesson.part for lesson in LESSONS.values()]
    assert parts == sorted(parts) and set(parts) == set(range(1, len(PARTS) + 1))


def test_a_class_has_a_number_of_its_own_and_sets_exercises_of_the_lessons():
    known = {name for lesson in LESSONS.values() for name in lesson.exercises}
    assert CLASSES and not CLASSES.keys() & LESSONS.keys()
    for row in CLASSES.values():
        assert row.short_title and row.exercises and set(row.exercises) <= known


def test_the_package_that_the_web_site_gets_can_check(tmp_path):
    with ZipFile(_pack_course(tmp_path)) as packed:
        packed.extractall(site := tmp_path / "site-packages")
    program = "from tokenlab import check; check('merge_pair', lambda ids, pair, new_id: ids)"
    command = [sys.executable, "-E", "-S", "-c", program]
    assert subprocess.check_output(command, cwd=site, text=True).startswith("merge_pair: ")
