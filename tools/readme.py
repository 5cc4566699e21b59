"""Write the README's tables of lessons from course.toml."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tokenlab.data.course import LESSONS, PARTS, Row

README = Path(__file__).resolve().parents[1] / "README.md"
START = "<!-- tools/readme.py writes these tables from course.toml -->"
END = "<!-- end of the tables -->"


def sittings(minutes: Sequence[int]) -> str:
    if len(minutes) > 1 and len(set(minutes)) == 1:
        return f"{len(minutes)} × {minutes[0]}"
    return " + ".join(map(str, minutes))


def line(lesson: Row) -> str:
    star = " ★" if "torch" in lesson.needs else ""
    link = f"[{lesson.title}]({lesson.file}){star}"
    cells = [lesson.number, link, lesson.makes, sittings(lesson.minutes)]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def tables() -> Iterator[str]:
    for part, title in enumerate(PARTS, 1):
        yield f"\n### Part {part}. {title}\n"
        yield "| | Lesson | What you make | Minutes |\n|---|---|---|--:|"
        yield from (line(lesson) for lesson in LESSONS.values() if lesson.part == part)


def page() -> str:
    before, rest = README.read_text(encoding="utf-8").split(START)
    _, after = rest.split(END)
    return "\n".join([before + START, *tables(), "", END + after])


if __name__ == "__main__":
    README.write_text(page(), encoding="utf-8", newline="\n")
