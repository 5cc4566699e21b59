"""One variant of a question, and the few marks in which it is written.

In every text, a line is a paragraph, `this` is code, and lines with tabs are the rows of a table.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from random import Random

from tokenlab.checks.catalogue import turns_of
from tokenlab.checks.exercise import Function


@dataclass(frozen=True)
class Question:
    text: str
    answer: str
    working: str
    wrong: Mapping[str, str]  # what a misconception leads to, and what to say to it
    options: Sequence[str] = ()  # none, if the answer is a number
    margin: float = 0  # how far a number may be from `answer`


# None turns down a draw that makes a poor question. The bank then draws again.
Maker = Callable[[Random], Question | None]


def number(
    text: str, answer: float, working: str, wrong: Sequence[tuple[float, str]], places: int = 0
) -> Question | None:
    """A question that is answered by a number, unless two ways to answer give the same."""
    written = f"{answer:.{places}f}"
    slips = {f"{value:.{places}f}": reason for value, reason in wrong}
    is_halfway = abs(answer * 10**places % 1 - 0.5) < 1e-6  # schools round these differently
    is_zero = float(written) == 0  # which text2qti refuses
    if is_halfway or is_zero or len({written, *slips}) <= len(wrong):
        return None
    form = f"Round to {places} decimal places." if places else "Give a whole number."
    margin = 5 / 10 ** (places + 1) if places else 0
    return Question(f"{text} {form}", written, working, slips, margin=margin)


def choice(
    rng: Random, text: str, answer: str, working: str, wrong: Sequence[tuple[str, str]]
) -> Question | None:
    """A question with options, unless two of them are the same."""
    options = [answer, *(option for option, _ in wrong)]
    if len(set(options)) < len(options):
        return None
    rng.shuffle(options)
    return Question(text, answer, working, dict(wrong), options)


def from_lesson(lesson: str, name: str) -> Function:
    """The course's version of a function that the learner writes in that lesson."""
    return next(turn.solution for turn in turns_of(lesson) if turn.name == name)


def code(text: object) -> str:
    """A text or a token, with its spaces made visible as in the lessons."""
    return f"`{str(text).replace(' ', '␣')}`"


def cut(tokens: Iterable[object]) -> str:
    return " | ".join(map(code, tokens))


def paired(tokens: Iterable[object]) -> str:
    return " + ".join(map(code, tokens))


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(code, items))


def added(terms: Iterable[object]) -> str:
    return " + ".join(map(str, terms))


def table(*rows: Iterable[object]) -> str:
    return "\n" + "".join("\t".join(map(str, row)) + "\n" for row in rows)


def as_html(text: str, escape: Callable[[str], str] = escape) -> str:
    """One line of HTML, which needs no style sheet."""

    def inline(line: str) -> str:
        parts = map(escape, line.split("`"))
        return "".join(f"<code>{part}</code>" if at % 2 else part for at, part in enumerate(parts))

    html = ""
    for is_table, lines in groupby(filter(None, text.split("\n")), lambda line: "\t" in line):
        if is_table:
            rows = ("".join(f"<td>{inline(c)}</td>" for c in line.split("\t")) for line in lines)
            html += f'<table border="1" cellpadding="4"><tr>{"</tr><tr>".join(rows)}</tr></table>'
        else:
            html += "".join(f"<p>{inline(line)}</p>" for line in lines)
    return html
