from tokenlab import YourTurn

your_turn = YourTurn("05", globals())

@your_turn
def key_to_bytes(key: str, byte_of: dict[str, int]) -> bytes:
    """The token that a key of vocab.json stands for."""
    return bytes([byte_of[character] for character in key])

from itertools import pairwise

from tokenlab.algorithms.bpe import Ranks, single_bytes

from tokenlab.algorithms.splitting import PATTERNS, split

@your_turn
def merge_by_rank(data: bytes, ranks: Ranks) -> list[bytes]:
    """Keep joining the two neighbours that make the lowest-ranked token, leftmost first."""
    tokens = single_bytes(data)
    while True:
        joined = [left + right for left, right in pairwise(tokens)]
        options = [(ranks[token], at) for at, token in enumerate(joined) if token in ranks]
        if not options:
            return tokens
        _, at = min(options)  # tuples compare by rank first, and by place if the ranks tie
        tokens[at : at + 2] = [joined[at]]

@your_turn
def encode(text: str, ranks: Ranks, pattern: str) -> list[int]:
    """The ids of a text, under one vocabulary and its pattern."""
    ids = []
    for chunk in split(text, pattern):
        ids += [ranks[token] for token in merge_by_rank(chunk.encode(), ranks)]
    return ids

from base64 import b64decode

@your_turn
def parse_ranks(lines: list[str]) -> Ranks:
    """The vocabulary that the lines of a tiktoken file describe."""
    ranks = {}
    for line in lines:
        token, rank = line.split()
        ranks[b64decode(token)] = int(rank)
    return ranks

@your_turn
def encode_chunk(data: bytes, ranks: Ranks) -> list[int]:
    """The ids of one chunk. A chunk that is itself a token needs no merging."""
    if data in ranks:
        return [ranks[data]]
    return [ranks[token] for token in merge_by_rank(data, ranks)]
