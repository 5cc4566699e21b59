"""The fast trainer, splitter and encoder against the readable ones, and at their limits."""

import gc
import pickle
import signal
import tracemalloc
from collections import Counter
from itertools import islice, product
from random import Random
from unittest.mock import patch

import pytest
from awkward import awkward_text
from hypothesis import given, settings, strategies

from tokenlab import BPE
from tokenlab.algorithms import bpe, fast_bpe
from tokenlab.algorithms.splitting import PATTERNS, chunks_of
from tokenlab.algorithms.tuned import bpe_encoding
from tokenlab.algorithms.tuned import splitting as tuned_splitting
from tokenlab.algorithms.tuned.seams import Seams
from tokenlab.algorithms.tuned.token_row import TokenRow
from tokenlab.api import bpe as bpe_api
from tokenlab.data.corpora import shakespeare

each_tie_rule = pytest.mark.parametrize("ties", bpe.TIE_RULES)
each_pattern = pytest.mark.parametrize("pattern", PATTERNS)
runs = strategies.text("ab", max_size=30) | strategies.text("aab \0é中", max_size=20)
NO_MERGES = bpe.make_ranks([])


def odd_table(rng, alphabet):
    """A text, and ranks that no trainer would make: in any order, with unreachable tokens."""
    text = "".join(rng.choices(alphabet, k=40))
    data = text.encode()
    starts = rng.choices(range(len(data)), k=rng.randint(1, 60))
    tokens = sorted({*NO_MERGES, *(data[at : at + rng.randint(2, 5)] for at in starts)})
    return text, dict(zip(tokens, rng.sample(range(1000), len(tokens)), strict=True))


@pytest.fixture(scope="module")
def cl100k():
    return BPE.from_pretrained("cl100k_base")


@each_tie_rule
@settings(max_examples=150)
@given(strategies.lists(strategies.tuples(runs, strategies.integers(0, 4)), max_size=6))
def test_the_trainer_learns_the_readable_merges(ties, repeated):
    chunks = [chunk for chunk, times in repeated for _ in range(times)]
    assert list(fast_bpe.learn_merges(chunks, ties)) == list(bpe.learn_merges(chunks, ties))


