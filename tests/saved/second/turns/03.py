from collections import Counter

from itertools import pairwise

from tokenlab import YourTurn

your_turn = YourTurn("03", globals())

@your_turn
def count_pairs(chunks):
    """How often each pair of neighbours occurs. No pair reaches across two chunks."""
    return Counter(pair for tokens in chunks for pair in pairwise(tokens))

@your_turn
def merge(tokens, pair):
    """Join every occurrence of `pair`, from left to right."""
    left, right = pair
    merged = []
    for token in tokens:
        if token == right and merged and merged[-1] == left:
            merged[-1] = left + right  # the left half was written a moment ago
        else:
            merged.append(token)
    return merged

@your_turn
def train(chunks, how_many):
    """The first `how_many` pairs that BPE merges. A tie goes to the pair that sorts last."""
    merges = []
    for _ in range(how_many):
        counts = count_pairs(chunks)
        if not counts:  # no chunk has two tokens any more
            break
        highest = max(counts.values())
        tied = [pair for pair in counts if counts[pair] == highest]
        best = max(tied)
        merges.append(best)
        chunks = [merge(tokens, best) for tokens in chunks]
    return merges

def single_bytes(data: bytes) -> list[bytes]:
    """One token for each byte."""
    return [bytes([byte]) for byte in data]

Ranks = dict[bytes, int]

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
def decode(ids, token_of):
    """The text that `ids` spell, with � where their bytes are not valid UTF-8."""
    data = b"".join(token_of[token_id] for token_id in ids)
    return data.decode(errors="replace")  # only once, as a character may span several tokens
