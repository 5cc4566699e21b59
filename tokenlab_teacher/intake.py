"""Reading what a class handed in: who sent each file, and the code in it."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from io import BytesIO
from os.path import commonprefix
from pathlib import Path

from tokenlab.checks.projects.plan import PROJECT_NAMES
from tokenlab.classroom.assignment import NINETY_MINUTES
from tokenlab.classroom.originals import OWN_NOTEBOOK
from tokenlab.classroom.submission import Submission, project_file_name, read_submission
from tokenlab.classroom.workspace import course_folder
from tokenlab_teacher.archives import File, Parts, files_in
from tokenlab_teacher.platforms import canvas, gradescope, moodle
from tokenlab_teacher.platforms.uploads import Sender, Upload

_SUFFIXES = re.compile(r"(\.(ipynb|json|txt|pdf|html|py|zip|docx))+$", re.IGNORECASE)
_COPY = re.compile(r"( ?\(\d+\)|-Copy\d+|( -)? [Cc]opy( \d+)?)+$")
_NOT_THEIR_WORK = ("notebooks", "solutions", "extras")
_FEW_FILES = 5

Files = list[tuple[Parts, Submission]]
Named = dict[Parts, list[Upload]]  # the files and folders that a platform named


@dataclass
class Export:
    sent: list[tuple[Upload, Submission]] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # files that are nobody's
    _seen: set[tuple[Upload, str, str]] = field(default_factory=set)

    @property
    def platforms(self) -> set[str]:
        return {upload.sender.platform for upload, _ in self.sent} - {""}

    def add(self, upload: Upload, inside: Parts, one: Submission) -> None:
        file = "/".join(filter(None, (upload.own_name, *inside))) or upload.exported_as
        if upload.typed:
            one = Submission(
                file, remarks=[f"It is {upload.typed}, and only a file can be marked."]
            )
        if (upload, file, one.code) not in self._seen:  # an export may lie beside its unzipped copy
            self._seen.add((upload, file, one.code))
            self.sent.append((upload, replace(one, file=file, remarks=list(one.remarks))))


def read_export(source: Path) -> Export:
    files: Files = []
    metadata: dict[Parts, bytes] = {}
    for file in files_in(source):
        if file.parts[-1] == gradescope.METADATA:
            metadata[file.parts[:-1]] = file.content
        else:
            files.append((file.parts, _read(file)))
    if not files:
        raise ValueError(f"There are no files in {source}.")
    files = _without_the_course(files)
    named = _named_by_platform(files, metadata)
    export, others = Export(), []
    for parts, one in files:
        # The outermost name decides: those inside it are the student's own.
        depth = next((at for at in range(1, len(parts) + 1) if parts[:at] in named), 0)
        for upload in named.get(parts[:depth], []):
            export.add(upload, parts[depth:], one)
        if not depth:
            others.append((parts, one))
    root = _class_folder(others, beside_export=bool(named))
    for parts, one in others:
        is_inside = _as_folders(parts)[: len(root)] == root and len(parts) > len(root)
        if is_inside and (_is_work(parts, one) or not (named or _is_sheet(parts[len(root) :]))):
            top, *inside = parts[len(root) :]
            is_folder = inside and not top.lower().endswith(".zip")
            name = top if is_folder else _name_in(top) or _SUFFIXES.sub("", top) or top
            export.add(Upload(Sender(name), top, "" if is_folder else top), tuple(inside), one)
        else:
            export.left_out.append("/".join(parts))
    return export


def _read(file: File) -> Submission:
    if file.problem:
        return Submission(file.parts[-1], remarks=[file.problem], unreadable=True)
    return read_submission(file.parts[-1], BytesIO(file.content))


def _without_the_course(files: Files) -> Files:
    """A student's whole copy of the course has the solutions beside their exercises."""
    copies = {parts[: parts.index("exercises")] for parts, _ in files if "exercises" in parts}
    ours = {(*copy, folder) for copy in copies for folder in _NOT_THEIR_WORK}
    return [
        (parts, one)
        for parts, one in files
        if not ours & set(_above(parts))
        or (one.lessons == (NINETY_MINUTES,) and not one.is_untouched)  # which lies in extras
    ]


