"""Lesson 25: does MiniLM find a fact deep in a document, and which way of cutting helps?

Each seed draws other sentences of Hamlet to put round the lesson's 16 facts, and other depths.
"""

from collections.abc import Iterator

from recording import lesson_code, record
from transformers import AutoTokenizer

from tokenlab.data.cache import fetch
from tokenlab.data.recorded import Row

DEPTHS = [0, 30, 100, 200, 260, 400]


def run(seeds: list[int], small: bool) -> Iterator[Row]:
    lesson = lesson_code("25", minilm=AutoTokenizer.from_pretrained(fetch("minilm-model")))
    pairs = list(lesson.facts_and_questions().items())[: 2 if small else None]
    lesson.facts = [fact for fact, _ in pairs]
    lesson.question_vectors = lesson.vectors([question for _, question in pairs])
    for seed in seeds:
        filler = lesson.fillers(seed)
        yield {
            "seed": seed,
            "depths": DEPTHS,
            "by_depth": [lesson.recall_at(depth, filler) for depth in DEPTHS],
            "by_way": lesson.six_ways(filler, seed),
        }


if __name__ == "__main__":
    record(run, seeds=range(10))
