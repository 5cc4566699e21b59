"""Lesson 22: do entropy's cuts find the hard bytes better than a cut after each space?

The lesson's byte model, BPE and judge learn from English and Vietnamese together: first from the
lesson's texts, then from parallel news, where each seed holds out another fifth of the sentences
and every eighth of those is cut. The judge counts bytes, and has no part in choosing the cuts.
"""

from collections.abc import Iterator

from recording import lesson_code, record

from tokenlab.data.corpora import shakespeare, vietnamese
from tokenlab.data.recorded import Row
from tokenlab.data.translations import ntrex

COLUMNS = ("bytes_per_piece", "after_a_space", "inside_a_letter", "surprise_at_starts")
Texts = tuple[str, dict[str, str]]  # the training text, and the held-out text of each language


def lesson_texts(seed: int) -> Texts:
    lines = vietnamese().splitlines(keepends=True)
    return shakespeare("hamlet") + shakespeare("othello") + "".join(lines[:3000]), {
        "English": shakespeare("macbeth")[20_000:24_000],
        "Vietnamese": "".join(lines[3000:])[:4000],
    }


def news_texts(seed: int) -> Texts:
    news = ntrex("Vietnamese")
    start = seed % 5 * 400  # a block, so that an article stays on one side
    training = [line for lines in news.values() for line in lines[:start] + lines[start + 400 :]]
    held_out = {name: "\n".join(lines[start : start + 400 : 8]) for name, lines in news.items()}
    return "\n".join(training), held_out


def run(seeds: list[int], small: bool) -> Iterator[Row]:
    lesson = lesson_code("22", CONTEXT=16, THRESHOLD=3.0)
    for source, texts in {"lesson": lesson_texts, "news": news_texts}.items():
        for seed in seeds:
            training, held_out = texts(seed)
            if small:
                training = training[:5_000]
                held_out = {name: text[:200] for name, text in held_out.items()}
            lesson.model, _ = lesson.byte_model(training, seed, **({"steps": 5} if small else {}))
            lesson.bpe = lesson.tokenlab.BPE.train(training, vocab_size=300 if small else 2000)
            lesson.followers = lesson.count_followers(training.encode())
            for language, text in held_out.items():
                for cut, starts in lesson.ways_to_cut(text).items():
                    row = {"text": source, "language": language, "cut": cut, "seed": seed}
                    scores = zip(COLUMNS, lesson.measure(text.encode(), starts), strict=True)
                    yield row | {"pieces": len(starts)} | dict(scores)


if __name__ == "__main__":
    record(run, seeds=range(5))
