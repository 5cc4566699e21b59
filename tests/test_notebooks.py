"""What nbval does not notice: unexecuted cells, warnings, local paths, dead links and drift."""

import ast
import re
import shutil

import nbformat
import pytest
from claims import claim_cells, has_claims
from rebuild import ROOT, rebuild

from tokenlab.classroom.learner_copy import tags

LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
NOTEBOOKS = LESSONS + sorted([*ROOT.glob("solutions/*.ipynb"), *ROOT.glob("extras/*.ipynb")])
NOTEBOOKS += sorted(ROOT.glob("solutions/projects/*.ipynb"))
each_notebook = pytest.mark.parametrize(
    "path", NOTEBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}"
)
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def functions(source):
    nodes = [n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef | ast.ClassDef)]
    return {node.name: ast.get_source_segment(source, node) for node in nodes}


@each_notebook
def test_committed_fully_executed_and_clean(path):
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr", output.text
        data = output.get("data", {})
        text = output.get("text", "") + data.get("text/plain", "")
        assert not re.search(r"/(root|home|work|tmp|Users)/|site-packages| at 0x", text), text
        if "image/png" in data:
            assert output.metadata["image/png"]["alt"]


@each_notebook
def test_links_lead_somewhere(path):
    for cell in cells(path, "markdown"):
        for target in re.findall(r"\]\(([\w./-]+\.(?:ipynb|md))[#)]", cell.source):
            assert (path.parent / target).is_file(), target


@each_notebook
def test_functions_built_in_a_lesson_are_the_packages(path):
    """A cell tagged `package:algorithms.bpe` must match that module, letter for letter."""
    for cell in cells(path, "code"):
        for tag in tags(cell):
            if tag.startswith("package:"):
                module = (
                    ROOT / "tokenlab" / (tag.removeprefix("package:").replace(".", "/") + ".py")
                )
                packaged = functions(module.read_text(encoding="utf-8"))
                shown = functions(cell.source)
                assert shown
                assert shown == {name: packaged.get(name) for name in shown}


@each_notebook
def test_a_slides_tag_is_one_that_the_decks_know(path):
    known = {"slide", "slide-more", "slide-code", "slide-skip", "slide-sitting"}
    for cell in nbformat.read(path, as_version=4).cells:
        assert {tag for tag in tags(cell) if tag.startswith("slide")} <= known


@each_lesson
def test_a_lesson_has_its_parts(path):
    notebook = nbformat.read(path, as_version=4)
    assert [tags(cell) for cell in notebook.cells[-3:]] == [
        ["takeaways"],
        ["questions"],
        ["reading"],
    ]
    assert any("predict" in tags(cell) for cell in notebook.cells)
    assert f"(../exercises/{path.name})" in notebook.cells[-3].source
    assert (ROOT / "solutions" / path.name).is_file()
    assert any("pipeline_map(" in cell.source for cell in notebook.cells)


@each_notebook
def test_each_prediction_is_followed_by_its_folded_answer(path):
    is_open = False
    for cell in nbformat.read(path, as_version=4).cells:
        assert ("predict" in tags(cell)) == ("**Predict.**" in cell.source), cell.source
        if "answer" in tags(cell):
            assert is_open and cell.source.startswith("<details>"), cell.source
            assert cell.source.endswith("</details>") and cell.source.count("<details>") == 1
            assert "**" not in cell.source, "a term in bold is a definition, which nobody may miss"
        elif is_open and cell.cell_type == "code":
            # A plot's title states its finding. JupyterLab shows the first line of a folded cell.
            if re.search(r"\b(title|alt)=|new_axes\(", cell.source):
                assert "spoiler" in tags(cell) and cell.source.startswith("# "), cell.source
        else:
            assert not is_open, f"this comes between a prediction and its answer: {cell.source}"
        is_open = "predict" in tags(cell) or (is_open and "answer" not in tags(cell))
    assert not is_open


@pytest.mark.parametrize("path", [*filter(has_claims, NOTEBOOKS)], ids=lambda path: path.stem)
def test_every_claim_is_a_named_test(path):
    source, *calls = claim_cells(path).values()
    tests = [node for node in ast.parse(source).body if getattr(node, "name", "")[:5] == "test_"]
    assert len(tests) == len(calls), "two claims share a name"
    assert len(calls) > 1, "it has only the claim that every notebook gets"
    inside = [sum(isinstance(node, ast.Assert) for node in ast.walk(test)) for test in tests]
    assert all(inside)
    assert sum(inside) == sum(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(source)))


def test_rebuilding_after_one_inserted_paragraph_changes_no_other_cell(tmp_path):
    path = shutil.copy(ROOT / "solutions" / "01_why_tokenize.ipynb", tmp_path / "01.ipynb")
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells[:3]:
        cell.metadata.update(tags=[*tags(cell), "slide"], slide={"title": "Kept, as is its tag"})
    before = list(notebook.cells)
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell("One more paragraph."))
    nbformat.write(notebook, path)
    rebuild(path)
    after = nbformat.read(path, as_version=4).cells
    assert [after[0], *after[2:]] == before
