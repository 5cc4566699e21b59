"""Stand-ins for Moodle and Canvas: what each exports, and what its importers make of a file.

The rules come from their source, and no code is shared with the package. For Moodle, that is
mod/assign's downloader.php, gradingtable.php, feedback/offline and feedback/file/importziplib.php,
with lib/csvlib.class.php. For Canvas, it is lib/content_zipper.rb, gradebook_exporter.rb and
gradebook_importer.rb, with infer_comment_context_from_filename in the assignment's model.
"""

import csv
import html
import io
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from zipfile import ZipFile


@dataclass
class Enrolled:
    id: int
    name: str
    files: dict = field(default_factory=dict)
    late: bool = False
    typed: bool = False  # a link or text, in place of a file
    mark: str = ""  # what the platform holds already
    group: tuple = ()  # its id and its name; the first member with files sends them for all
    marker: str = ""
    marked_at: datetime = datetime(2020, 3, 2, 9, 15, 30, tzinfo=UTC)


def zipped(files):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def unzipped(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def as_csv(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


ENGLISH = "Identifier,Full name,Email address,Status,Group,Marker,Grade,Maximum grade,"
ENGLISH += "Grade can be changed,Last modified (submission),Online text,Last modified (grade),"
ENGLISH += "Feedback comments"
GERMAN = "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewerter/in,Bewertung,Bestwertung,"
GERMAN += "Änderbar,Zuletzt geändert (Abgabe),Texteingabe,Zuletzt geändert (Bewertung),Kommentar"


def strtotime(text):
    """Like PHP's, it knows English and digits. What it cannot read counts as 0."""
    for form in ("%A, %d %B %Y, %I:%M %p %z", "%Y-%m-%d %H:%M:%S %z"):
        for dated in (text, f"{text} +0000"):
            try:
                return datetime.strptime(dated, form).timestamp()
            except ValueError:
                continue
    return 0


class Moodle:
    """`version` is "4.0", "4.1.2", "4.5" or "newest". They differ in groups and in a mark of 0."""

    name, most = "moodle", 10
    options = ()

    def __init__(self, students, in_folders=True, german=False, version="4.5", anonymous=False):
        self.students, self.joint = students, "/" if in_folders else "_"
        self.german, self.version, self.anonymous = german, version, anonymous
        self.participant = "Teilnehmer/in" if german else "Participant "
        translated = (GERMAN if german else ENGLISH).split(",")
        self.heading = dict(zip(ENGLISH.split(","), translated, strict=True))
        self.in_groups = any(one.group for one in students)

    def export(self):
        files = {}
        for one in self.students:
            start = re.sub(r"""[&<>"`|':\\/]""", "", self.prefix(one)) + "_assignsubmission_"
            theirs = self.files_of(one).items()
            files |= {f"{start}file{self.joint}{name}": file for name, file in theirs}
            if one.typed:
                files[f"{start}onlinetext{self.joint}onlinetext.html"] = b"<p>See my drive.</p>"
        return files

    def prefix(self, one):
        name = self.participant.strip() if self.anonymous else one.name
        number, group = one.group or (None, "Default group")
        if self.in_groups and self.version != "4.0":
            escaped = html.escape(group, quote=False).replace("_", " ")
            return f"{escaped}_{number}" if number else escaped
        if self.in_groups:
            name = f"{group}-{name}"
        return f"{name.replace('_', ' ')}_{one.id}"

    def files_of(self, one):
        members = [other for other in self.students if other.group == one.group]
        sent = (member.files for member in (members if self.in_groups else [one]))
        return next(filter(None, sent), {})

    def rows(self):
        absent = set() if self.in_groups else {"Group"}
        absent |= set() if any(one.marker for one in self.students) else {"Marker"}
        absent |= {"Full name", "Email address"} if self.anonymous else set()
        rows = [list(self.heading.values()), *map(self.row, self.students)]
        shown = [at for at, name in enumerate(self.heading) if name not in absent]
        return [[row[at] for at in shown] for row in rows]

    def row(self, one):
        status = "Submitted for grading" if self.files_of(one) or one.typed else "No submission"
        status += " - 2 hours 5 mins late" * one.late
        marks, yes = [one.mark, f"{self.most:.2f}"], "Yes"
        date = f"{one.marked_at:%A, %d %B %Y, %I:%M %p}"
        if self.german:
            status = "Zur Bewertung abgegeben" if self.files_of(one) else "Keine Abgabe"
            marks, yes = [mark.replace(".", ",") for mark in marks], "Ja"
            date = f"Montag, {one.marked_at:%d. März %Y, %H:%M}"
        about = [f"{self.participant}{one.id}", one.name, f"s{one.id}@example.edu", status]
        about += [one.group[1] if one.group else "Default group", one.marker]
        dates = [date, "=A1" * one.typed, date if one.mark else "-"]
        return [*about, *marks, yes, *dates, "- well argued"]

    def roster(self):
        return as_csv(self.rows()).encode("utf-8-sig")

    def import_marks(self, content):
        """Every student's mark afterwards. A blank is skipped, and so is a mark out of range."""
        header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=None))
        assert all(len(row) == len(header) for row in rows), "uneven rows are refused"
        assert self.heading["Feedback comments"] not in header, "their formatting would be lost"
        needed = ("Identifier", "Grade", "Last modified (grade)")
        places = [header.index(self.heading[name]) for name in needed]
        known = {one.id: one for one in self.students}
        marks = {one.id: float(one.mark) if one.mark else None for one in self.students}
        for identifier, grade, modified in ([row[at] for at in places] for row in rows):
            one = known.get(int(identifier[len(self.participant) :]))
            if not one or not grade.strip():
                continue
            grade = grade.replace(",", ".") if self.german else grade
            mark = float(re.match(r"[\d.]*", grade)[0] or 0)  # as PHP reads a number
            is_stale = one.mark and one.marked_at.timestamp() > strtotime(modified) + 60
            if mark <= self.most and not is_stale and (mark or self.version != "newest"):
                marks[one.id] = mark
        return marks

    def import_feedback(self, content):
        """By id, the name that the student sees and the file."""
        by_group = self.in_groups and self.version not in ("4.0", "4.1.2")
        received = {}
        for path, file in unzipped(content).items():
            folder, name = path.split("/")
            _, number, kind, plugin, _ = folder.split("_", 4)  # older versions need all five
            assert (kind, plugin) == ("assignsubmission", "file")
            for one in self.students:
                if (int(number),) == (one.group[:1] if by_group else (one.id,)):
                    assert not name.startswith((".", "~")) and one.id not in received
                    received[one.id] = name, file
        return received


