"""Canvas: "Download Submissions", the gradebook's CSV, and "Re-Upload Submissions"."""

import json
import re
from io import BytesIO
from pathlib import PurePosixPath
from textwrap import indent
from zipfile import ZipFile

from tokenlab.views.export import kept_as_text
from tokenlab_teacher.platforms.roster import Roster, Row, Table, number_in, plain, respelled
from tokenlab_teacher.platforms.uploads import Sender, Upload

NAME = "Canvas"
_SENT = r"_(?:[1-9]\d*_(?P<file>.+)|(?P<typed>link|text)\.html)"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{5})" + _SENT)
_NAMED = re.compile(r"(?P<name>.*?)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)" + _SENT)
_TYPED = {"link": "a link", "text": "text"}
_NAMES, _LOGINS = ("Student", "LastName", "FirstName"), ("SIS User ID", "SIS Login ID")
_ABOUT_STUDENT = (*_NAMES, "ID", *_LOGINS, "Integration ID", "Root Account", "Section")
_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.DOTALL)
_POINTS = "Points Possible"


def upload(name: str) -> Upload | None:
    if not (match := _ANONYMOUS.fullmatch(name) or _NAMED.fullmatch(name)):
        return None
    sender = Sender(match["name"] or match["id"], NAME, match["id"])
    typed = _TYPED.get(match["typed"], "")
    return Upload(sender, name, match["file"] or "", bool(match["late"]), typed)


def feedback_path(sent: Upload) -> str:
    """As exported, but Canvas would take a name that is all digits for the student's id."""
    return "student" * sent.sender.name.isdecimal() + sent.exported_as


def feedback_file(sent: Upload, page: str, text: str) -> bytes | None:
    """Canvas hands it back under the name of the student's file, so it must be of that type."""
    suffix = PurePosixPath(sent.own_name).suffix.lower()
    if suffix == ".ipynb":
        cell = {"cell_type": "markdown", "metadata": {}, "source": indent(text, "    ")}
        notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        return json.dumps(notebook, ensure_ascii=False).encode()
    if suffix == ".zip":
        with ZipFile(content := BytesIO(), "w") as archive:
            archive.writestr("feedback.html", page)
        return content.getvalue()
    as_text = {".py": indent(text, "# "), ".txt": text, ".json": text, ".html": page}
    return as_text[suffix].encode() if suffix in as_text else None


def roster(table: Table, wanted: str, title: str) -> Roster | None:
    """With one assignment's column only, so that importing it undoes no newer mark in another."""
    header = respelled(table[0], _ABOUT_STUDENT)
    if "ID" not in header or not {"Student", "LastName"} & set(header):
        return None
    if "Section" not in header:
        raise ValueError("Canvas needs the column 'Section'. Export the gradebook again.")
    kept = [header.index(name) for name in _ABOUT_STUDENT if name in header]
    kept.append(_assignment_column(header, wanted, title))
    header, *body = ([cells[at].strip() for at in kept] for cells in [header, *table[1:]])
    points = [cells for cells in body if cells[0] == _POINTS and not cells[header.index("ID")]]
    if not points or not (most := number_in(points[0][-1])):
        raise ValueError(f"the row {_POINTS!r} must give {header[-1]!r} a number above 0.")
    # The row that says "Manual Posting" names nobody.
    rows = [_row(header, cells) for cells in body if any(cells[:-1]) and cells not in points]
    top = [header, [*points[0][:-1], f"{most:.2f}"]]
    return Roster(NAME, top, rows, len(kept) - 1, most)


def _assignment_column(header: list[str], wanted: str, title: str) -> int:
    matches = {at: _ASSIGNMENT.fullmatch(cell) for at, cell in enumerate(header)}
    assignments = {at: match for at, match in matches.items() if match}
    if not assignments:
        raise ValueError("it has no assignment's column. Publish the assignment, and export again.")
    asked = (wanted or title).strip().casefold()
    found = [
        at for at, match in assignments.items() if asked in map(str.casefold, match.group(0, 1, 2))
    ]
    if not wanted and len(assignments) == 1:
        found = list(assignments)
    if len(found) != 1:
        listed = "".join(f"\n  {match[0]}" for match in assignments.values())
        problem = f"{len(found)} assignments are called {wanted!r}. " if wanted else ""
        raise ValueError(
            f"{problem}Say which column takes the marks: --column, then its title or the number "
            f"in brackets.{listed}"
        )
    return found[0]


def _row(header: list[str], cells: list[str]) -> Row:
    said = dict(zip(header, cells, strict=True))
    # Canvas guards a name that starts like a formula as ="…".
    names = (re.sub(r'^="(.*)"$', r"\1", said[column]) for column in _NAMES if column in said)
    name = ", ".join(filter(None, names))
    number = re.sub(r"[.,]00?$|[.,\s](?=\d{3})", "", said["ID"])  # as a spreadsheet formats it
    if not number.isdecimal():
        raise ValueError(
            f"the ID of {name!r} is {said['ID']!r}, which is not a whole number. "
            "Export the gradebook again, and do not save it from a spreadsheet."
        )
    back = {column: kept_as_text(cell) for column, cell in said.items()} | {"ID": number}
    closed = {"EX": "Canvas has them as excused", "N/A": "Canvas does not offer them a grade"}
    return Row(
        number,
        name or number,
        [*list(back.values())[:-1], cells[-1]],
        aliases={plain(name), *(plain(said.get(column, "")) for column in _LOGINS)},
        closed=closed.get(cells[-1].upper(), ""),
    )