def _named_by_platform(files: Files, metadata: dict[Parts, bytes]) -> Named:
    folders: dict[Parts, set[str]] = defaultdict(set)
    for parts, _ in files:
        for folder in _above(parts):
            folders[folder].add(parts[len(folder)])
    named: Named = {}
    like_canvas: Named = {}
    for folder, names in folders.items():
        found = {name: [one] for name in names if (one := moodle.upload(name))}
        if folder in metadata and any(map(gradescope.FOLDER.fullmatch, names)):
            found = gradescope.uploads(metadata[folder])
        named |= {(*folder, name): uploads for name, uploads in found.items()}
        is_all = all(parts[: len(folder)] == folder for parts, _ in files)
        like_canvas |= {(*folder, one.exported_as): [one] for one in _canvas(names, is_all)}
    work = [parts for parts, one in files if _is_work(parts, one)]
    covered = sum(not like_canvas.keys().isdisjoint([*_above(parts), parts]) for parts in work)
    return like_canvas | named if covered >= len(work) / 2 else named


def _canvas(names: set[str], is_all: bool) -> list[Upload]:
    """Anyone may put two numbers in a name, as in hw_3_2041_ana.ipynb, so the folder decides."""
    # In ana_2041_12_arithmetic.ipynb, the second number is the lesson's.
    title = re.compile(rf"(?<!\d)(?:{_titles().pattern})")
    found = [
        one
        for name in names
        if (one := canvas.upload(name))
        and len(title.findall(name)) == len(title.findall(one.own_name))
    ]
    files = Counter(one.sender for one in found)
    attachments = {one.exported_as.removesuffix(one.own_name) for one in found}
    are_few = len(attachments) == len(found) and max(files.values(), default=0) <= _FEW_FILES
    is_export = len({sender.name for sender in files}) > 1 or (is_all and are_few)
    return found if is_export else []


def _class_folder(files: Files, beside_export: bool) -> Parts:
    """The folder whose every entry is a student, however many others it is wrapped in."""
    work = [(parts, one) for parts, one in files if _is_work(parts, one)] or files
    shared = tuple(commonprefix([_as_folders(parts)[:-1] for parts, _ in work]))
    lessons: dict[str, set[str]] = defaultdict(set)
    for parts, one in work:
        if name := _name_in(parts[len(shared)]):
            lessons[name] |= set(one.lessons) or {one.project}
    sent = Counter(lesson for theirs in lessons.values() for lesson in theirs)
    if len(lessons) > 1 and (sent[""] or max(sent.values()) > 1) or (beside_export and lessons):
        return shared
    # Nothing there tells two people apart, so the folder is one student's.
    while shared and not _name_in(shared[-1]):
        shared = shared[:-1]
    return shared[:-1]


def _is_work(parts: Parts, one: Submission) -> bool:
    return bool(one.lessons or one.project) or parts[-1].lower().endswith((".ipynb", ".zip"))


def _is_sheet(parts: Parts) -> bool:
    return len(parts) == 1 and parts[0].lower().endswith((".csv", ".xlsx", ".ods", ".toml"))


def _above(parts: Parts) -> list[Parts]:
    return [parts[:depth] for depth in range(len(parts))]


def _as_folders(parts: Parts) -> Parts:
    return tuple(re.sub(r"(?i)\.zip$", "", part) for part in parts)


def _name_in(file: str) -> str:
    """What is left of a file's or a folder's name without the course's own words."""
    if file in ("exercises", "projects"):
        return ""
    name = _COPY.sub("", _SUFFIXES.sub("", file))
    return re.sub(f"[ _-]*(?:{_titles().pattern})[ _-]*", " ", name).strip()


@cache
def _titles() -> re.Pattern[str]:
    notebooks = (course_folder().glob(f"{part}/*.ipynb") for part in ("exercises", "extras"))
    titles = [path.stem for found in notebooks for path in found]
    titles += [Path(OWN_NOTEBOOK).stem, *map(project_file_name, PROJECT_NAMES)]
    return re.compile("|".join(titles))
