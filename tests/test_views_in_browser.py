"""What a browser shows of every view is its plain text, in the order in which that is read."""

import ast
import inspect
import re
from importlib import import_module
from itertools import accumulate, pairwise

import lab
import numpy
import pytest
from rebuild import ROOT

from tokenlab import BPE, Unigram
from tokenlab.algorithms.bpe import make_ranks
from tokenlab.data.corpora import shakespeare
from tokenlab.views.html import boxes, note, table
from tokenlab.views.live import Live
from tokenlab.views.spans import highlight, offsets_view

pytestmark = pytest.mark.browser

# No view has these letters in its own words, and each occurs once, so each can be found on screen.
SAMPLES = {
    "left to right": ["αβ", "  ", " γδ", "\n", "  ", "ε!"],
    "right to left": ["אב", "  ", " גד", "\n", "  ", "ה!"],
}
TAKE_NO_TEXT = {
    "column_sum",
    "language_explorer",
    "number_explorer",
    "number_map",
    "pipeline_map",
    "tax_table",
}
VIEWS = {
    node.name: f"tokenlab.views.{path.stem}"
    for path in sorted(ROOT.glob("tokenlab/views/*.py"))
    if not path.stem.startswith("report")  # a report is made of the other views
    for node in ast.parse(path.read_bytes()).body
    if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")
    if node.returns and ast.unparse(node.returns) in ("View", "Live")
}
LITERAL = re.compile(r"b?'(?:[^'\\\n]|\\.)*'")
# Each character that takes up room, with its line and its box. A cell of `table` is its own line.
GLYPHS = """() => {
    const walker = document.createTreeWalker(document.querySelector(".tl"), NodeFilter.SHOW_TEXT);
    const parts = [...document.querySelectorAll(".tl *")], glyphs = [];
    for (let node; (node = walker.nextNode()); ) {
        const around = selector => parts.indexOf(node.parentElement.closest(selector));
        if (around("sub") >= 0) continue;
        for (let at = 0; at < node.length; at++) {
            const range = new Range();
            range.setStart(node, at);
            range.setEnd(node, at + 1);
            const {x, y, width} = range.getBoundingClientRect();
            const cell = around("bdi, table:not([class], .gpt *):has(th) :is(td, th)");
            const line = [cell, Math.round(y)].join();
            if (width) glyphs.push({character: node.data[at], x, line, box: around("code")});
        }
    }
    return glyphs;
}"""


@pytest.fixture(scope="module")
def page():
    with lab.chromium() as browser:
        yield lab.new_page(browser)


def arguments(tokens):
    """A value for each name that a view gives to a parameter."""
    text, count = "".join(tokens), len(tokens)
    pieces = dict.fromkeys([*text, *tokens])
    merges = [(p[:at], p[at : at + 1]) for p in map(str.encode, pieces) for at in range(1, len(p))]
    tokenizer = BPE(make_ranks(dict.fromkeys(merges)), pattern=None, name="ours")
    ids = tokenizer.encode(text)
    return {
        **dict.fromkeys(["text", "word", "prompt"], text),
        "tokens": tokens,
        "ids": ids,
        "tokenizer": tokenizer,
        "tokenizers": [tokenizer],
        "ranks": tokenizer.ranks,
        "log_prob": dict.fromkeys(pieces, -1.0),
        "prob": dict.fromkeys(pieces, 0.5),
        "step": 20,
        "joins": 20,
        "merges": 12,
        "weights": numpy.full((count, count), 0.1),
        "predict": lambda _: numpy.isin(range(tokenizer.vocab_size), ids) / count,
        "headers": ["one", text],
        "rows": [[text, boxes(tokens)]],
        "views": [note(text), boxes(tokens)],
        "spans": [(1, 6)],
        "offsets": list(pairwise(accumulate(map(len, tokens), initial=0))),
        "branches": {"letters": r" ?\w+", "others": r"\W"},
        "scores": {(tokens[0], tokens[2]): 1},
        "chosen": (tokens[0], tokens[2]),
        "heap": [(-1, (tokens[0], tokens[2]))],
        "counts": {},
        "before": range(-1, count - 1),
        "after": range(1, count + 1),
        "corpus": shakespeare("hamlet")[:20_000] + f"\n{text}" * 50,
    }


def drawn(name, tokens):
    function = getattr(import_module(VIEWS[name]), name)
    given = arguments(tokens)
    match name:
        case "attention_viewer":
            given["weights"] = given["weights"][None, None]
        case "merge_frame":
            given["rows"] = [tokens]
        case "lattice_explorer":
            given["tokenizer"] = Unigram.train(given["corpus"], 300)
        case "gpt_diagram":
            pytest.importorskip("torch")
            model = import_module("tokenlab.models.gpt").TinyGPT(4, context=4, width=4, heads=1)
            given |= {"model": model, "tokens": tokens[:4], "ids": range(4)}
    view = function(**{p: given[p] for p in inspect.signature(function).parameters if p in given})
    return view.view if isinstance(view, Live) else view


