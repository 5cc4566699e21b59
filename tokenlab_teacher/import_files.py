"""What goes back to the platform: the roster with its marks, and a zip of feedback."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from tokenlab.classroom.assignment import Assignment
from tokenlab.views.export import as_csv
from tokenlab_teacher.pages import Pages
from tokenlab_teacher.platforms import canvas, moodle
from tokenlab_teacher.platforms.roster import Roster, number_in
from tokenlab_teacher.student import GRADED, Student


def enter_marks(roster: Roster, students: list[Student], work: Assignment) -> dict[Student, str]:
    """Any other cell stays as it came: Canvas would take an emptied one as a mark withdrawn."""
    entered = {}
    for student in students:
        row, total = student.row, student.total(work)
        if not row or not student.sent:
            continue
        earlier = row.cells[roster.column].strip()
        if row.closed:
            student.for_teacher.append(f"{row.closed}, so no mark is imported.")
        elif student.status == GRADED and total is not None:
            # Both platforms read a decimal point, whatever their language.
            entered[student] = row.cells[roster.column] = f"{total / work.out_of * roster.most:.2f}"
            if earlier and number_in(earlier) != float(entered[student]):
                change = f"The import file changes their mark from {earlier} to {entered[student]}."
                student.for_teacher.append(change)
        elif earlier:
            student.for_teacher.append(f"Their earlier mark, {earlier}, stays in the import file.")
    return entered


def marks_file(roster: Roster) -> bytes:
    """Moodle writes a byte-order mark and skips it. To Canvas it is part of the first heading."""
    text = as_csv([*roster.top, *(row.cells for row in roster.rows)])
    return text.encode("utf-8-sig" if roster.platform == moodle.NAME else "utf-8")


def feedback_zip(platform: str, pages: Pages) -> bytes | None:
    files: dict[str, bytes] = {}
    for student in filter(lambda student: student.sent, pages.students):
        found = (_for_moodle if platform == moodle.NAME else _for_canvas)(student, pages)
        if not found:
            told = f"{platform} cannot take feedback for what they sent. Pass on their page."
            student.for_teacher.append(told)
        files |= found
    with ZipFile(content := BytesIO(), "w") as archive:
        for name, file in files.items():
            member = ZipInfo(name)  # undated, so that the same feedback makes the same zip
            member.external_attr = 0o644 << 16
            archive.writestr(member, file, ZIP_DEFLATED)
    return content.getvalue() if files else None


def _for_moodle(student: Student, pages: Pages) -> dict[str, bytes]:
    senders = [upload.sender for upload, _ in student.sent if upload.sender.platform == moodle.NAME]
    name, number = student.name, student.row.number if student.row else ""
    if senders:  # which may be a group
        name, number = senders[0].name, senders[0].number
    path = moodle.feedback_path(name, number, f"feedback-{pages.assignment.label}.html")
    return {path: pages.feedback(student, pages.assignment, name=name).encode()} if number else {}


def _for_canvas(student: Student, pages: Pages) -> dict[str, bytes]:
    """Canvas takes it only under the name of a file that it exported."""
    page, text = (pages.feedback(student, pages.assignment, form) for form in ("html", "txt"))
    for upload, _ in sorted(student.sent, key=lambda sent: not sent[1].cells):
        if upload.sender.platform == canvas.NAME and (
            file := canvas.feedback_file(upload, page, text)
        ):
            return {canvas.feedback_path(upload): file}
    return {}
