"""Write docs/cheat_sheet.md. Every example and figure in it is computed by the course's code.

python tools/cheat_sheet.py
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from unicodedata import normalize

from tokenlab import BPE, SentencePieceBPE, Tokenizer, Unigram, WordPiece, load
from tokenlab.api.language_tax import measure_tax
from tokenlab.data.corpora import shakespeare
from tokenlab.data.course import LESSONS
from tokenlab.data.recorded import recorded

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "cheat_sheet.md"

SAMPLE = "the sleepless king"
SIZE = 1_500
MODELS = [  # the model, its tokenizer's name here, and the algorithm
    ("BERT", "bert-base-uncased", "WordPiece"),
    ("T5", "t5-small", "Unigram"),
    ("GPT-2", "gpt2", "byte-level BPE"),
    ("GPT-4", "cl100k_base", "byte-level BPE"),
    ("Llama 2 †", "llama2", "SentencePiece BPE"),
    ("Llama 3", "llama3", "byte-level BPE"),
    ("Gemma", "gemma", "SentencePiece BPE"),
]
# Llama 2's file is behind a licence. A test computes this row from a copy of it.
LLAMA_2 = ["32,000", "`▁st` `raw` `berry`", "`▁` `1` `2` `3` `4` `5` `6` `7`", "bytes", "1", "3.26"]


def code(tokens: Iterable[str]) -> str:
    return " ".join(f"`{token.replace(' ', '␣')}`" for token in tokens)


def cut(text: str, name: str) -> str:
    return code(load(name).tokens(text))


def count(text: str, name: str) -> int:
    return len(load(name).encode(text))


def lesson(number: int) -> str:
    return f"[{number:02}](../{LESSONS[f'{number:02}'].file})"


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def algorithms() -> str:
    text = " ".join(shakespeare("hamlet").split())
    columns = {
        "Byte-level BPE": [
            "the 256 bytes",
            "merges the most frequent pair",
            "lowest-ranked merge first",
            "a byte, spelled `Ġ` in files",
            "cannot happen",
            code(BPE.train(text, SIZE).tokens(SAMPLE)),
            lesson(3),
        ],
        "SentencePiece BPE": [
            "the corpus's characters",
            "merges the most frequent pair",
            "best-scoring merge first",
            "`▁`",
            "`<unk>`, or bytes with byte fallback",
            code(SentencePieceBPE.train(text, SIZE).tokens(SAMPLE)),
            lesson(6),
        ],
        "WordPiece": [
            "the corpus's characters",
            "merges by count(xy) / (count(x) · count(y)), as usually reconstructed",
            "longest match first",
            "dropped; `##` continues a word",
            "`[UNK]` for the whole word",
            code(WordPiece.train(text, SIZE).tokens(SAMPLE)),
            lesson(7),
        ],
        "Unigram": [
            "a large set of substrings",
            "prunes the pieces whose loss costs the least likelihood",
            "most probable split",
            "`▁`",
            "`<unk>`, or bytes with byte fallback",
            code(Unigram.train(text, SIZE).tokens(SAMPLE)),
            lesson(8),
        ],
    }
    labels = ["Starts from", "Training", "Encoding", "A space", "Unseen character", "Sample"]
    rows = zip([f"**{label}**" for label in [*labels, "Lesson"]], *columns.values(), strict=True)
    return table(["", *columns], rows)


def measurements(tokenizer: Tokenizer) -> list[str]:
    indented = tokenizer.encode("\n" + " " * 8 + "x")
    keeps_indent = " " * 8 in tokenizer.decode(indented)
    tax = measure_tax("Vietnamese", tokenizer)
    keeps_accents = "ệ" in tokenizer.decode(tokenizer.encode("Việt"))
    return [
        f"{tokenizer.vocab_size:,}",
        code(tokenizer.tokens("strawberry")),
        code(tokenizer.tokens("1234567")),
        "unknown" if tokenizer.unknown_id in tokenizer.encode("𒀱") else "bytes",
        str(len(indented) - len(tokenizer.encode("\nx"))) if keeps_indent else "lost",
        f"{tax.ratio:.2f}" if keeps_accents and not tax.unknown_tokens else "loses text",
    ]


def tax_on_news(language: str, name: str, form: str = "{:.2f}") -> str:
    for row in recorded("language_tax_on_news").where(part="tax", language=language):
        if row["tokenizer"] == name:
            return "loses text" if row["unknown_tokens"] else form.format(row["tax"])
    return "not run"


def models() -> str:
    headers = ["Model", "`tokenlab.load`", "Algorithm", "Vocabulary", "strawberry", "1234567"]
    rows = [
        [
            model,
            f"`{name}`",
            algorithm,
            *(LLAMA_2 if name == "llama2" else measurements(load(name))),
            tax_on_news("Vietnamese", name),
        ]
        for model, name, algorithm in MODELS
    ]
    headers += ["Rare character", "Tokens for an 8-space indent"]
    return table([*headers, "Vietnamese tax: interface", "news"], rows)


def failures() -> str:
    gpt2, gpt4, marker = "gpt2", "cl100k_base", "<|endoftext|>"
    word, glitch = "Việt", "quickShip"
    rows = [
        [
            "Miscounts letters",
            f"GPT-4: {cut(' strawberry', gpt4)} is one id",
            "An id does not show its spelling. This is one cause among several.",
            "Spell the word out, or count in code.",
            lesson(11),
        ],
        [
            "Slips in arithmetic",
            f"GPT-4: {cut('1234', gpt4)} + {cut('567', gpt4)}",
            "Groups of digits do not line up by place value.",
            "Single digits, or groups from the right; commas force those.",
            lesson(12),
        ],
        [
            "Goes astray after a trailing space",
            f"GPT-2: {cut('the ', gpt2)}, but {cut('the end', gpt2)}",
            "The space belongs to the next token, so the prompt ends inside one.",
            "Strip the space, or use token healing.",
            lesson(13),
        ],
        [
            "Cannot repeat a word",
            f"GPT-2: {cut(glitch, gpt2)} is one id, whose row is like those of unused bytes",
            "The model hardly trained on the token. Sharing a corpus with the tokenizer does not "
            "prevent that: BPE leaves stepping stones.",
            "Count every token in the model's data. Train on the rare ones, or spell them in "
            "trained pieces.",
            lesson(14),
        ],
        [
            "Obeys a marker that a user typed",
            f"GPT-2: {code([marker])} is 1 special token or {count(marker, gpt2)} ordinary ones",
            "Some libraries match special tokens in any text by default.",
            "Add markers by id. Encode users' text with special tokens off, and refuse it if a "
            "marker's id still appears: the switch misses some, such as unflagged added tokens.",
            lesson(15),
        ],
        [
            "Answers differently in a batch",
            f"GPT-2: {cut('Thank you very', gpt2)}, behind eight pads",
            "Padding is read, or shifts the positions.",
            "Pass the mask, and `position_ids` that count from the first real token.",
            lesson(15),
        ],
        [
            "Costs more in another language",
            f"GPT-4: Tamil news takes {tax_on_news('Tamil', gpt4, '{:.1f}×')} the tokens",
            "Bytes per character, the pattern, and the training mix.",
            "Choose another tokenizer, or extend the vocabulary.",
            f"{lesson(16)}, {lesson(19)}",
        ],
        [
            "Treats equal-looking texts differently",
            f"GPT-4: {word} is {count(word, gpt4)} tokens in NFC, "
            f"{count(normalize('NFD', word), gpt4)} in NFD",
            "An accent can be stored in two ways.",
            "Normalise to NFC.",
            f"{lesson(2)}, {lesson(16)}",
        ],
        [
            "Loses text",
            f"T5: こんにちは becomes {cut('こんにちは', 't5-small')}",
            "A character is not in the vocabulary, and there is no byte fallback.",
            "Start from bytes, or turn byte fallback on.",
            lesson(6),
        ],
        [
            "Streams �",
            f"GPT-4: 🚀 is {cut('🚀', gpt4)}",
            "A token can end inside a character.",
            "Join the bytes first, or use an incremental decoder.",
            lesson(2),
        ],
        [
            "Spends its window on indentation",
            f"Eight spaces and `x`: {count(' ' * 8 + 'x', gpt2)} tokens in GPT-2, "
            f"{count(' ' * 8 + 'x', gpt4)} in GPT-4",
            "The vocabulary has no tokens for runs of spaces.",
            "A tokenizer trained on code. For data, a layout that repeats little.",
            lesson(17),
        ],
    ]
    return table(["The model", "Example", "Cause", "Fix", "Lesson"], rows)


def page() -> str:
    return f"""\
# Cheat sheet

`python tools/cheat_sheet.py` generates this page and computes its examples. `␣` is a space.

## Algorithms

{algorithms()}

The sample is "{SAMPLE}", after training on *Hamlet* to {SIZE:,} tokens. SentencePiece is a \
library that offers both BPE and Unigram.

## Models

{models()}

The Vietnamese tax is the tokens of a translation as a multiple of its English's \
(lesson {lesson(16)}): on Django's interface messages, and on NTREX's news, as recorded by \
`python experiments/language_tax_on_news.py`. BERT strips the accents, and T5 emits unknown tokens.

† Recorded, not computed with this page, because the file is behind Meta's licence. The tests \
check the row against that file.

## Failures

{failures()}
"""


if __name__ == "__main__":
    PAGE.write_bytes(page().encode())
