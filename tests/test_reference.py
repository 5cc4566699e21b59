"""docs/reference.md is the promise. A name joins it on purpose, and never leaves."""

import ast
from pkgutil import resolve_name

import nbformat
import pytest
import reference
from IPython.core.inputtransformer2 import TransformerManager
from rebuild import ROOT

import tokenlab

FIRST_RELEASE = (ROOT / "tests" / "saved" / "names.txt").read_text("utf-8").split()


def imported_names(path):
    cells = nbformat.read(path, as_version=4).cells
    for code in (cell.source for cell in cells if cell.cell_type == "code"):
        for node in ast.walk(ast.parse(TransformerManager().transform_cell(code))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from (prefix + alias.name for alias in node.names)


def test_notebooks_import_only_listed_names():
    users = {f"tokenlab.{name}": "tokenlab.__all__" for name in tokenlab.__all__}
    for path in [*ROOT.glob("[!.]*/*.ipynb"), *ROOT.glob("solutions/projects/*.ipynb")]:
        users |= {name: path.name for name in imported_names(path) if name.startswith("tokenlab.")}
    unlisted = {name: users[name] for name in users.keys() - reference.public_names()}
    assert not unlisted, (
        f"Not public: {unlisted}. Use a name that is. To promise a new one for ever, "
        "add a line to tools/public_names.txt and run `python tools/reference.py`."
    )


@pytest.mark.model
def test_no_name_of_the_first_release_has_gone():
    listed, gone = reference.public_names(), []
    for name in FIRST_RELEASE:
        try:
            resolve_name(name)
        except (ImportError, AttributeError):
            gone.append(name)
        if not {name, name.rpartition(".")[0]} & listed:  # a method is listed with its class
            gone.append(name)
    assert not gone, (
        f"Learners' copies use {gone}. Put each back where it was, in the package and in "
        "tools/public_names.txt."
    )


@pytest.mark.model
def test_the_page_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "Run `python tools/reference.py`."


def test_a_name_with_no_description_of_its_own_is_refused():
    class Heir(tokenlab.BPE):
        pass

    with pytest.raises(ValueError, match="docstring of its own"):
        reference.entry("Heir", Heir)
