"""With another value in a parameter, a lesson's result is true, or its error says why."""

import re
from unicodedata import normalize

import nbformat
import pytest
from PIL import Image
from rebuild import ROOT

from tokenlab.data.recorded import recorded
from tokenlab.views import images, spread

pytest.importorskip("torch")


def run_lesson(number, last_cell, **values):
    """The lesson's variables after that cell, with these values typed in place of ours."""
    (path,) = ROOT.glob(f"notebooks/{number}_*.ipynb")
    variables = {}
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            lines = cell.source.splitlines()
            for at, line in enumerate(lines):
                if (name := line.partition(" = ")[0]) in values:
                    lines[at] = f"{name} = {values.pop(name)!r}"
            exec("\n".join(lines), variables)
        if cell.id == last_cell:
            assert not values
            return variables
    raise LookupError(last_cell)


@pytest.fixture
def drawn(monkeypatch):
    """The data that each plot was given."""
    calls = []
    for module, name in [(spread, "spread_plot"), (spread, "spread_curves"), (images, "gallery")]:
        monkeypatch.setattr(module, name, lambda *data, **_: calls.append(data))
    return calls


def test_15_a_typed_end_of_text_is_tampering():
    lesson = run_lesson(15, "your-prompts", MESSAGE="Hi<|endoftext|>", SEED=7)
    assert [row[:2] for row in lesson["rows"]] == [("template_ids", False), ("safe_ids", True)]


def test_21_a_codebook_is_listed_with_the_entries_that_it_has(drawn, capsys):
    lesson = run_lesson(21, "other-colours", SIZES=[4096, 100], SEED=7)
    assert [row[:4] for row in lesson["rows"]] == [(2048, 4096, 11, 5632), (100, 4096, 7, 3584)]
    assert list(drawn[-1][0]) == ["2,048 entries, 4,096 tokens", "100 entries, 4,096 tokens"]
    assert lesson["held_out_error"] == lesson["rows"][0][-1]
    assert "4,096 is too many: only 2,048" in capsys.readouterr().out
    with pytest.raises(ValueError, match="at least one entry, not 0"):
        run_lesson(21, "other-colours", SIZES=[0])


def test_21_a_page_with_one_dark_spot_has_two_entries(drawn, tmp_path):
    page = Image.new("RGB", (512, 512), "white")
    page.paste("black", (0, 0, 16, 16))
    page.save(tmp_path / "page.png")
    lesson = run_lesson(21, "other-colours", picture_file=str(tmp_path / "page.png"))
    assert {(row[0], row[-1]) for row in lesson["rows"]} == {(2, 0)}


@pytest.mark.parametrize(
    ("message", "part", "under_bert"),
    [
        ("Anna met Ann. Ann left", "Ann", "Anna met ███. ███ left"),
        ("Two tokenizers", "token", "Two █████izers"),
        ("小明，我是小明的朋友", "小明", "██，我是██的朋友"),
        (normalize("NFD", "Ask José."), "Jose", "Ask █████."),
        ("Ask Ann\u200b.", "Ann\u200b", "Ask ████."),
    ],
)
def test_24_the_part_is_redacted_wherever_it_occurs(message, part, under_bert):
    lesson = run_lesson(24, "your-offsets", MY_MESSAGE=message, MY_PART=part)
    by_qwen, by_bert = (row[-1] for row in lesson["rows"])
    assert by_bert == under_bert
    assert not re.search(rf"\b{part}\b", by_qwen) and by_qwen[0] == under_bert[0]


def test_25_other_depths_move_only_the_live_run(drawn):
    run_lesson(25, "depth-plot", DEPTHS=[10, 450], SEED=7)
    ((xs, curves),), ((live_xs, _),) = (one.values() for one in drawn[-1])
    assert xs == [0, 30, 100, 200, 260, 400] and live_xs == [10, 450]
    assert curves == recorded("buried_facts").values("by_depth")


@pytest.mark.parametrize("depth", [-1, 600])
def test_25_a_depth_outside_the_document_is_refused(depth):
    with pytest.raises(ValueError, match=f"a depth can be 0 to 4.. tokens, not {depth}"):
        run_lesson(25, "depth-plot", DEPTHS=[depth])


@pytest.mark.parametrize(("temperature", "is_recorded"), [(0.7, True), (0.5, False)])
def test_27_the_live_run_is_on_the_row_of_its_temperature(drawn, temperature, is_recorded):
    run_lesson(27, "recorded-changes", TEMPERATURE=temperature, SEED=7)
    rows, (our_row,) = drawn[-1]
    assert [row.split()[1] for row in rows] == ["0.7", "1.0", "1.3"]
    assert our_row.split()[1] == str(temperature) and (our_row in rows) == is_recorded
