"""Can a tiny GPT count the r's in a word that it has not seen? (Lesson 11.)

For each seed, the lesson's three models on Shakespeare's words: on GPT-2's tokens, on characters,
and on tokens with each word both plain and spaced out. Then `on_pairs`, the scores on new pairs
of 200 tokens, after each was in 1, 2 or 4 training words. Its control gets those words as
characters. A seed chooses the words, the starting parameters and the batches.
"""

import re
from collections.abc import Iterator

from recording import lesson_code, record

import tokenlab
from tokenlab.data.corpora import shakespeare
from tokenlab.data.recorded import Row


def letters_of_pair(word: str) -> list[str]:
    return list(word.replace("-", ""))


def run(seeds: list[int], small: bool) -> Iterator[Row]:
    words = sorted(set(re.findall(r"\b[a-z]{7,9}\b", shakespeare())))
    lesson = lesson_code("11", words=words, gpt2=tokenlab.load("gpt2"))
    lesson.splits = [lesson.as_tokens, lesson.as_characters, lesson.spaced_out]
    steps = 2 if small else 300
    for seed in seeds:
        lesson.SEED = seed
        lesson.seen, lesson.unseen = lesson.choose_words()
        lesson.id_of = lesson.vocabulary(lesson.seen + lesson.unseen)
        plain, characters, spaced = (lesson.examples(lesson.seen, one) for one in lesson.splits)
        both_ways = lesson.trained_on(plain + spaced, steps)
        for cut, model, split, pair_split in [
            ("tokens", lesson.trained_on(plain, steps), lesson.as_tokens, lesson.as_pair),
            ("characters", lesson.trained_on(characters, steps), list, letters_of_pair),
            ("both ways, asked plain", both_ways, lesson.as_tokens, None),
            ("both ways, asked spaced out", both_ways, lesson.spaced_out, None),
        ]:
            seen, unseen = lesson.scores(model, split)
            meetings = [1, 2, 4] if pair_split else []
            on_pairs = [lesson.score_on_pairs(times, pair_split, steps) for times in meetings]
            row = {"seed": seed, "cut": cut, "seen": seen, "unseen": unseen, "on_pairs": on_pairs}
            yield row | {"meetings": meetings}


if __name__ == "__main__":
    record(run, seeds=range(5))
