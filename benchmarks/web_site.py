"""The site in Chromium: the bytes of its first page, a keystroke, and an exercise's start."""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from keystroke import PLACES, TEXT, TYPED, report
from playwright.sync_api import Browser, Page, expect

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tools"))
import lab  # noqa: E402
from lite.driving import run, wait_for_python  # noqa: E402

TEXTS = {
    "verse": TEXT,
    "one paragraph": TEXT.replace("\n", " "),
    "Arabic": ("الكتاب على الطاولة، والمكتبة مغلقة يوم الاثنين. " * 50)[:2000],
    "no spaces": "".join(filter(str.isalpha, 2 * TEXT.lower()))[:2000],
}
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


@contextmanager
def served(site: Path, log: Path) -> Iterator[str]:
    """By a server that compresses nothing."""
    command = [sys.executable, "-u", "-m", "http.server", "-b", "127.0.0.1", "-d", site, 0]
    with lab.running(command, log, r"\((http://\S+)\)") as found:
        yield found[1]


def first_page(page: Page, address: str) -> None:
    page.goto(address, wait_until="networkidle")
    expect(page.locator(".live-viewer textarea")).to_be_editable()
    print(f"first page, ready for typing: {page.evaluate(BYTES) / 1e6:.2f} MB")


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
    for _ in range(5):
        page = lab.new_page(browser)
        page.goto(f"{address}exercises/03_bpe_from_scratch.html")
        started = time.perf_counter()
        page.locator("a.in-browser").click()
        wait_for_python(page)
        assert "cases pass" in run(page, "import tokenlab; tokenlab.check('merge_pair', max)")
        times.append(1000 * (time.perf_counter() - started))
        page.close()
    report("an exercise, ready", times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=ROOT / "build" / "book")
    site = parser.parse_args().site
    if not (site / "index.html").is_file():
        sys.exit(f"There is no site in {site}. Run python tools/build_book.py first.")
    with (
        TemporaryDirectory() as scratch,
        served(site, Path(scratch, "log")) as address,
        lab.chromium() as browser,
    ):
        page = lab.new_page(browser)
        first_page(page, address)
        keystrokes(page)
        page.close()
        exercise(browser, address)