def grouped(glyphs, key):
    groups = {}
    for glyph in glyphs:
        groups.setdefault(glyph[key], []).append(glyph)
    return groups


def spelled(glyphs):
    return "".join(glyph["character"] for glyph in glyphs)


def from_the_left(glyphs):
    return sorted(glyphs, key=lambda glyph: glyph["x"])


def with_marks(token):
    text = token.decode(errors="backslashreplace") if isinstance(token, bytes) else token
    return text.replace(" ", "␣").replace("\n", "↵").replace("\0", "\\x00")


def glyphs_of(view, page):
    page.set_content(view._repr_html_())
    return page.evaluate(GLYPHS)


def test_the_views_are_found():
    assert TAKE_NO_TEXT | {"table", "show", "viewer"} < VIEWS.keys()


@pytest.mark.parametrize("direction", SAMPLES)
@pytest.mark.parametrize("name", sorted(VIEWS.keys() - TAKE_NO_TEXT))
def test_a_view_shows_its_plain_text(page, name, direction):
    text, view = "".join(SAMPLES[direction]), drawn(name, SAMPLES[direction])
    glyphs = glyphs_of(view, page)
    visible = page.locator(".tl").inner_text()
    in_boxes = grouped((glyph for glyph in glyphs if glyph["box"] >= 0), "box").values()
    # Each box is a token of the plain text, and each of those is in a box or in a sentence.
    literals = {one: with_marks(ast.literal_eval(one)) for one in LITERAL.findall(view.text)}
    shown = {spelled(box) for box in in_boxes if not spelled(box).isdigit()}
    assert shown <= set(literals.values())
    assert all(token in visible or one in visible for one, token in literals.items())
    # Outside the boxes, a text has all its spaces and its line break.
    outside = re.sub(r"[][]", "", LITERAL.sub("", view.text))
    if text[0] in outside:
        assert text in visible and all(line in outside for line in text.split("\n"))

    letters, step = "".join(text.split()), -1 if direction == "right to left" else 1
    lines = grouped((glyph for glyph in glyphs if glyph["character"] in letters), "line")
    assert lines
    for line in lines.values():
        read = list(dict.fromkeys(spelled(from_the_left(line))[::step]))
        assert read == sorted(read, key=letters.index)
    for box in in_boxes:
        if set(spelled(box)) & set(letters[:-1]) and "\\" not in spelled(box):
            assert spelled(from_the_left(box))[::step] == spelled(box)


@pytest.mark.parametrize(
    "text",
    [
        repr("    if x:\n        return 1"),
        "    if x:\n\treturn  1",
        "שלום, Ann  Lee (12) מה נשמע?",
        "مرحبا ███ بالعالم!",
        "Thanks, דוד!\nמה שלומך, Ann?",
    ],
)
@pytest.mark.parametrize("draw", [lambda t: table([""], [[t]]), lambda t: highlight(t, [(2, 6)])])
def test_a_text_stands_as_the_browser_sets_plain_text(page, draw, text):
    def lines(glyphs):
        return [spelled(from_the_left(line)) for line in grouped(glyphs, "line").values()]

    page.set_content(f'<pre class="tl" dir="auto" style="font:14px serif">{text}</pre>')
    expected = lines(page.evaluate(GLYPHS))
    assert lines(glyphs_of(draw(text), page)) == expected


@pytest.mark.parametrize(
    ("tokens", "on_screen"),
    [(["אב", " An", "n", " גד", "!"], "!דג␣␣Annבא"), (["Hi", " אב", "ג", "!"], "Hiגבא␣!")],
)
def test_each_script_in_a_ruler_runs_its_own_way_above_its_tokens(page, tokens, on_screen):
    offsets = list(pairwise(accumulate(map(len, tokens), initial=0)))
    glyphs = glyphs_of(offsets_view("".join(tokens), tokens, offsets), page)
    glyphs = [glyph for glyph in glyphs if not glyph["character"].isdigit()]
    assert spelled(from_the_left(g for g in glyphs if g["box"] < 0)) == on_screen
    assert spelled(from_the_left(g for g in glyphs if g["box"] >= 0)) == on_screen


def test_an_english_note_may_start_with_a_hebrew_name(page):
    assert (
        spelled(from_the_left(glyphs_of(note("אב.txt has a line."), page))) == "בא.txt has a line."
    )
