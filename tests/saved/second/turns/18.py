from collections import Counter

from math import log2

from tokenlab import YourTurn

your_turn = YourTurn("18", globals())

@your_turn
def fair_score(perplexity, token_count, text):
    """Bits per byte, which can be compared from one tokenizer to another."""
    bits = log2(perplexity) * token_count
    return bits / len(text.encode())

@your_turn
def bits_by_counting(training, test, size):
    """The total surprise at `test` of a model that knows only how frequent each id is."""
    counts = Counter(training)
    total = len(training) + 0.1 * size  # every id gets its tenth, seen or not
    return sum(-log2((counts[n] + 0.1) / total) for n in test)
