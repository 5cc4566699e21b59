"""Views show what happened to a text, and never run it."""

import re
from itertools import zip_longest
from statistics import median

import pytest

from tokenlab import BPE, compare, show
from tokenlab.algorithms.bpe import make_ranks
from tokenlab.data.corpora import shakespeare
from tokenlab.views.html import boxes, note, table
from tokenlab.views.live import Live, text_area
from tokenlab.views.merge_stepper import merge_stepper
from tokenlab.views.plots import bar_plot
from tokenlab.views.regex_explorer import regex_explorer
from tokenlab.views.utf8_inspector import utf8_inspector
from tokenlab.views.viewer import viewer

MARKUP = "<script>$x$</script>"
WHOLE = BPE(make_ranks([]) | {MARKUP.encode(): 256}, pattern=None, name=MARKUP)


@pytest.mark.parametrize(
    "draw",
    [
        lambda: show(MARKUP, WHOLE),
        lambda: compare(MARKUP, ["bert-base-uncased", WHOLE]),
        lambda: boxes([MARKUP]),
        lambda: note(MARKUP),
        lambda: table([MARKUP], [[MARKUP]]),
        lambda: viewer(MARKUP, [WHOLE]).view,
        lambda: merge_stepper(MARKUP, merges=30).view,
    ],
)
def test_markup_stays_text(draw):
    html = draw()._repr_html_()
    assert "&lt;script&gt;" in html and "<script" not in html


def test_a_dollar_in_a_plot_is_not_mathematics():
    labels = {"title": "$\\frac$", "xlabel": "x", "ylabel": "y", "alt": "a bar"}
    assert bar_plot(["$\\nonsense$"], {"n": [1]}, **labels).png.startswith(b"\x89PNG")


def test_a_long_text_is_cut_and_says_so():
    view = show("a" * 5_010, WHOLE)
    assert view.html.count("<code") == 5_000 and "10 are left out" in view.text


def test_lost_text_is_pointed_out():
    text = show("Việt 🚀", "bert-base-uncased").text
    assert "Unknown tokens: 1" in text and "does not restore" in text


def test_the_viewer_follows_its_controls():
    widget = viewer("hello", ["gpt2"])
    text, below, tokenizer = widget.controls
    text.value, tokenizer.value, below.value = "strawberry", "cl100k_base", "bytes"
    assert "'str':496 'aw':675 'berry':15717" in widget.view.text
    assert "<sub>61 77</sub>" in widget.view.html
    text.value = "a" * 20_001
    assert "up to 20,000 characters" in widget.view.text


def test_the_inspector_normalises():
    widget = utf8_inspector("é")
    assert "11000011 10101001" in widget.view.text
    widget.controls[1].value = "NFD"
    assert "combining acute accent" in widget.view.text


def test_the_stepper_follows_the_rule_for_ties():
    widget = merge_stepper("aaabdaaabac", merges=2)
    assert "b'aaa' b'b' b'd'" in widget.view.text
    widget.controls[2].value = "lowest_ids"
    assert "b'aa' b'ab' b'd'" in widget.view.text
    widget.controls[1].value = 30
    assert "No pair is left" in widget.view.text


def test_the_explorer_names_branches_and_survives_a_bad_regex():
    widget = regex_explorer("a 12")
    text, _, without, own = widget.controls
    without.value = "digits"
    assert "'12':no branch" in widget.view.text
    own.value = r"(\d)"
    assert "'1':yours '2':yours" in widget.view.text
    own.value = "(a"
    assert "not a valid regex" in widget.view.text
    text.value, own.value = "a" * 60, "(a|aa)+b"
    assert "takes too long" in widget.view.text


def test_a_widget_never_shows_a_stale_result():
    def draw(text):
        return note(f"{1 / len(text)}")

    widget = Live(draw, text_area("ab"))
    widget.controls[0].value = ""
    assert "ZeroDivisionError" in widget.view.text


@pytest.mark.parametrize("line_end", ["\n", " "])
@pytest.mark.parametrize("edit", ["{} x", "x {}"])
def test_a_usual_keystroke_replaces_little_of_a_long_view_and_loses_nothing(line_end, edit):
    def shown():
        return [part.value for part in widget.children[1].children]

    widget = viewer(shakespeare("hamlet")[20_000:23_000].replace("\n", line_end))
    shares = []
    for _ in range(15):
        before = shown()
        widget.controls[0].value = edit.format(widget.controls[0].value)
        shares.append(sum(old != new for old, new in zip_longest(before, shown())) / len(before))
    assert 0 < median(shares) < 1 / 3
    for text in [widget.controls[0].value, "short"]:
        widget.controls[0].value = text
        boxes = re.findall("<code.*?</code>", "".join(shown()))
        assert boxes == re.findall("<code.*?</code>", widget.view.html) != []


def test_lost_spaces_can_be_seen_in_the_remark():
    remark = show("to   be", "t5-small").html.partition("Decoding does not restore")[2]
    assert re.findall("␣+", remark) == ["␣␣␣", "␣"]


def test_a_cell_of_several_lines_stays_in_its_column_in_plain_text():
    view = table(["code", "n"], [["if x:\n    go", 12], ["y", 3]])
    assert view.text.splitlines() == ["code     n", "if x:   12", "    go", "y        3"]
