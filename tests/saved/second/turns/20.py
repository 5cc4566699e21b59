from math import log, log2

from tokenlab import YourTurn

your_turn = YourTurn("20", globals())

@your_turn
def kl_bits(p, q):
    """The average extra surprise at tokens drawn by `p`, if you predict them by `q`."""
    pairs = zip(p, q, strict=True)
    return sum(true * (log2(true) - log2(guess)) for true, guess in pairs if true > 0)
