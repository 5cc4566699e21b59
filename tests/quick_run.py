"""A pytest plugin. `--quick` leaves out the tests with one of these marks, and says how many."""

import os
import shutil
from collections import Counter
from importlib.util import find_spec

import pytest

LEFT_OUT = {
    "model": "need PyTorch or a model",
    "browser": "need a browser or the built web site",
    "grader": "run students' files through the grader",
    "long": "take long for what they add",
}
_CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
_COUNTS = pytest.StashKey[Counter]()


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help=f"leave out: {', '.join(LEFT_OUT)}")


def pytest_configure(config):
    config.stash[_COUNTS] = Counter()
    for mark, meaning in LEFT_OUT.items():
        config.addinivalue_line("markers", f"{mark}: tests that {meaning}")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("quick"):
        return
    marks = {item: next(filter(item.get_closest_marker, LEFT_OUT), None) for item in items}
    items[:] = [item for item, mark in marks.items() if not mark]
    config.hook.pytest_deselected(items=[item for item, mark in marks.items() if mark])
    config.stash[_COUNTS].update(filter(None, marks.values()))
    getattr(config, "workeroutput", {})["left out"] = dict(config.stash[_COUNTS])


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    """Under xdist only the workers collect, and each finds the same tests."""
    node.config.stash[_COUNTS] |= Counter(getattr(node, "workeroutput", {}).get("left out"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("model") and not find_spec("torch"):
        pytest.skip("needs the models extra")
    if item.get_closest_marker("browser") and (os.name == "nt" or not _CHROMIUM):
        pytest.skip("needs Chromium on PATH, and Linux or macOS")


def pytest_terminal_summary(terminalreporter, config):
    if counts := config.stash[_COUNTS]:
        terminalreporter.section("left out")
        for mark in filter(counts.get, LEFT_OUT):
            terminalreporter.line(f"{counts[mark]:>6,} tests and cells that {LEFT_OUT[mark]}")
        terminalreporter.line("`python start.py test --all` runs them too.")
