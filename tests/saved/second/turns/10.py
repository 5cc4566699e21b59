from math import log2

from tokenlab import YourTurn

your_turn = YourTurn("10", globals())

@your_turn
def average_surprise(probabilities):
    """The loss, in bits, of a model that gave these probabilities to what came."""
    bits = [-log2(probability) for probability in probabilities]
    return sum(bits) / len(bits)

from math import exp

@your_turn
def softmax(logits):
    """A probability for each logit."""
    powers = [exp(logit) for logit in logits]
    total = sum(powers)
    return [power / total for power in powers]
