from tokenlab import YourTurn

your_turn = YourTurn("12", globals())

@your_turn
def from_the_right(digits):
    """The digits in pairs, counted from the right."""
    tokens = []
    while digits:
        tokens.insert(0, digits[-2:])  # of a single digit, this slice takes just that one
        digits = digits[:-2]
    return tokens
