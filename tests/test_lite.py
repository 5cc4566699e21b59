"""The course in a browser, under a sub-path and with only loopback in reach."""

import csv
import gzip
import hashlib
import json
import re
from pathlib import Path
from zipfile import ZipFile

import lab
import nbformat
import pytest
from in_browser import (
    MARKS,
    built_lite,
    mistakes_told,
    open_notebook,
    run_all,
    run_solved,
    save_project_file,
    solved_cells,
)
from learner_runs import filled_in, name_of, turn_cells
from lite.build import SETTINGS
from lite.driving import cells, chromium_with_no_network, profile, run, wait_for_python
from lite_learner import SIDEWAYS, STORED, advice, export, home_page, import_into, write_answer
from loopback import serving_folder
from playwright.sync_api import expect
from rebuild import ROOT
from two_tabs import TwoTabs, open_pair, stored

from tokenlab.checks.catalogue import turns_of
from tokenlab.data.cache import cache_folder
from tokenlab.data.site import CARRIED
from tokenlab.data.sources import SOURCES
from tokenlab_app.cli import main
from tokenlab_app.workspace.catalogues import languages, messages

pytestmark = MARKS
FIRST = "exercises/01_why_tokenize.ipynb"
LESSON = "notebooks/03_bpe_from_scratch.ipynb"
WRONG = "@your_turn\ndef count_pairs(chunks): return Counter(pairwise(sum(chunks, [])))"
ANSWER = "def stable_ids(text): return {c: n for n, c in enumerate(sorted(set(text)))}"
# Without JSPI, and unable to compile the module through which Python calls C functions.
IN_AN_OLDER_BROWSER = """address => new Promise(resolve => {
    const script = `delete WebAssembly.Suspending;
        WebAssembly.Module = new Proxy(WebAssembly.Module, {construct(Original, [bytes]) {
            const text = new TextDecoder().decode(new Uint8Array(bytes));
            if (text.includes("trampoline")) throw Error();
            return new Original(bytes);
        }});
        const code = "import time, tokenlab as t; time.sleep(.01); t.load('gpt2').encode('hello')";
        import("${address}").then(({loadPyodide}) => loadPyodide())
            .then(pyodide => String(pyodide.runPython(code))).catch(String).then(postMessage);`;
    const worker = new Worker(URL.createObjectURL(new Blob([script], {type: "text/javascript"})),
        {type: "module"});
    worker.onmessage = ({data}) => resolve(data, worker.terminate());
})"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return built_lite(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def lite(folder):
    with serving_folder(folder.parents[2]) as address:
        yield f"{address}/some/course/lite"


@pytest.fixture(scope="module")
def browser():
    with chromium_with_no_network() as browser:
        yield browser


@pytest.fixture(scope="module")
def page(browser, lite):
    return open_notebook(browser, lite, "exercises/07_wordpiece.ipynb")


def test_a_notebook_with_data_runs_and_is_judged_as_on_the_desktop(page, capsys):
    assert run_solved(page, "exercises/07_wordpiece.ipynb") == {}
    here, on_the_desktop = mistakes_told(page, "07", capsys)
    assert here == on_the_desktop != []


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("while True: pass", "which took too long"),
        ("rows = []\n    while True: rows.append([0] * 1_000_000)", "too much memory"),
        ("return endless(text)", "RecursionError"),
    ],
)
def test_check_stops_an_endless_answer(page, body, told):
    code = f"import tokenlab\ndef endless(text):\n    {body}\ntokenlab.check('stable_ids', endless)"
    assert told in run(page, code)


def test_the_tab_says_exercises_and_a_double_click_opens_one_hint(page):
    expect(page.get_by_role("tab", name="Exercises 07_wordpiece.ipynb")).to_be_visible()
    hints = page.locator(".jp-MarkdownCell details")
    hints.first.locator("summary").dblclick()
    expect(hints.first.locator("p").first).to_be_visible()
    expect(hints.nth(1).locator("p").first).to_be_hidden()


def test_an_answer_is_not_slowed_down_by_tracing(page):
    code = "import sys; from tokenlab.checks.limit import Limit; print(Limit(1).run(sys.gettrace))"
    assert run(page, code) == "None\n"


def test_a_cell_that_prints_without_end_is_stopped(page):
    assert run(page, "while True: print('a')").endswith("Does its loop ever end?\n")
    assert run(page, "print('a')") == "a\n"


def test_what_is_out_of_reach_is_said_in_a_sentence_and_a_typo_is_still_an_error(page):
    assert "cdn.jsdelivr.net" in run(page, "import matplotlib\nwords = matplotlib.colors")
    assert "`words`, from a cell above" in run(page, "len(words)")
    assert "NameError" in run(page, "len(wrods)")
    assert "does not have" in run(page, "from tokenlab.data.cache import fetch; fetch('llama3')")


def test_a_library_is_installed_when_a_function_first_imports_it(page):
    assert run(page, "import sys; print('numpy' in sys.modules)") == "False\n"
    assert run(page, "print(__import__('numpy').linalg.norm([3, 4]))") == "5.0\n"


def test_an_answer_outlives_a_loop_and_a_reload_and_its_download_is_marked(browser, lite, tmp_path):
    page = open_notebook(browser, lite, FIRST)
    notebook = lab.in_front(page)
    expect(notebook.locator("blockquote").first).to_contain_text("in this browser only")
    for text, typed in ("def stable_ids", ANSWER), ("def unstable_ids", "while True: pass"):
        notebook.locator(".jp-CodeCell .cm-content", has_text=text).fill(typed)
    page.keyboard.press("Control+Enter")
    expect(notebook.locator(".jp-Notebook-ExecutionIndicator[data-status=busy]")).to_be_visible()
    notebook.locator("[data-jp-item-name=stop]").click()
    page.get_by_role("dialog").get_by_role("button", name="Confirm").click()
    expect(advice(page)).to_contain_text("Run All Above Selected Cell")
    page.get_by_role("button", name="OK", exact=True).click()
    expect(notebook.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]")).to_be_visible()
    wait_for_python(page)
    notebook.locator(".jp-CodeCell .cm-content", has_text="while True").fill("# no loop")

    page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")  # nobody pressed Save
    page.reload()
    wait_for_python(page)
    assert ANSWER in [cell["source"] for cell in cells(page)]
    assert any(text.startswith("stable_ids: all") for text in run_all(page).values())
    with page.expect_download() as download:
        lab.in_front(page).locator("[data-jp-item-name=download]").click()
    assert download.value.suggested_filename == "01_why_tokenize.ipynb"
    download.value.save_as(tmp_path / "class/Learner" / download.value.suggested_filename)
    assert main(["grade", str(tmp_path / "class"), "--out", str(tmp_path / "marks")]) == 0
    with (tmp_path / "marks/grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["student"], row["stable_ids"], row["total"]) == ("Learner", "1", "1")

    with page.expect_popup() as popup:
        lab.in_front(page).get_by_role("link", name="the worked answers").click()
    assert popup.value.url == lite.replace("lite", "solutions/01_why_tokenize.html")
    page.close()


def test_work_outlives_the_browser_and_moves_to_another_to_a_copy_and_to_the_grader(
    browser, lite, tmp_path
):
    start, exercises = f"{lite}/lab/index.html?continue", LESSON.replace("notebooks", "exercises")
    with profile(browser, tmp_path / "first") as page:
        page.goto(start)
        expect(lab.in_front(page).locator("h1")).to_contain_text("01.")
        page.get_by_role("button", name="Progress").click()
        expect(home_page(page)).to_contain_text("You have finished 0 of")
        home_page(page).get_by_role("link", name="03. BPE").click()
        assert "continues with the course's version" in write_answer(page, "count_pairs", WRONG)
        for cell in turn_cells(filled_in(ROOT / LESSON, "solved")):
            assert "uses your version" in write_answer(page, name_of(cell), cell.source)
        lab.command(page, "docmanager:open", path=exercises)
        solved = next(c for c in solved_cells(exercises).values() if "def merge_pair" in c.source)
        write_answer(page, "merge_pair", solved.source)
        assert run(page, "print('count_pairs' in dir())") == "False\n", "it has its own Python"
        page.wait_for_function("[...jupyterapp.serviceManager.sessions.running()].length == 2")
        assert len(page.context.pages) == 1

    with profile(browser, tmp_path / "first") as page:
        page.goto(start)
        expect(lab.in_front(page).locator(".jp-Cell.jp-mod-active")).to_contain_text("merge_pair")
        page.get_by_role("button", name="Progress").click()
        expect(home_page(page)).to_contain_text(
            re.compile("finished 1 of.*1 of 90 exercises", re.S)
        )
        work = export(page, tmp_path / "class/Learner.zip")

    installed = ["--folder", str(copy := tmp_path / "installed")]
    assert main(["import", str(work), *installed]) == 0
    there = nbformat.read(copy / exercises, as_version=4)
    there.cells.append(solved_cells(exercises)[id_of(there, "merge_spaced")] | {"id": "added"})
    (copy / exercises).write_text(json.dumps(there))
    assert main(["export", str(back := tmp_path / "back.zip"), *installed]) == 0

    with profile(browser, tmp_path / "second") as page:
        page.goto(f"{lite}/lab/index.html?path=home.md")
        assert "2 files were imported" in import_into(page, work)
        assert re.match("1 file was imported.*beside it", import_into(page, back), re.S)
        expect(home_page(page)).to_contain_text(
            re.compile("finished 1 of.*2 of 90 exercises", re.S)
        )
        assert "Nothing was added" in import_into(page, back)

    assert main(["grade", str(work.parent), "--out", str(tmp_path / "marks")]) == 0
    with (tmp_path / "marks/grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["student"], row["merge_pair"], row["total"]) == ("Learner", "1", "1")


def id_of(notebook, function):
    return next(cell.id for cell in notebook.cells if f"def {function}(" in cell.source)


@pytest.mark.parametrize("language", languages())
def test_a_phone_shows_a_lesson_its_messages_and_the_home_page_in_a_language(
    browser, lite, language, tmp_path
):
    """What has no translation is expected in English."""
    catalogue = messages(language)

    def words(english):
        return "".join(catalogue.get(english, english).split())

    def shown(locator):
        return "".join(locator.text_content().split())

    with profile(browser, tmp_path, viewport={"width": 390, "height": 800}) as page:
        page.goto(f"{lite}/lab/index.html?path={LESSON}&language={language}")
        wait_for_python(page)
        notebook = lab.in_front(page)
        expect(page.locator("html")).to_have_attribute("lang", language)
        expect(notebook.locator("[data-jp-item-name=stop]")).to_be_in_viewport(ratio=1)
        title = cells(page)[0]["source"].partition("\n")[0]
        assert "".join(title.split()) == words("# 03. BPE from scratch")
        expect(
            notebook.locator("a[href$='course/notebooks/03_bpe_from_scratch.html']")
        ).to_be_attached()
        expect(notebook.locator("blockquote strong").first).to_be_attached()
        assert not any(
            "**" in one for one in notebook.locator(".jp-RenderedMarkdown").all_inner_texts()
        )
        page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")
        assert page.evaluate(STORED) == {}, "reading is not work"

        told = "".join(write_answer(page, "count_pairs", WRONG).split())
        exercise = next(one for one in turns_of("03") if one.name == "count_pairs")
        assert any(words(mistake.message) in told for mistake in exercise.mistakes.values())
        assert page.evaluate(SIDEWAYS) == 0

        page.locator("#tokenlab-bar [name=home]").click()
        expect(home_page(page).locator("table").first).to_contain_text("count_pairs")
        assert words("not yet right") in shown(home_page(page))
        assert page.evaluate(SIDEWAYS) == 0

        page.get_by_role("tab", name="03_bpe").click()
        with page.expect_navigation(url=re.compile("language=en")):
            page.locator("#tokenlab-bar select").select_option("en")
        expect(lab.in_front(page).locator(".jp-Cell.jp-mod-active")).to_contain_text("sum(chunks")
        expect(advice(page)).to_contain_text("Run All Above")
        wait_for_python(page)
        page.wait_for_function("jupyterapp.shell.leftCollapsed")
        assert cells(page)[0]["source"].startswith("# 03. BPE from scratch\n")
        assert not any("english" in cell["metadata"] for cell in cells(page))


def test_a_project_is_checked_and_downloaded_after_the_site_is_gone(browser, folder):
    with serving_folder(folder) as lite:
        page = open_notebook(browser, lite, "exercises/projects/bpe.ipynb")
        expect(lab.in_front(page).locator("blockquote").first).to_contain_text("save")
        opening = next(cell["source"] for cell in cells(page) if cell["cell_type"] == "code")
        assert "did not run" not in run(page, opening)
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    assert "not started" in run(page, "project.check('merge')")
    save_project_file(page, "bpe")
    assert run(page, "project.check('merge')") == "merge: passed.\n"
    assert "split: passed" in run(page, "project.check('split')")
    lab.command(page, "docmanager:open", path=(mine := "exercises/projects/my_bpe.py"))
    with page.expect_download() as download:
        lab.command(page, "docmanager:download")
    assert download.value.suggested_filename == "my_bpe.py"
    assert Path(download.value.path()).read_text("utf-8") == stored(page, mine)
    page.close()


@pytest.fixture(scope="module")
def tabs(browser, lite):
    pages = open_pair(browser, f"{lite}/lab/index.html")
    yield pages
    pages[0].context.close()


class TestOnTheSite(TwoTabs):
    pass


def test_a_project_that_an_earlier_site_named_is_checked_when_it_is_uploaded(browser, lite):
    page = open_notebook(browser, lite, "exercises/projects/wordpiece.ipynb")
    run(page, "from tokenlab import Project; project = Project('wordpiece')")
    assert "not started" in run(page, "project.check('match')")
    name = "exercises_projects_my_wordpiece.py"
    content = (ROOT / "solutions/projects/my_wordpiece.py").read_bytes()
    with page.expect_file_chooser() as chooser:
        page.locator("[data-jp-item-name=uploader]").click()
    chooser.value.set_files({"name": name, "mimeType": "text/x-python", "buffer": content})
    expect(page.get_by_role("tab", name=name)).to_be_visible()
    page.get_by_role("tab", name="wordpiece.ipynb").click()
    assert "match: passed." in run(page, "project.check('match')")
    page.close()


def test_the_site_carries_its_data_with_the_licences(folder):
    notice = (folder / "data/NOTICE.txt").read_text(encoding="utf-8")
    for source in (SOURCES[name] for name in CARRIED):
        assert source.credit in notice
        assert any(name in source.licence for name in ("MIT", "Apache-2.0", "GPL-3.0", "BSD"))
        assert "terms" not in source.licence
        for file, sha256 in source.files.items():
            content = (folder / "data" / source.folder / file).read_bytes()
            assert hashlib.sha256(content).hexdigest() == sha256
    for name, words in {"MIT": "MIT License", "Apache-2.0": "Apache", "GPL-3.0": "GNU"}.items():
        assert words in (folder / f"data/{name}.txt").read_text(encoding="utf-8")[:200]


def test_each_python_from_the_snapshot_is_a_new_one(browser, lite):
    # The first line would complain of a file that was open when the snapshot was taken.
    state = "import gc, importlib, random, sys; importlib.invalidate_caches(); gc.collect()\n"
    state += "print(random.random(), sys.path.index('') - len(sys.path))"
    with open_notebook(browser, lite, FIRST) as one, open_notebook(browser, lite, LESSON) as other:
        (first, place), (second, _) = run(one, state).split(), run(other, state).split()
        assert first != second
        assert place == "-1", "a search of the learner's folder is slow, so it comes last"
        assert other.title() == "03_bpe_from_scratch.ipynb - tokenlab"


def test_the_snapshot_runs_in_a_browser_with_an_older_webassembly(page, lite):
    assert page.evaluate(IN_AN_OLDER_BROWSER, f"{lite}/static/pyodide/pyodide.mjs") == "[31373]"


def test_the_snapshot_names_no_folder_of_its_builder(folder):
    saved = gzip.decompress((folder / "static/pyodide/snapshot.bin").read_bytes())
    for path in ROOT, cache_folder(), "static/pyodide":
        assert f"{path}/".encode() not in saved


def test_numpy_comes_with_its_bytecode(folder):
    with ZipFile(*folder.glob("static/pyodide/numpy-*.whl")) as wheel:
        assert any(name.startswith("numpy/_core/__pycache__/numeric.") for name in wheel.namelist())


def test_each_disabled_extension_exists(folder):
    scripts = "".join(path.read_text(encoding="utf-8") for path in folder.glob("build/**/*.js"))
    assert [name for name in SETTINGS["disabledExtensions"] if name not in scripts] == []


def test_jupyterlab_starts_without_them_and_the_notebook_reaches_the_right_edge(browser, lite):
    with lab.new_page(browser) as page:
        said = []
        page.on("console", lambda message: said.append(message.text))
        page.goto(f"{lite}/lab/index.html?path={LESSON}")
        wait_for_python(page)
        assert [text for text in said if "failed to activate" in text] == []
        box = lab.in_front(page).bounding_box()
        assert page.viewport_size["width"] - box["x"] - box["width"] < 10


def test_the_work_is_stored_under_a_lasting_name(folder):
    settings = json.loads((folder / "jupyter-lite.json").read_bytes())["jupyter-config-data"]
    assert settings["contentsStorageName"] == "tokenlab"
