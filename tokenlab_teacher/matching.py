"""From the files in an export and the rows of a roster to the students of a class."""

from collections import Counter
from dataclasses import replace

from tokenlab_teacher.intake import Export
from tokenlab_teacher.platforms import canvas, moodle
from tokenlab_teacher.platforms.roster import Roster, Row
from tokenlab_teacher.platforms.uploads import Sender
from tokenlab_teacher.student import Student


def students_of(export: Export, roster: Roster | None) -> list[Student]:
    """In order of name. With a roster, also those who sent nothing."""
    if roster and (other := export.platforms & ({moodle.NAME, canvas.NAME} - {roster.platform})):
        raise ValueError(f"The export is {other.pop()}'s, but the roster is {roster.platform}'s.")
    rows = roster.rows if roster else []
    enrolled = {row: Student(row.name, row.number, row) for row in rows}
    others: dict[Sender, Student] = {}
    owners: dict[Sender, list[Student]] = {}
    in_doubt: set[Row] = set()
    for sender in dict.fromkeys(upload.sender for upload, _ in export.sent):
        found, is_group = roster.rows_of(sender) if roster else ([], False)
        if is_group or len(found) == 1:
            owners[sender] = [enrolled[row] for row in found]
            if not is_group and {"?", "\ufffd"} & set(found[0].name):  # a spreadsheet's loss
                enrolled[found[0]].name = sender.name
        else:
            others[sender] = Student(sender.name, sender.number)
            owners[sender] = [others[sender]]
            others[sender].for_teacher += [_no_match(found)] if roster else []
            in_doubt |= set(found)
    if roster and len(others) == len(owners) and not in_doubt:
        raise ValueError(_nobody_matches(roster, next(iter(others))))
    for upload, one in export.sent:
        for student in owners[upload.sender]:
            student.sent.append((upload, replace(one)))
    students = [s for row, s in enrolled.items() if s.sent or row not in in_doubt]
    return _with_distinct_names([*students, *others.values()])


def _no_match(found: list[Row]) -> str:
    listed = "; ".join(f"{row.name}, id {row.number}" for row in found)
    rows = f"{len(found)} rows of the roster ({listed})" if found else "no row of the roster"
    return f"Matches {rows}, so the mark is not in the import file. Enter it yourself."


def _nobody_matches(roster: Roster, sender: Sender) -> str:
    example = f"{sender.name}, id {sender.number}" if sender.number else sender.name
    advice = "A file or folder must be named with a student's full name, address or number."
    if sender.platform:
        advice = "Download both from the same assignment."
    return (
        f"Nobody in the export is in {roster.platform}'s roster; the first is {example}. {advice}"
    )


def _with_distinct_names(students: list[Student]) -> list[Student]:
    namesakes = Counter(student.name for student in students)
    taken: set[str] = set()
    for student in students:
        if namesakes[student.name] > 1 and student.number:
            student.name += f" ({student.number})"
        while student.name in taken:
            student.name += "_"
        taken.add(student.name)
        for _, one in student.sent:
            one.student = student.name
    return sorted(students, key=lambda student: student.name.casefold())
