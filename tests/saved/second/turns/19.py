from tokenlab import YourTurn

your_turn = YourTurn("19", globals())

@your_turn
def safe_pieces(pieces):
    """The pieces that cannot occur in ASCII text."""
    return [piece for piece in pieces if not piece.replace("▁", " ").isascii()]

from collections import Counter

from math import log2

@your_turn
def counting_bits(training_ids, ids, vocab_size):
    """The total surprise at `ids`, in bits, of a model that only counts tokens."""
    counts = Counter(training_ids)
    total = len(training_ids) + 0.1 * vocab_size
    return sum(-log2((counts[token_id] + 0.1) / total) for token_id in ids)
