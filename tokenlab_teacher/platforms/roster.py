"""A platform's list of the class."""

import re
import unicodedata
from dataclasses import dataclass, field

Table = list[list[str]]


@dataclass(eq=False)
class Row:
    number: str  # the platform's id
    name: str
    cells: list[str]  # only those that go back to the platform
    aliases: set[str]  # the name, address and student number, each made `plain`
    groups: tuple[str, ...] = ()  # each cell that may be the name of their group
    late: bool = False
    has_submitted: bool = False
    closed: str = ""  # why it takes no mark
    note: str = ""
    new_mark: str = ""  # empty if the import is to leave this student alone


@dataclass
class Roster:
    platform: str
    header: list[str]
    rows: list[Row]
    column: int  # of the marks
    most: float  # what full marks are worth there
    notes: list[str] = field(default_factory=list)
    is_unicode: bool = True


@dataclass(frozen=True)
class Match:
    """Whose a submission is."""

    rows: list[Row]
    doubt: str = ""  # why none of them gets the mark
    is_group: bool = False


def only_one(rows: list[Row]) -> Match:
    listed = "; ".join(f"{row.name}, id {row.number}" for row in rows)
    if len(rows) > 1:
        return Match(rows, f"Matches {len(rows)} rows of the roster ({listed})")
    return Match(rows, "" if rows else "Matches no row of the roster")


def plain(text: str) -> str:
    """Without what a file's name or a spreadsheet changes, such as capitals and leading zeros.

    The words are sorted, as a family name may come first or last. So it is not for a group's name.
    """
    text = re.sub(r"""[&<>"`|'’:\\/]""", "", unicodedata.normalize("NFC", text).casefold())
    words = text.replace(",", " ").replace("_", " ").split()
    return " ".join(sorted(re.sub(r"^0+(?=\d+$)", "", word) for word in words))


def number_in(cell: str) -> float | None:
    """Both platforms write 1,000.00 or 1.000,00, so the last separator starts the decimals."""
    match = re.fullmatch(r"(\d[\d.,\s]*?)(?:[.,](\d+))?", cell.strip())
    return float(re.sub(r"\D", "", match[1]) + "." + (match[2] or "0")) if match else None


def respelled(header: list[str], known: tuple[str, ...]) -> list[str]:
    """The importers look for their columns letter for letter."""
    spelling = {name.casefold(): name for name in known}
    return [spelling.get(cell.strip().casefold(), cell.strip()) for cell in header]
