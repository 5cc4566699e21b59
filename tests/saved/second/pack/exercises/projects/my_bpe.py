"""A byte-level BPE tokenizer, from counting pairs to GPT-4's ids.

The statements are in bpe.ipynb, beside this file. To check it: tokenlab project bpe
"""

import base64
import heapq
import json
from collections import Counter, defaultdict
from itertools import pairwise

import regex


def count_pairs(chunks):
    """How often each pair of neighbours occurs. A chunk is (its ids, how often it occurs)."""
    counts = Counter()
    for ids, times in chunks:
        for pair in pairwise(ids):
            counts[pair] += times
    return counts


def merge(ids, pair, new_id):
    """Put `new_id` in place of each occurrence of `pair`, from left to right."""
    merged, at = [], 0
    while at < len(ids):
        if at + 1 < len(ids) and (ids[at], ids[at + 1]) == pair:
            merged.append(new_id)
            at += 2
        else:
            merged.append(ids[at])
            at += 1
    return merged


def first_chunks(texts, vocab_size):
    """Each different text once, as its bytes and how often it occurs."""
    if vocab_size < 256:
        raise ValueError("The 256 bytes come before any merge, so vocab_size is at least 256.")
    return [(list(text.encode()), times) for text, times in Counter(texts).items()]


def train(texts, vocab_size):
    """The merges, as {pair: new id}, in the order in which they were learned."""
    chunks, merges = first_chunks(texts, vocab_size), {}
    for new_id in range(256, vocab_size):
        counts = count_pairs(chunks)
        if not counts:
            break
        best = min(counts, key=lambda pair: (-counts[pair], pair))
        merges[best] = new_id
        chunks = [(merge(ids, best, new_id), times) for ids, times in chunks]
    return merges


def make_vocab(merges, byte_ids):
    """The bytes that each id stands for."""
    vocab = {}
    for byte, token_id in byte_ids.items():
        vocab[token_id] = bytes([byte])
    for pair, new_id in merges.items():  # both halves are older, so they are there already
        vocab[new_id] = vocab[pair[0]] + vocab[pair[1]]
    return vocab


def decode(ids, vocab):
    """The text. A character may span tokens, so the bytes are joined before they are read."""
    for token_id in ids:
        if token_id not in vocab:
            raise ValueError(f"No token has the id {token_id}.")
    return b"".join(vocab[token_id] for token_id in ids).decode(errors="replace")


def encode_chunk(data, merges, byte_ids):
    """The ids of some bytes: of the merges that apply, always make the oldest."""
    ids = [byte_ids[byte] for byte in data]
    while possible := [pair for pair in pairwise(ids) if pair in merges]:
        oldest = min(possible, key=merges.get)
        ids = merge(ids, oldest, merges[oldest])
    return ids


def split(text, pattern):
    """Cut the text at both ends of every match, so that nothing is lost."""
    cuts = [0]
    for match in regex.finditer(pattern, text):
        cuts += match.span()
    cuts.append(len(text))
    return [text[start:end] for start, end in pairwise(cuts) if start < end]


def encode(text, merges, byte_ids, pattern):
    """The ids of a text in which nothing is special."""
    ids = []
    for chunk in split(text, pattern):
        ids += encode_chunk(chunk.encode(), merges, byte_ids)
    return ids


def encode_special(text, merges, byte_ids, pattern, specials):
    """The ids of a text in which each of `specials` is one token."""
    # Of the branches of a regex, the first that matches wins.
    any_special = "|".join(map(regex.escape, sorted(specials, key=len, reverse=True)))
    ids = []
    for part in split(text, any_special) if specials else [text]:
        ids += [specials[part]] if part in specials else encode(part, merges, byte_ids, pattern)
    return ids


def read_vocab(content):
    """The vocabulary in a .tiktoken file. Each line is a token in base64, and its id."""
    lines = [line.split() for line in content.splitlines()]
    return {int(token_id): base64.b64decode(token) for token, token_id in lines}


def find_byte_ids(vocab):
    """The id of each single byte."""
    return {ord(token): token_id for token_id, token in vocab.items() if len(token) == 1}


def find_merges(vocab):
    """The merges older than a token take its bytes as far as two ids. Those two made it."""
    byte_ids, merges = find_byte_ids(vocab), {}
    for token_id in sorted(vocab):
        ids = encode_chunk(vocab[token_id], merges, byte_ids)
        if len(ids) == 2:
            merges[tuple(ids)] = token_id
    return merges


VISIBLE = {*range(33, 127), *range(161, 173), *range(174, 256)}
HIDDEN = [byte for byte in range(256) if byte not in VISIBLE]


def spell(token):
    """Bytes as tokenizer.json writes them: one visible character for each."""
    return "".join(chr(byte if byte in VISIBLE else 256 + HIDDEN.index(byte)) for byte in token)


def to_json(merges, byte_ids, pattern, specials):
    """The text of a tokenizer.json."""
    spelled = {token_id: spell(token) for token_id, token in make_vocab(merges, byte_ids).items()}
    cut = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}
    as_bytes = dict(type="ByteLevel", add_prefix_space=False, trim_offsets=False, use_regex=False)
    flags = dict(special=True, single_word=False, lstrip=False, rstrip=False, normalized=False)
    document = {
        "version": "1.0",
        "added_tokens": [{"id": n, "content": text, **flags} for text, n in specials.items()],
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [cut, as_bytes]},
        "decoder": as_bytes,
        "model": {
            "type": "BPE",
            "vocab": {text: token_id for token_id, text in spelled.items()} | specials,
            "merges": [[spelled[left], spelled[right]] for left, right in merges],
        },
    }
    return json.dumps(document)


def train_fast(texts, vocab_size):
    """`train`, but a merge recounts only the chunks that hold its pair."""
    chunks, merges = first_chunks(texts, vocab_size), {}
    counts, holders = count_pairs(chunks), defaultdict(set)
    for at, (ids, _) in enumerate(chunks):
        for pair in pairwise(ids):
            holders[pair].add(at)
    heap = sorted((-count, pair) for pair, count in counts.items())
    while heap and 256 + len(merges) < vocab_size:
        noted, best = heapq.heappop(heap)
        if -noted != counts[best]:  # its count has fallen since it went in
            if counts[best]:
                heapq.heappush(heap, (-counts[best], best))
            continue
        merges[best] = new_id = 256 + len(merges)
        new_pairs = set()
        for at in holders.pop(best):
            ids, times = chunks[at]
            merged = merge(ids, best, new_id)
            chunks[at] = merged, times
            for pair in pairwise(ids):
                counts[pair] -= times
            for pair in pairwise(merged):
                counts[pair] += times
                if new_id in pair:
                    holders[pair].add(at)
                    new_pairs.add(pair)
        for pair in new_pairs:
            heapq.heappush(heap, (-counts[pair], pair))
    return merges
