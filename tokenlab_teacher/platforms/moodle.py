"""Moodle: "Download all submissions", the offline grading worksheet, and the feedback zip."""

import re

from tokenlab.views.export import kept_as_text
from tokenlab_teacher.platforms.roster import Roster, Row, Table, number_in, plain, respelled
from tokenlab_teacher.platforms.uploads import Sender, Upload

NAME = "Moodle"
# A folder's name, or the start of a file's. Students in no group share one without a number.
_EXPORTED = re.compile(r"(.+?)(?:_(\d+))?_assignsubmission_([a-z]+)(?:_(.*))?")
_PARTICIPANT = re.compile(r"[^\d,;\t]+(\d+)")
_MODIFIED, _MOST, _OPEN = "Last modified (grade)", "Maximum grade", "Grade can be changed"
_ENGLISH = ("Identifier", "Full name", "Status", "Group", "Grade", "Scale", _MOST, _OPEN, _MODIFIED)


def upload(name: str) -> Upload | None:
    if not (match := _EXPORTED.fullmatch(name)):
        return None
    student, number, plugin, own_name = match.groups("")
    typed = "text" if plugin == "onlinetext" else ""
    return Upload(Sender(student, NAME, number), name, own_name, typed=typed)


def feedback_path(name: str, number: str, file: str) -> str:
    """Moodle takes the second word for the id. Before version 4.1 it needs the last underscore."""
    name = re.sub(r'[_<>:"/\\|?*\x00-\x1f]', " ", name).strip(" .~") or "student"
    return f"{name}_{number}_assignsubmission_file_/{file}"


def roster(table: Table) -> Roster | None:
    header, body = respelled(table[0], _ENGLISH), table[1:]
    in_english = "Identifier" in header
    columns = _english_columns(header) if in_english else _columns_by_place(body)
    if not columns or not body:
        return None
    grade = columns["Grade"]
    rows = [_row(cells, columns) for cells in body]
    most = {number_in(cells[columns[_MOST]]) for cells in body}
    if len(most) > 1 or not (maximum := most.pop()):
        heading = header[columns[_MOST]]
        raise ValueError(f"its column {heading!r} must hold the same number, above 0, in each row.")
    notes = [
        f"The worksheet is not in English. The marks go into its column {header[grade]!r}. "
        "Late work, drafts and locked grades are not recognised: see its status column."
    ]
    return Roster(NAME, [header], rows, grade, maximum, [] if in_english else notes)


def _english_columns(header: list[str]) -> dict[str, int]:
    if "Scale" in header:
        raise ValueError("the assignment is graded on a scale. Set its grade type to Point.")
    for needed in ("Grade", _MOST, _MODIFIED):
        if header.count(needed) != 1:
            raise ValueError(f"Moodle needs one column called {needed!r}. Download it again.")
    return {name: header.index(name) for name in _ENGLISH if name in header}


def _columns_by_place(body: Table) -> dict[str, int]:
    """In every language the id is first, and the grade is followed by its unvarying maximum."""
    columns = list(zip(*body, strict=True))
    if not columns or not all(_PARTICIPANT.fullmatch(cell.strip()) for cell in columns[0]):
        return {}
    for at in reversed(range(3, len(columns) - 2)):  # at least two more follow the maximum
        are_grades = all(number_in(cell) is not None for cell in columns[at - 1] if cell.strip())
        if are_grades and len(set(columns[at])) == 1 and number_in(columns[at][0]):
            found = {"Identifier": 0, "Group": at - 2, "Grade": at - 1, _MOST: at}
            has_names = len(set(columns[1])) > len(body) / 2  # anonymous marking has none
            return found | ({"Full name": 1} if has_names else {})
    return {}


def _row(cells: list[str], columns: dict[str, int]) -> Row:
    said = {name: cells[at].strip() for name, at in columns.items()}
    if not (participant := _PARTICIPANT.fullmatch(said["Identifier"])):
        raise ValueError(
            f"the row {', '.join(filter(None, cells))[:80]!r} has no identifier such as "
            "'Participant 12'. Delete that row, or download the worksheet again."
        )
    # What follows this date is the teacher's own comments, which Moodle stores as they come.
    comments = columns.get(_MODIFIED, len(cells) - 2) + 1
    back = [*map(kept_as_text, cells[:comments]), *cells[comments:]]
    back[columns["Identifier"]] = said["Identifier"]
    if "," in said["Grade"] and (earlier := number_in(said["Grade"])) is not None:
        back[columns["Grade"]] = f"{earlier:.2f}"  # in English, Moodle would cut 7,5 down to 7
    status = said.get("Status", "")
    return Row(
        participant[1],
        said.get("Full name") or said["Identifier"],
        back,
        aliases={plain(cell) for cell in cells[1 : columns["Grade"]]},
        group=said.get("Group", ""),
        late=bool(re.search(r"\blate\b", status)),
        has_submitted=status.startswith("Submitted"),
        closed="Moodle has locked this grade" if said.get(_OPEN) == "No" else "",
        note="Moodle holds it as a draft, not yet submitted." if status.startswith("Draft") else "",
    )
