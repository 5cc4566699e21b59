"""A lesson's part of docs/teaching_notes.md, point by point, for the speaker."""

import re
from dataclasses import dataclass

from tokenlab.classroom.workspace import course_folder


@dataclass(frozen=True)
class Point:
    label: str  # the bold words above a list, or "" for a paragraph
    text: str

    @property
    def comes_first(self) -> bool:
        """A question for the class, which the slide that it belongs to would answer."""
        return self.label == "Ask first"

    def __str__(self) -> str:
        return f"**{self.label}.** {self.text}" if self.label else self.text


def lesson_notes(title: str) -> str:
    """The Markdown under the heading that is this lesson's title. A teacher's own has none."""
    page = (course_folder() / "docs" / "teaching_notes.md").read_text(encoding="utf-8")
    return page.partition(f"\n## {title}\n")[2].partition("\n## ")[0].strip()


def points(notes: str) -> list[Point]:
    found = []
    for paragraph in notes.split("\n\n"):
        head, *items = (" ".join(part.split()) for part in re.split(r"\n- ", paragraph))
        found += [Point(head.strip("*."), item) for item in items] or [Point("", head)]
    return found
