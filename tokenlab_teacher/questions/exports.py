"""A quiz as the text that Moodle imports (GIFT), and that text2qti turns into Canvas's QTI."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_lowercase

from tokenlab_teacher.questions.question import Question, as_html

Quiz = Mapping[str, Sequence[Question]]  # the variants of each question, by its name


def as_gift(title: str, quiz: Quiz) -> str:
    """A category for each question, from which Moodle can draw one variant."""
    blocks = []
    for name, variants in quiz.items():
        blocks.append(f"$CATEGORY: {title}/{name}")
        for at, question in enumerate(variants, 1):
            lines = [
                f"::{name} {at:02}::[html]{_gift(question.text)}{{" + "#" * (not question.options),
                *_gift_answers(question),
                f"####{_gift(question.working)}",
                "}",
            ]
            blocks.append("\n".join(lines))
    return "\n\n".join(blocks) + "\n"


def as_text2qti(title: str, quiz: Quiz) -> str:
    """A group for each question, from which Canvas picks one variant."""
    lines = [f"Quiz title: {title}", "Shuffle answers: true"]
    for name, variants in quiz.items():
        lines += ["", "GROUP", "pick: 1", "points per question: 1"]
        for at, question in enumerate(variants, 1):
            lines += ["", f"Title: {name} {at:02}", f"{at}. {_markdown(question.text)}"]
            lines += [f"... {_markdown(question.working)}", *_text2qti_answers(question)]
        lines += ["", "END_GROUP"]
    return "\n".join(lines) + "\n"


def _gift_answers(question: Question) -> list[str]:
    if question.options:
        return [
            f"~{_gift(option)}#{_gift(question.wrong[option])}"
            if option in question.wrong
            else f"={_gift(option)}"
            for option in question.options
        ]
    margin = question.margin
    slips = [f"=%0%{value}:{margin}#{_gift(reason)}" for value, reason in question.wrong.items()]
    return [f"={question.answer}:{margin}", *slips]


def _text2qti_answers(question: Question) -> list[str]:
    if not question.options:
        return [f"= {question.answer} +- {question.margin}"]
    lines = []
    for letter, option in zip(ascii_lowercase, question.options, strict=False):
        if option in question.wrong:
            lines += [f"{letter}) {_markdown(option)}", f"... {_markdown(question.wrong[option])}"]
        else:
            lines.append(f"*{letter}) {_markdown(option)}")
    return lines


def _gift(text: str) -> str:
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", as_html(text))


def _markdown(text: str) -> str:
    """Markdown leaves a block of HTML alone, but text2qti looks for LaTeX even there."""
    return as_html(text, lambda part: re.sub(r"[&<>$\\]", lambda c: f"&#{ord(c[0])};", part))
