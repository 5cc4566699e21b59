"""The site in Chromium: the bytes of its first page, a keystroke, and the core's lessons."""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit

from keystroke import PLACES, TEXT, TYPED, report
from playwright.sync_api import Browser, Page, expect

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tools"))
import lab  # noqa: E402
from lite.driving import chromium_with_no_network, profile, run, wait_for_python  # noqa: E402

from tokenlab.data.course import CORE  # noqa: E402

TEXTS = {
    "verse": TEXT,
    "one paragraph": TEXT.replace("\n", " "),
    "Arabic": ("الكتاب على الطاولة، والمكتبة مغلقة يوم الاثنين. " * 50)[:2000],
    "no spaces": "".join(filter(str.isalpha, 2 * TEXT.lower()))[:2000],
}
FIXED_WORK = "{str(n): n for n in range(1_000_000)}"
BYTES = """() => ["navigation", "resource"].flatMap(type => performance.getEntriesByType(type))
    .reduce((sum, entry) => sum + entry.transferSize, 0)"""
# From the input event to the end of the frame that shows the last of the new tokens.
KEYSTROKE = """async (field, key) => {
    await new Promise(resolve => setTimeout(resolve, 200));
    const started = performance.now();
    field.setRangeText(key, field.selectionStart, field.selectionEnd, "end");
    field.dispatchEvent(new Event("input"));
    await new Promise(resolve => {
        const look = () => document.querySelector("[aria-busy]") || resolve(watcher.disconnect());
        const watcher = new MutationObserver(look);
        watcher.observe(document.body, {attributeFilter: ["aria-busy"], subtree: true});
        look();
    });
    await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - started;
}"""

FIRST_CELL = """async () => {
    const notebook = jupyterapp.shell.currentWidget.content;
    notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.type == "code");
    const {model} = notebook.activeCell;
    model.clearExecution();
    await jupyterapp.commands.execute("notebook:run-cell");
    return model.executionCount > 0 && !model.outputs.toJSON().some(output => output.ename);
}"""


@contextmanager
def served(site: Path, log: Path) -> Iterator[str]:
    """By a server that compresses nothing."""
    command = [sys.executable, "-u", "-m", "http.server", "-b", "127.0.0.1", "-d", site, 0]
    with lab.running(command, log, r"\((http://\S+)\)") as found:
        yield found[1]


def first_page(page: Page, address: str) -> None:
    page.goto(address, wait_until="networkidle")
    expect(page.locator(".live-viewer textarea")).to_be_editable()
    print(f"first page, ready for typing: {page.evaluate(BYTES) / 1e6:.2f} MB (budget: 1)")


def keystrokes(page: Page) -> None:
    field = page.locator(".live-viewer textarea")
    for kind, text in TEXTS.items():
        for place, key in PLACES.items():
            field.fill(text)
            field.press(key)
            expect(page.locator("[aria-busy]")).to_have_count(0)
            report(f"{kind}, at the {place}", [field.evaluate(KEYSTROKE, key) for key in TYPED])
    field.fill(TEXT)
    field.evaluate("field => field.oninput = null")
    report("the text box alone", [field.evaluate(KEYSTROKE, key) for key in TYPED])


def exercise(browser: Browser, address: str) -> None:
    """From the click until `check` has judged an answer. Each new page has an empty cache."""
    times = []
    for _ in range(3):
        page = lab.new_page(browser)
        page.goto(f"{address}exercises/03_bpe_from_scratch.html")
        started = time.perf_counter()
        page.locator("a.in-browser").click()
        wait_for_python(page)
        assert "cases pass" in run(page, "import tokenlab; tokenlab.check('merge_pair', max)")
        times.append(1000 * (time.perf_counter() - started))
        page.close()
    report("an exercise, ready", times)


def first_cell(browser: Browser, address: str, profiles: Path) -> None:
    """From the click until a lesson's first cell has run. The second visit is after a restart."""
    visits: dict[str, list[float]] = {"first visit (budget: 10 s)": [], "second (5 s)": []}
    loops = []
    for lesson in CORE.lessons:
        loops.append(1000 * timeit(FIXED_WORK, number=1))
        for times in visits.values():
            with profile(browser, profiles / lesson.number) as page:
                page.goto(
                    address + lesson.file.replace(".ipynb", ".html"), wait_until="networkidle"
                )
                started = time.perf_counter()
                page.locator("a.in-browser").first.click()
                wait_for_python(page)
                assert page.evaluate(FIRST_CELL)
                times.append(1000 * (time.perf_counter() - started))
                page.wait_for_timeout(10_000)  # a learner stays, and the browser fills its caches
    report("a fixed loop, for this machine's speed", loops)
    for visit, times in visits.items():
        report(f"a lesson's first cell, {visit}", times)


def run_all(browser: Browser, address: str) -> None:
    for lesson in CORE.lessons:
        with lab.new_page(browser) as page:
            page.goto(f"{address}lite/lab/index.html?path={lesson.file}")
            wait_for_python(page)
            started = time.perf_counter()
            lab.run_all(page)
            seconds = time.perf_counter() - started
            print(f"Run All, lesson {lesson.number}: {seconds:.0f} s (budget: 60)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=ROOT / "build" / "book")
    site = parser.parse_args().site
    if not (site / "index.html").is_file():
        sys.exit(f"There is no site in {site}. Run python tools/build_book.py first.")
    with (
        TemporaryDirectory() as scratch,
        served(site, Path(scratch, "log")) as address,
        chromium_with_no_network() as browser,
    ):
        page = lab.new_page(browser)
        first_page(page, address)
        keystrokes(page)
        page.close()
        exercise(browser, address)
        first_cell(browser, address, Path(scratch))
        run_all(browser, address)
