"""A platform's list of the class, and whose row is whose."""

import re
import unicodedata
from dataclasses import dataclass, field

from tokenlab_teacher.platforms.uploads import Sender

Table = list[list[str]]


@dataclass(eq=False)
class Row:
    number: str  # the platform's id
    name: str
    cells: list[str]  # as they go back to the platform
    aliases: set[str]  # the name, address and student number, each made `plain`
    group: str = ""
    late: bool = False
    has_submitted: bool = False
    closed: str = ""  # why it takes no mark
    note: str = ""


@dataclass
class Roster:
    platform: str
    top: Table  # the rows above the students
    rows: list[Row]
    column: int  # of the marks
    most: float  # what full marks are worth there
    notes: list[str] = field(default_factory=list)

    def rows_of(self, sender: Sender) -> tuple[list[Row], bool]:
        """Every row that fits, and whether they are a group, which shares one submission."""
        if sender.platform != self.platform:
            keys = {sender.number, sender.email} if sender.platform else {sender.name}
            wanted = set(map(plain, keys)) - {""}
            return [row for row in self.rows if row.aliases & wanted], False
        name = plain(sender.name)
        by_id = [row for row in self.rows if row.number == sender.number]
        # A group's id is from another series, so it may equal some student's.
        members = [row for row in self.rows if name and plain(row.group) == name]
        if members and not any(plain(row.name) == name for row in by_id):
            return members, True
        return by_id, False


def plain(text: str) -> str:
    """Without what a file's name or a spreadsheet changes, such as capitals and leading zeros."""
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