@each_tie_rule
def test_the_trainer_on_runs_of_every_length(ties):
    for unit, length in product(["a", "ab", "aab"], range(20)):
        chunks = [unit * length, "b" + unit * (length // 2)]
        assert list(fast_bpe.learn_merges(chunks, ties)) == list(bpe.learn_merges(chunks, ties))


@each_tie_rule
@pytest.mark.parametrize("pattern", ["cl100k", None])
def test_training_on_real_text(ties, pattern):
    text = shakespeare("hamlet")[:3000]
    expected = list(islice(bpe.learn_merges(chunks_of(text, pattern), ties), 300))
    assert BPE.train(text, 556, pattern, ties=ties).merges == expected


def test_the_trainer_takes_counts_or_any_iterable():
    expected = list(bpe.learn_merges(["low"] * 5 + ["newest"] * 6))
    counts = {"low": 5 * 10**12, "unused": 0, "newest": 6 * 10**12}
    assert list(fast_bpe.learn_merges(counts)) == expected
    assert list(fast_bpe.learn_merges(Counter(low=5, newest=6).elements())) == expected


@each_pattern
@given(awkward_text, strategies.integers(1, 12))
def test_blocks_hold_the_readable_chunks(pattern, text, block):
    with patch.object(tuned_splitting, "_BLOCK", block):
        blocks = list(tuned_splitting.chunks_by_block(text, pattern))
    assert sum(blocks, []) == chunks_of(text, pattern)


@each_pattern
def test_a_block_may_end_anywhere(pattern, monkeypatch):
    rng = Random(0)
    parts = [" ", " ", "\n", "\r", "'", "'ll", "'re", "l", "A", "中", "\u0301", "1", "12", ".", "/"]
    for block in range(1, 30):
        monkeypatch.setattr(tuned_splitting, "_BLOCK", block)
        text = "".join(rng.choices(parts, k=5000))
        blocks = tuned_splitting.chunks_by_block(text, pattern)
        assert [chunk for chunks in blocks for chunk in chunks] == chunks_of(text, pattern)


@each_pattern
def test_the_standard_engine_agrees_on_every_character_it_is_given(pattern):
    characters = [chr(code) for code in range(0x10000) if not 0xD800 <= code <= 0xDFFF]
    text = "".join(f"a{c}A{c}1{c}'{c}  {c}" for c in characters)
    blocks = tuned_splitting.chunks_by_block(text, pattern)
    assert [chunk for chunks in blocks for chunk in chunks] == chunks_of(text, pattern)


@pytest.mark.parametrize("alphabet", ["ab", "abc", "aé中丮🚀"])
@pytest.mark.parametrize(("short", "window"), [(0, 1), (0, 5), (0, 1024), (1024, 1024)])
def test_the_encoder_gives_the_readable_ids_on_odd_tables(alphabet, short, window, monkeypatch):
    monkeypatch.setattr(bpe_encoding, "_WINDOW", window)
    monkeypatch.setattr(bpe_encoding, "_SHORT", short)
    rng = Random(window)
    for _ in range(60):
        text, ranks = odd_table(rng, alphabet)
        chunks = [text, text[::-1], text[:2], text[3:6], text[0] * 11, "", text]
        expected = [bpe.encode_chunk(chunk.encode(), ranks) for chunk in chunks]
        assert [bpe_encoding.encode_chunk(chunk.encode(), ranks) for chunk in chunks] == expected
        for worth_seams in 0, 10**9:  # with seams, and without
            monkeypatch.setattr(bpe_encoding, "_WORTH_SEAMS", worth_seams)
            assert bpe_encoding.Encoder(ranks).encode(chunks) == sum(expected, [])


def test_a_late_byte_can_change_tokens_many_windows_back(monkeypatch):
    monkeypatch.setattr(bpe_encoding, "_WINDOW", 3)
    data = bytes(range(33, 127))
    ranks = NO_MERGES | {data[at : at + 2]: 1000 - at for at in range(len(data) - 1)}
    for end in (-1, None):
        assert bpe_encoding.encode_chunk(data[:end], ranks) == bpe.encode_chunk(data[:end], ranks)


def test_seams_fall_only_where_no_token_reaches_across():
    seams = Seams(["中文".encode(), "字".encode()[-1:] + "好".encode()[:1]])
    pieces = seams.cut(["中文中a中".encode(), "字好中".encode(), b"plain"])
    expected = [["中文", "中a", "中"], ["字好", "中"], ["plain"]]
    assert [[piece.decode() for piece in chunk] for chunk in pieces] == expected


def test_one_unbroken_chunk_gets_tiktokens_ids(cl100k):
    text = "".join(filter(str.isalpha, shakespeare("hamlet")[:50_000]))
    assert cl100k.encode(text) == cl100k.to_tiktoken().encode(text)


def test_a_million_spaces_and_a_letter(cl100k):
    # tiktoken's regex engine gives up on this text, so it is given the two chunks one by one.
    oracle = cl100k.to_tiktoken()
    expected = oracle.encode(" " * 999_999) + oracle.encode(" x")
    assert cl100k.encode(" " * 1_000_000 + "x") == expected


@pytest.mark.parametrize("length", [8, 2000])
def test_the_cache_is_bounded(length, monkeypatch):
    monkeypatch.setattr(bpe_encoding, "_CACHE_BYTES", 20_000)
    tokenizer, rng = BPE(NO_MERGES, pattern=None), Random(0)
    kept = []
    tracemalloc.start()
    try:
        for _ in range(4000 if length == 8 else 60):
            text = rng.randbytes(length // 2).hex()
            assert tokenizer.encode(text) == list(text.encode())
            kept.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert max(kept) < 600_000  # most of it is the spare tuples that Python keeps


def test_changing_the_result_does_not_change_the_cache():
    tokenizer = BPE(NO_MERGES)
    tokenizer.encode("a").append(0)
    assert tokenizer.encode("a") == pickle.loads(pickle.dumps(tokenizer)).encode("a") == [97]


@pytest.mark.parametrize(("pattern", "megabytes"), [("gpt2", 100), (None, 12), (r"\w+", 12)])
def test_a_corpus_past_the_limit_is_refused_before_it_is_split(pattern, megabytes, monkeypatch):
    monkeypatch.delattr(bpe_api, "chunks_by_block")
    with pytest.raises(ValueError, match=f"limit of {megabytes} MB.*`tokenizers`"):
        BPE.train("a" * (megabytes * 10**6 + 1), 300, pattern)


def test_only_distinct_chunks_count_toward_their_limit(monkeypatch):
    monkeypatch.setattr(bpe_api, "_DISTINCT_LIMIT", 7)
    assert BPE.train(" ab é" * 50_000 + "!", 258).vocab_size == 258
    with pytest.raises(ValueError, match="distinct pre-tokens.*`tokenizers`"):
        BPE.train(" ab é" * 50_000 + "é", 258)


def test_tokens_that_grow_into_whole_passages_are_refused():
    with pytest.raises(ValueError, match="whole passages.*smaller vocab_size"):
        BPE.train(shakespeare("hamlet"), 50_000, pattern=None)


def test_ctrl_c_leaves_the_interpreter_as_it_was():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl-C

    def state():
        return gc.isenabled(), gc.get_threshold(), signal.getsignal(signal.SIGINT)

    def interrupted_merge(row, *candidate):
        if len(row.tokens) == 300:
            signal.raise_signal(signal.SIGINT)
        return merge(row, *candidate)

    text, merge, before = shakespeare("hamlet")[:5000], TokenRow.merge, state()
    expected = BPE.train(text, 400).ranks
    with patch.object(TokenRow, "merge", interrupted_merge), pytest.raises(KeyboardInterrupt):
        BPE.train(text, 400)
    assert state() == before
    assert not any(type(thing) is TokenRow for thing in gc.get_objects())
    assert BPE.train(text, 400).ranks == expected
