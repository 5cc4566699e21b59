"""Boxes and columns in the order in which their text is read. To a browser a box has no script."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate, pairwise

_BYTE_PIECE = re.compile(rb"<0x([0-9A-F]{2})>")
_MARKER = re.compile(rb"<[!-~]+>|\[[A-Z]+\]")  # such as <s> or [CLS], which belong to no script
# A token is L (left to right), R (right to left), D (digits) or N (neutral). In a text of each
# direction, these runs go the other way.
_AGAINST = {"ltr": r"R(?:[RDN]*[RD])?", "rtl": r"L(?:[LDN]*[LD])?|D(?:N?D)*"}
_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D"}


def in_reading_order(tokens: Sequence[str | bytes], drawn: Sequence[str]) -> str:
    """Join the HTML of neighbouring tokens, so that Arabic and Hebrew run from right to left."""
    kinds = _kinds(tokens)
    if "R" not in kinds:
        return "".join(drawn)
    direction = _direction(kinds)
    return f'<div dir="{direction}">{_flow(kinds, drawn, direction)}</div>'


def runs_leftwards(tokens: Sequence[str | bytes]) -> bool:
    """Whether the first letter of these tokens is from a right-to-left script."""
    return _direction(_kinds(tokens)) == "rtl"


def dir_attribute(tokens: Sequence[str | bytes]) -> str:
    """For the opening tag of an element whose parts follow these tokens."""
    return ' dir="rtl"' if runs_leftwards(tokens) else ""


def isolated(tokens: Sequence[str | bytes], html: str) -> str:
    """The HTML of a few tokens that stand among English words or numbers."""
    return f'<span dir="rtl">{html}</span>' if runs_leftwards(tokens) else html


def count_letters(text: str) -> tuple[int, int]:
    """How many letters are from left-to-right scripts, and how many from right-to-left ones."""
    kinds = list(map(_kind, text))
    return kinds.count("L"), kinds.count("R")


def from_left_to_right(parts: Sequence[str]) -> list[int]:
    """The positions in the joined text, in the order in which they stand. A part stays whole."""
    ends = list(accumulate(map(len, parts), initial=0))
    positions = [list(range(start, end)) for start, end in pairwise(ends)]
    kinds = _kinds(parts)
    return _arranged(kinds, positions, _direction(kinds))


def _kinds(tokens: Sequence[str | bytes]) -> str:
    parts = list(map(_spelling, tokens))
    text = b"".join(parts).decode(errors="surrogateescape")
    if not any(_kind(character) == "R" for character in set(text)):
        return "L" * len(parts)
    # A token may be half a letter, so each byte gets the kind of the letter that it is part of.
    of_bytes = "".join(_kind(c) * len(c.encode(errors="surrogateescape")) for c in text)
    kinds, end = "", 0
    for part in parts:
        start, end = end, end + len(part)
        kinds += next((kind for kind in "RLD" if kind in of_bytes[start:end]), "N")
    return kinds


def _direction(kinds: str) -> str:
    return "rtl" if kinds.lstrip("DN").startswith("R") else "ltr"


def _arranged(kinds: str, parts: list[list[int]], direction: str) -> list[int]:
    """What a browser makes of `_flow`, for the columns of a table."""
    other, step = ("ltr", -1) if direction == "rtl" else ("rtl", 1)
    groups = [part[::step] for part in parts]
    for run in reversed(list(re.finditer(_AGAINST[direction], kinds))):
        inside = slice(*run.span())
        groups[inside] = [_arranged(run.group(), parts[inside], other)]
    return [position for group in groups[::step] for position in group]


def _flow(kinds: str, drawn: Sequence[str], direction: str) -> str:
    other = "ltr" if direction == "rtl" else "rtl"
    html, done = "", 0
    for run in re.finditer(_AGAINST[direction], kinds):
        inside = _flow(run.group(), drawn[run.start() : run.end()], other)
        html += f'{"".join(drawn[done : run.start()])}<span dir="{other}">{inside}</span>'
        done = run.end()
    return html + "".join(drawn[done:])


def _spelling(token: str | bytes) -> bytes:
    data = token if isinstance(token, bytes) else token.encode(errors="replace")
    if byte := _BYTE_PIECE.fullmatch(data):
        return bytes.fromhex(byte[1].decode())
    return b"" if _MARKER.fullmatch(data) else data


def _kind(character: str) -> str:
    is_stray_byte = "\udc80" <= character <= "\udcff"
    return "N" if is_stray_byte else _KINDS.get(unicodedata.bidirectional(character), "N")
