"""The site when the learner's code never ends, Python dies, or the work is from another release."""

import json
import re

import lab
import pytest
from in_browser import MARKS, open_notebook
from learner_runs import filled_in
from lite.driving import cells, profile, run, wait_for_python
from lite_learner import STORED, advice, home_page, import_into
from playwright.sync_api import expect
from rebuild import ROOT
from test_lite import LESSON, browser, folder, lite  # noqa: F401
from two_tabs import open_pair, save, stored, type_after

from tokenlab.data.course import LESSONS
from tokenlab_app.workspace.catalogues import languages

pytestmark = MARKS


@pytest.fixture
def page(browser, lite):  # noqa: F811
    yield (page := open_notebook(browser, lite, LESSONS["02"].file))
    page.close()


def test_progress_counts_an_earlier_release_and_outlasts_code_that_never_ends(page):
    old = "exercises/07_wordpiece.ipynb"
    save(page, old, earlier := json.loads((ROOT / "tests/saved/course" / old).read_bytes()))
    save(page, LESSON, filled_in(ROOT / LESSON, "solved", decode="while True: pass"))
    first, one_call = LESSONS["01"].file, "import itertools; sum(itertools.repeat(0))"
    stuck = filled_in(ROOT / first, "wrong")
    for cell in stuck.cells:
        cell.source = cell.source.replace('return "?"', one_call)
    save(page, first, stuck)
    page.get_by_role("button", name="Progress").click()
    home = home_page(page)
    expect(home).to_contain_text(f"{first} is not counted", timeout=240_000)
    expect(home.get_by_role("row", name="03. BPE")).to_contain_text("decode not yet right")
    expect(home.get_by_role("row", name="07. WordPiece").first).to_contain_text("all 4 pass")
    page.wait_for_function("[...jupyterapp.serviceManager.kernels.running()].length == 1")
    home.get_by_role("link", name="exercises 07").click()
    expect(lab.in_front(page).locator("h1")).to_contain_text("WordPiece")
    assert [c["source"] for c in cells(page)] == ["".join(c["source"]) for c in earlier["cells"]]


def test_an_interrupt_and_a_dead_python_give_advice(page):
    lab.command(page, "notebook:interrupt-kernel")
    expect(advice(page)).to_contain_text("cannot interrupt")
    page.evaluate(
        "code => void jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        ".requestExecute({code})",
        "import os; os.abort()",
    )
    expect(advice(page)).to_contain_text("Python has stopped")
    lab.in_front(page).locator("[data-jp-item-name=stop]").click()
    page.get_by_role("dialog").get_by_role("button", name="Confirm").click()
    expect(lab.in_front(page).locator("[data-status=idle]")).to_be_visible()
    assert run(page, "print(1)") == "1\n"


def test_a_file_that_is_not_exported_work_changes_nothing(page, tmp_path):
    (file := tmp_path / "work.zip").write_text("not a zip")
    assert "not a zip" in import_into(page, file)
    assert page.evaluate(STORED) == {}


@pytest.mark.parametrize("language", languages()[:1])
def test_tabs_in_two_languages_share_a_file_and_a_restart_keeps_the_language(
    browser,  # noqa: F811
    lite,  # noqa: F811
    language,
):
    address = f"{lite}/lab/index.html?path={LESSON}&language="
    english, other = open_pair(browser, f"{address}en", address + language)
    for page, keys in (english, " # one"), (other, " # two"):
        wait_for_python(page)
        type_after(page, "from collections import Counter", keys)
        for tab in english, other:
            expect(tab.locator(".cm-line", has_text=keys)).to_be_visible()
    assert list(english.evaluate(STORED)) == [LESSON]
    assert stored(english, LESSON) == [cell["source"] for cell in cells(english)]
    other.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    assert (
        run(other, "from tokenlab.language import language; print(language())").strip() == language
    )
    with other.expect_popup() as glossary:
        other.locator("a[href*='glossary.md']").first.click()
    assert re.search(f"/course/{language}/docs/glossary.html", glossary.value.url)
    english.context.close()


def test_a_second_visit_does_not_compile_jupyterlab_again(browser, lite, tmp_path):  # noqa: F811
    address = f"{lite}/lab/index.html?path={LESSON}"
    with profile(browser, tmp_path) as page:
        page.goto(address)
        # The page's own tag and that of compiled.js. JupyterLab's loader may briefly add a third.
        tags = page.locator("script[src*=jlab_core]:not([data-rspack])")
        expect(tags).to_have_count(2, timeout=120_000)
        page.wait_for_timeout(10_000)  # in which Chromium must not overwrite what it has stored
    with profile(browser, tmp_path) as page:
        page.context.browser.start_tracing(page=page, categories=["v8", "devtools.timeline"])
        page.goto(address)
        wait_for_python(page)
        events = json.loads(page.context.browser.stop_tracing())["traceEvents"]
    scripts = [event["args"].get("data", {}) for event in events if event["name"] == "v8.compile"]
    largest = next(script for script in scripts if "jlab_core" in script.get("url", ""))
    assert largest.get("consumedCacheSize", 0) > 0
