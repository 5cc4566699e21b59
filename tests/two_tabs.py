"""One file in two tabs. The tests of JupyterLab and of the web site both inherit these."""

import itertools
from contextlib import contextmanager

import lab
import nbformat
import pytest
from playwright.sync_api import expect

_NUMBERS = itertools.count()
_MODEL = "jupyterapp.shell.currentWidget.context.model"
_SOURCES = "cells => cells.map(cell => [cell.source].flat().join(''))"
_CELLS = ["a = 1", "b = 2", "c = 3"]
# Stands in for a tab that the browser has put to sleep: it neither looks at its file nor saves it.
_SLEEP = """() => new Promise(asleep => {
    const request = navigator.locks.request.bind(navigator.locks);
    const awake = new Promise(wake => window.wake = wake);
    navigator.locks.request = (...all) => (asleep(), awake.then(() => request(...all)));
})"""


def save(page, path, content):
    form = {"type": "file", "format": "text"}
    if not isinstance(content, str):
        form = {"type": "notebook", "format": "json"}
    call = "([path, file]) => jupyterapp.serviceManager.contents.save(path, file)"
    page.evaluate(call, [path, form | {"content": content}])


def stored(page, path):
    """The text of a file, or of each cell of a notebook."""
    return page.evaluate(
        f"""async path => {{
            const {{contents}} = jupyterapp.serviceManager;
            const {{content}} = await contents.get(path, {{content: true}});
            return content.cells ? ({_SOURCES})(content.cells) : content;
        }}""",
        path,
    )


def wait_until_shown(page, expected):
    """And saved, though nobody pressed Save."""
    page.wait_for_function(
        f"""expected => {{
            const model = {_MODEL};
            const shown = model.cells ? ({_SOURCES})(model.toJSON().cells) : model.toString();
            return !model.dirty && JSON.stringify(shown) == JSON.stringify(expected);
        }}""",
        arg=expected,
        polling=100,
    )


def type_after(page, line, keys, delay=0):
    front = page.locator(f"[id='{page.evaluate('jupyterapp.shell.currentWidget.id')}']")
    front.locator(".cm-line", has_text=line).click()
    page.keyboard.press("End")
    page.keyboard.type(keys, delay=delay)


@contextmanager
def asleep(page):
    page.evaluate(_SLEEP)
    yield
    page.evaluate("wake()")


def open_pair(browser, first, second=None):
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(1000 * lab.PATIENCE)
    pages = []
    for address in (first, second or first):
        pages.append(page := context.new_page())
        page.goto(address)
        page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
    return pages


class TwoTabs:
    """A subclass has the fixture `tabs`: two pages of one browser."""

    @pytest.fixture(params=["py", "ipynb"])
    def file(self, request, tabs):
        """Its path, and what turns its lines or cells into what `stored` returns."""
        path = f"tabs{next(_NUMBERS)}.{request.param}"
        is_text = request.param == "py"
        cells = list(map(nbformat.v4.new_code_cell, _CELLS))
        save(tabs[0], path, "\n".join(_CELLS) if is_text else nbformat.v4.new_notebook(cells=cells))
        for page in tabs:
            page.evaluate(
                """async path => {
                    const kernelPreference = {shouldStart: false, canStart: false};
                    const options = {path, kernelPreference};
                    const tab = await jupyterapp.commands.execute("docmanager:open", options);
                    await tab.context.ready;
                }""",
                path,
            )
        yield path, "\n".join if is_text else list
        for page in tabs:
            assert page.locator(".jp-Dialog").count() == 0
            page.evaluate("jupyterapp.shell.currentWidget.dispose()")

    def test_the_older_tab_shows_what_the_newer_saved_and_adds_to_it(self, tabs, file):
        (older, newer), (path, whole) = tabs, file
        type_after(newer, "a = 1", " + new")
        wait_until_shown(older, whole(["a = 1 + new", "b = 2", "c = 3"]))
        type_after(older, "a = 1", "")
        older.keyboard.press("Control+z")  # there is nothing of its own to take back
        older.keyboard.type(" + o l d", delay=200)
        for page in tabs:
            wait_until_shown(page, both := whole(["a = 1 + new + o l d", "b = 2", "c = 3"]))
        assert stored(newer, path) == both

    def test_changes_to_different_lines_are_both_kept_and_the_cursor_stays(self, tabs, file):
        (older, newer), (path, whole) = tabs, file
        with asleep(older):
            type_after(newer, "a = 1", " + new 🦙")
            wait_until_shown(newer, whole(["a = 1 + new 🦙", "b = 2", "c = 3"]))
            type_after(older, "c = 3", " + old")
        wait_until_shown(older, whole(["a = 1 + new 🦙", "b = 2", "c = 3 + old"]))
        older.keyboard.type(" + 4")
        for page in tabs:
            wait_until_shown(page, both := whole(["a = 1 + new 🦙", "b = 2", "c = 3 + old + 4"]))
        assert stored(newer, path) == both

    def test_changes_to_one_line_leave_the_saved_version_and_a_copy(self, tabs, file):
        (older, newer), (path, whole) = tabs, file
        with asleep(older):
            type_after(newer, "b = 2", " + new")
            wait_until_shown(newer, saved := whole(["a = 1", "b = 2 + new", "c = 3"]))
            type_after(older, "b = 2", " + old")
        copy = f"conflict-1-{path}"
        expect(older.locator(".Toastify__toast", has_text=copy)).to_be_visible()
        wait_until_shown(older, saved)
        assert stored(newer, path) == saved
        assert stored(newer, copy) == whole(["a = 1", "b = 2 + old", "c = 3"])
        lab.command(older, "apputils:dismiss-notification")

    @pytest.mark.parametrize("file", ["ipynb"], indirect=True)
    def test_cells_that_were_added_moved_and_deleted_follow(self, tabs, file):
        older, newer = tabs
        with asleep(older):
            newer.evaluate(
                f"""() => {{
                    const notebook = {_MODEL}.sharedModel;
                    notebook.deleteCell(1);
                    notebook.moveCell(1, 0);
                    notebook.insertCell(1, {{cell_type: "code", source: "d = 4"}});
                }}"""
            )
            wait_until_shown(newer, ["c = 3", "d = 4", "a = 1"])
            type_after(older, "a = 1", " + old")
        for page in tabs:
            wait_until_shown(page, ["c = 3", "d = 4", "a = 1 + old"])

    @pytest.mark.parametrize("file", ["ipynb"], indirect=True)
    def test_outputs_and_tags_outlive_a_save_in_the_other_tab(self, tabs, file):
        older, newer = tabs
        cell = f"{_MODEL}.sharedModel.cells[0]"
        newer.evaluate(f"{cell}.execution_count = 7; {cell}.setMetadata('tags', ['mine'])")
        for text in "first", "second":  # a running cell's outputs come one at a time
            output = {"output_type": "stream", "name": "stdout", "text": text}
            newer.evaluate(f"output => void {_MODEL}.cells.get(0).outputs.add(output)", output)
            expect(older.locator(".jp-OutputArea-output", has_text=text)).to_be_visible()
        type_after(older, "c = 3", " + old")
        wait_until_shown(newer, ["a = 1", "b = 2", "c = 3 + old"])
        kept = newer.evaluate(f"{cell}.toJSON()")
        assert (kept["execution_count"], kept["outputs"]) == (7, [output | {"text": "firstsecond"}])
        assert kept["metadata"]["tags"] == ["mine"]
