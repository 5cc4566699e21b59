"""Reading --roster, as the platform wrote it or as a spreadsheet saved it again."""

import csv
from collections.abc import Iterator
from datetime import datetime
from io import StringIO
from pathlib import Path

from bs4 import UnicodeDammit

from tokenlab.data.user_text import LIMIT_BYTES
from tokenlab_teacher.platforms import canvas, moodle
from tokenlab_teacher.platforms.roster import Roster, Table

_ROWS_ABOVE_HEADER = 10


def read_roster(path: Path, column: str = "", title: str = "") -> Roster:
    """`column`, or else `title`, picks the assignment in a gradebook that has several."""
    try:
        with path.open("rb") as file:
            content = file.read(LIMIT_BYTES + 1)
        saved = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
        return _roster_in(content, column, title, saved)
    except OSError as error:
        raise ValueError(f"The roster {path} cannot be read: {error.strerror}.") from None
    except (ValueError, csv.Error) as error:
        raise ValueError(f"The roster {path}: {error}") from None


def _roster_in(content: bytes, column: str, title: str, saved: datetime) -> Roster:
    if len(content) > LIMIT_BYTES:
        raise ValueError(f"it is over the limit of {LIMIT_BYTES / 1e6:g} MB.")
    if content.startswith((b"PK\3\4", b"\xd0\xcf")):
        raise ValueError("it is a workbook or a zip. Give the CSV file that the platform wrote.")
    # Marks go by id, so a wrong guess at an old encoding can spoil only accents.
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    for table in _readings(decoded.unicode_markup or ""):
        if roster := canvas.roster(table, column, title) or moodle.roster(table, saved):
            if decoded.original_encoding and not decoded.original_encoding.startswith("utf"):
                roster.is_unicode = False
                roster.notes.append(
                    f"The roster is not UTF-8, and was read as {decoded.original_encoding}. "
                    "Look at the accents in the import file before you upload it."
                )
            return roster
    raise ValueError(
        "it is neither Moodle's grading worksheet, whose rows start like 'Participant 12', nor "
        "Canvas's gradebook, with the columns Student and ID. docs/grading.md says where each is."
    )


def _readings(text: str) -> Iterator[Table]:
    """The separator differs by country, and a title may stand above the header."""
    csv.field_size_limit(LIMIT_BYTES)
    for separator in ",;\t":
        lines = StringIO(text, newline=None)
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")
        filled = [row for row in rows if any(map(str.strip, row))]
        for above, header in enumerate(filled[:_ROWS_ABOVE_HEADER]):
            width = max(at + 1 for at, cell in enumerate(header) if cell.strip())
            # Spreadsheets add empty cells at the end of a row, or leave them off.
            if width > 3:
                yield [(row + [""] * width)[:width] for row in filled[above:]]
