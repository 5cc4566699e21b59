"""The published vocabularies: their rows in sources.toml, and the ranks of the byte-level ones."""

import hashlib
import json
import os
import re
import shutil
from binascii import a2b_base64
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tokenlab.algorithms.bpe import Ranks
from tokenlab.algorithms.byte_alphabet import unspell
from tokenlab.algorithms.splitting import PATTERNS
from tokenlab.data.cache import fetch, fetch_file
from tokenlab.data.sources import SOURCES

# What the row of each kind must say, because the file does not.
_FIELDS = {
    "tiktoken": {"own_class", "special_tokens", "start_token", "nfc", "pattern"},
    "vocab.json": {"own_class", "special_tokens", "start_token", "nfc", "pattern"},
    "tekken": {"own_class", "special_tokens", "start_token", "nfc"},
    "sentencepiece": {"own_class", "special_tokens"},
    "tokenizer.json": {"own_class"},
}


@dataclass(frozen=True)
class Vocabulary:
    """One row. A field is left empty only where this kind of file holds it."""

    kind: str
    used_by: str
    own_class: str
    special_tokens: dict[str, int] = field(default_factory=dict)
    start_token: str = ""
    nfc: bool = False
    pattern: str = ""

    @property
    def start_ids(self) -> list[int]:
        return [self.special_tokens[self.start_token]] if self.start_token else []


def read_row(name: str, row: dict[str, Any]) -> Vocabulary:
    """Refuse a row with a missing, unknown or wrong field."""
    where = f"In sources.toml, the vocabulary of {name}"
    if row.get("kind") not in _FIELDS:
        raise ValueError(f"{where} needs a kind, one of: {', '.join(_FIELDS)}.")
    needed = {"kind", "used_by", *_FIELDS[row["kind"]]}
    if missing := needed - row.keys():
        raise ValueError(f"{where} lacks {', '.join(sorted(missing))}.")
    if extra := row.keys() - needed:
        raise ValueError(f"{where} must not have {', '.join(sorted(extra))}.")
    # A mistyped name would be a valid regex too, but a real pattern has a class such as \s.
    if "pattern" in row and row["pattern"] not in PATTERNS and "\\" not in row["pattern"]:
        raise ValueError(f"{where} needs a pattern: one of {', '.join(PATTERNS)}, or a regex.")
    specials = _written_out(row.get("special_tokens", {}))
    if len(set(specials.values())) < len(specials):
        raise ValueError(f"{where} gives two special tokens the same id.")
    if row.get("start_token") and row["start_token"] not in specials:
        raise ValueError(f"{where} has a start_token that is not among its special_tokens.")
    return replace(Vocabulary(**row), special_tokens=specials)


def _written_out(special_tokens: dict[str, int]) -> dict[str, int]:
    """{"<x_{2..1}>": 7} becomes {"<x_2>": 7, "<x_1>": 8}."""
    ids: dict[str, int] = {}
    for token, first_id in special_tokens.items():
        tokens = [token]
        if run := re.search(r"\{(\d+)\.\.(\d+)\}", token):
            first, last = map(int, run.groups())
            step = 1 if first <= last else -1
            tokens = [token.replace(run[0], str(n)) for n in range(first, last + step, step)]
        ids |= {token: token_id for token_id, token in enumerate(tokens, first_id)}
    return ids


VOCABULARIES = {name: read_row(name, s.vocabulary) for name, s in SOURCES.items() if s.vocabulary}


def vocabulary_for(own_class: str, name: str) -> Vocabulary:
    """The row behind `from_pretrained(name)` of one of the course's classes."""
    known = [known for known, row in VOCABULARIES.items() if row.own_class == own_class]
    if name not in known:
        raise ValueError(
            f"{own_class}.from_pretrained knows {', '.join(known)}, not {name!r}. "
            "For other tokenizers and for files, use tokenlab.load."
        )
    return VOCABULARIES[name]


@dataclass(frozen=True)
class RankVocabulary:
    ranks: Ranks
    pattern: str


def rank_vocabulary(name: str) -> RankVocabulary:
    """The ranks of a byte-level vocabulary, and its split pattern."""
    row, content = VOCABULARIES[name], fetch_file(name).read_bytes()
    if row.kind == "tekken":
        return _read_tekken(content)
    if row.kind == "tiktoken":
        words = content.split()  # each line has a token and its rank
        ranks = dict(zip(map(a2b_base64, words[::2]), map(int, words[1::2]), strict=True))
    else:
        ids = json.loads(content)
        ranks = {unspell(key): rank for key, rank in ids.items() if key not in row.special_tokens}
    return RankVocabulary(ranks, row.pattern)


def _read_tekken(content: bytes) -> RankVocabulary:
    """Mistral keeps the first ids for special tokens, and uses only the start of its file."""
    document = json.loads(content)
    config = document["config"]
    offset = config["default_num_special_tokens"]
    used = document["vocab"][: config["default_vocab_size"] - offset]
    ranks = {a2b_base64(entry["token_bytes"]): entry["rank"] + offset for entry in used}
    return RankVocabulary(ranks, config["pattern"])


def use_tiktoken_offline() -> None:
    """Let `tiktoken.get_encoding` find gpt2, cl100k and o200k with no network, in this process."""
    os.environ["TIKTOKEN_CACHE_DIR"] = _tiktoken_cache().name


@cache
def _tiktoken_cache() -> TemporaryDirectory[str]:
    """A folder of its own, because tiktoken writes to it and the course's may be read-only."""
    folder = TemporaryDirectory(prefix="tokenlab-")
    for address, path in {
        "gpt-2/encodings/main/vocab.bpe": fetch("gpt2") / "merges.txt",
        "gpt-2/encodings/main/encoder.json": fetch("gpt2") / "vocab.json",
        "encodings/cl100k_base.tiktoken": fetch_file("cl100k_base"),
        "encodings/o200k_base.tiktoken": fetch_file("o200k_base"),
    }.items():
        url = f"https://openaipublic.blob.core.windows.net/{address}"
        shutil.copyfile(path, Path(folder.name, hashlib.sha1(url.encode()).hexdigest()))
    return folder
