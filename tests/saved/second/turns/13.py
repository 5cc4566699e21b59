from tokenlab import YourTurn

your_turn = YourTurn("13", globals())

@your_turn
def is_clean_cut(left, right, encode):
    """Whether a text can be cut into `left` and `right` with no change to its ids."""
    return encode(left) + encode(right) == encode(left + right)

@your_turn
def heal_token(last_id, vocabulary, probabilities):
    """The id to put in place of a prompt's last one."""
    start = vocabulary[last_id]
    allowed = [n for n, token in enumerate(vocabulary) if token.startswith(start)]
    return max(allowed, key=lambda n: probabilities[n])  # in a tie, max keeps the first
