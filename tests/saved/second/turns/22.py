from math import log2

from tokenlab import YourTurn

your_turn = YourTurn("22", globals())

@your_turn
def entropy_bits(chances):
    """The surprise, in bits, that a model with these probabilities expects."""
    return sum(chance * -log2(chance) for chance in chances if chance > 0)

@your_turn
def patch_starts(unsure, threshold):
    """The positions of the bytes that start a patch."""
    return [at for at, entropy in enumerate(unsure) if at == 0 or entropy > threshold]
