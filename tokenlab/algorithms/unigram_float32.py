"""Viterbi's algorithm with SentencePiece's rounding errors, which T5's exact ids depend on.

Two segmentations tie if they have the same pieces in another order, as 88 + 888 and 888 + 88 do.
The library adds scores in 32-bit floats along the whole text, and its rounding picks the winner.
"""

from array import array
from math import inf

from tokenlab.algorithms.unigram import LONGEST, LogProb, walk_back

_RESET = 100_000  # past this total the library counts from zero again, to regain precision


def with_prefixes(log_prob: LogProb) -> LogProb:
    """Add each prefix of a piece, with the score -inf. A search can stop at any other string."""
    return {piece[:end]: -inf for piece in log_prob for end in range(2, len(piece))} | log_prob


def best_split_float32(text: str, scores: LogProb, unknown_score: float) -> list[str]:
    """`best_split` as the library computes it. `scores` comes from `with_prefixes`."""
    # An array of type "f" rounds each number that is stored in it to 32 bits.
    best, total = array("f", [0] + [-inf] * len(text)), array("f", [0])
    last = [""] * (len(text) + 1)
    for start in range(len(text)):
        if (origin := best[start]) < -_RESET:
            ahead = slice(start, start + LONGEST)
            best[ahead] = array("f", [score - origin for score in best[ahead]])
        for end in range(start + 1, len(text) + 1):
            piece = text[start:end]
            if len(piece) > 1 and piece not in scores:
                break
            total[0] = scores.get(piece, unknown_score)
            total[0] += best[start]
            if total[0] > best[end]:
                best[end], last[end] = total[0], piece
    return walk_back(last)
