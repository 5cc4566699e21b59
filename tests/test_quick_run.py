import subprocess
import sys

import pytest
from rebuild import ROOT

TESTS = """
import pytest
def test_plain(): pass
@pytest.mark.grader
@pytest.mark.parametrize("n", range(3))
def test_marked(n): assert False
"""


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_a_quick_run_says_what_it_left_out_and_a_plain_one_leaves_out_nothing(tmp_path, workers):
    (tmp_path / "test_some.py").write_text(TESTS)
    (tmp_path / "pytest.ini").write_text(f"[pytest]\npythonpath = '{(ROOT / 'tests').as_posix()}'")

    def said(*options):
        command = [sys.executable, "-m", "pytest", "-p", "quick_run", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    quick = said("--quick", workers)
    assert "1 passed" in quick and " 3 tests and cells that run students' files" in quick
    assert "3 failed" in (whole := said()) and "left out" not in whole
