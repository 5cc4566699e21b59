"""The files of `tokenlab handouts`: sheets to print, their keys, and the quiz for two platforms."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from random import Random

from tokenlab.views.export import render
from tokenlab_teacher.questions.bank import NINETY_MINUTES, TOPICS
from tokenlab_teacher.questions.exports import as_gift, as_text2qti
from tokenlab_teacher.questions.pencil_sheet import pencil_sheet
from tokenlab_teacher.questions.question import as_html
from tokenlab_teacher.results_folder import ResultsFolder


def write_handouts(out: Path, seed: int, lessons: Sequence[str] = ()) -> list[Path]:
    """The handouts for these lessons, or with none, for the ninety-minute class."""
    topics = [topic for topic in TOPICS if topic.lesson in lessons] or NINETY_MINUTES
    quiz = {topic.name: topic.variants(seed) for topic in topics}
    ending, version = f"{seed}", f"version {seed}"
    if lessons:
        ending += f"_lessons_{'_'.join(_ranges(lessons))}"
        version += f", lesson{'s' * (len(lessons) > 1)} {', '.join(_ranges(lessons))}"

    files: dict[str, str] = {}
    if not lessons or "03" in lessons:
        # Each class gets the rule for ties that its notebook teaches, and its stepper opens on.
        opening, tasks = pencil_sheet(Random(seed), "greatest_bytes" if lessons else "first_seen")
        title = f"BPE by pencil, {version}"
        files |= _with_key(f"bpe_sheet_{ending}", title, opening=opening, questions=tasks)

    title, on_paper = f"Tokenization quiz, {version}", [variants[0] for variants in quiz.values()]
    files |= _with_key(f"quiz_{ending}", title, opening="", questions=on_paper)
    files[f"quiz_{ending}_moodle.txt"] = as_gift(title, quiz)
    files[f"quiz_{ending}_canvas.txt"] = as_text2qti(title, quiz)
    return [ResultsFolder(out).save(name, text.encode()) for name, text in files.items()]


def _with_key(stem: str, title: str, **values: object) -> dict[str, str]:
    page = partial(render, "handout.html", as_html=as_html, **values)
    return {
        f"{stem}.html": page(title=title, key=False),
        f"{stem}_key.html": page(title=f"{title}: answers", key=True),
    }


def _ranges(lessons: Sequence[str]) -> list[str]:
    """["01", "02", "03", "16"] becomes ["01-03", "16"]."""
    runs = [list(run) for _, run in groupby(lessons, lambda n: int(n) - lessons.index(n))]
    return [f"{run[0]}-{run[-1]}" if run[1:] else run[0] for run in runs]