class Canvas:
    name, most = "canvas", 20
    options = ("--column", "Tokenizers")

    def __init__(self, students):
        self.students = students
        sent = [(one.id, name) for one in students for name in one.files]
        self.attachments = dict(enumerate(sent, 7))

    def export(self):
        files, ids = {}, {sent: number for number, sent in self.attachments.items()}
        for one in self.students:
            name = re.sub(r"_(\d+)_", r"\1", one.group[1] if one.group else self.sortable(one))
            name = re.sub(r"\W", "", name.lower())
            start = f"{name}{'_LATE' * one.late}_{one.id}"
            files |= {f"{start}_{ids[one.id, own]}_{own}": file for own, file in one.files.items()}
            if one.typed:
                files[f"{start}_link.html"] = b'<meta http-equiv="Refresh" content="0; url=x">'
        return files

    @staticmethod
    def sortable(one):
        return ", ".join(one.name.rsplit(" ", 1)[::-1])

    def with_their_group(self, number):
        one = {one.id: one for one in self.students}[number]
        return [m.id for m in self.students if m is one or one.group and m.group == one.group]

    def rows(self):
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Notes"]
        header += ["Essay (41)", "Tokenizers (42)", "Assignments Current Score", "Final Score"]
        rows = [header, [*[""] * 7, "Manual Posting", "", ""]]
        points = ["5.00", f"{self.most:.2f}", "(read only)", "(read only)"]
        rows.append(["    Points Possible", *[""] * 5, *points])
        for one in self.students:
            name = f'="{name}"' if (name := self.sortable(one)).startswith("=") else name
            about = [name, str(one.id), f"00{one.id}9", f"s{one.id}@example.edu", "Mondays", ""]
            rows.append([*about, "4.00", one.mark, "80.00", "16.00"])
        return rows

    def roster(self):
        return as_csv(self.rows()).encode()

    def import_marks(self, content):
        """Every student's mark afterwards. Unlike in Moodle, a blank takes a mark away."""
        header, *rows = csv.reader(io.StringIO(content.decode(), newline=None))
        assert header[:2] == ["Student", "ID"] or header[:3] == ["LastName", "FirstName", "ID"]
        first = header.index("Section") + 1
        assert header[first:] == ["Tokenizers (42)"], "another column would be imported too"
        marks = {one.id: one.mark for one in self.students}
        for row in rows:
            assert "Points Possible" not in row[0], "this would set the assignment's points"
            mark = re.sub(r",(?=\d+$)", ".", row[first].strip())
            marks |= dict.fromkeys(self.with_their_group(int(row[header.index("ID")])), mark)
        return {
            n: mark if mark == "EX" else float(mark) if mark else None for n, mark in marks.items()
        }

    def import_feedback(self, content):
        """By id, the name that the student sees, which is that of their own file, and the file."""
        received = {}
        for path, file in unzipped(content).items():
            numbers = [int(word) for word in path.split("_") if word.isdecimal()]
            owner, name = self.attachments.get(numbers[1], (None, ""))
            if owner == numbers[0] and not path.split("_")[-1].startswith("link"):
                assert owner not in received
                received |= dict.fromkeys(self.with_their_group(owner), (name, file))
        return received
