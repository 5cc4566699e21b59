"""The primers need no PyTorch, and what the one on tensors says about PyTorch is true."""

import re

import nbformat
import numpy as np
import pytest
from rebuild import ROOT

from tokenlab.data import course

CELLS = {cell.id: cell for cell in nbformat.read(ROOT / "extras/primer_tensors.ipynb", 4).cells}
ROWS = [line for line in CELLS["torch"].source.splitlines() if line.startswith("| ")][1:]


@pytest.mark.parametrize("name", ["primer_probabilities", "primer_tensors"])
def test_a_primer_needs_no_pytorch(name):
    """Its last claim checks the row against what it really imports."""
    assert not course.ROWS[f"extras/{name}.ipynb"].needs


def in_both(numpy_code, torch_code):
    torch = pytest.importorskip("torch")
    random = np.random.default_rng(0)
    x = random.normal(size=(5, 3))  # not square, so that a wrong axis shows
    arrays = {"x": x, "y": random.normal(size=5), "mask": x[:, 1] > 0}
    primer = {"np": np}
    exec(CELLS["softmax-code"].source, primer)
    tensors = {name: torch.tensor(array) for name, array in arrays.items()}
    return eval(numpy_code, primer | arrays), eval(torch_code, {"torch": torch} | tensors)


def assert_same(ours, theirs):
    assert np.shape(ours) == np.shape(theirs)
    np.testing.assert_allclose(np.asarray(theirs), ours, rtol=1e-6)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.split("|")[1].strip())
@pytest.mark.model
def test_both_spellings_in_the_table_give_the_same(row):
    assert_same(*in_both(*re.findall("`(.+?)`", row)))


@pytest.mark.parametrize(
    "code",
    [
        "x[[2, 0, 2]][:, -1]",
        "(x[~mask] - x.mean(0)) @ x.T",
        "(mask & (y > 0) | (y < -1)).sum(0)",
        "x.reshape(-1, 1, 3).swapaxes(0, 2)",
    ],
)
@pytest.mark.model
def test_the_rest_is_written_in_the_same_way(code):
    assert_same(*in_both(code, code))
