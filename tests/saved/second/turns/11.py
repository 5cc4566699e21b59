from tokenlab import YourTurn

your_turn = YourTurn("11", globals())

@your_turn
def balanced_accuracy(guesses, truths):
    """A score from 0 to 1, in which the yes cases and the no cases have an equal say."""
    pairs = list(zip(guesses, truths, strict=True))
    found = pairs.count((True, True)) / truths.count(True)
    ruled_out = pairs.count((False, False)) / truths.count(False)
    return (found + ruled_out) / 2
