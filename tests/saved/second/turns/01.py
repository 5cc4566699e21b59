from tokenlab import YourTurn

your_turn = YourTurn("01", globals())

@your_turn
def encode(text, id_of):
    """The id of each character of `text`."""
    return [id_of[character] for character in text]

@your_turn
def tokens_needed(words, kept):
    """How many tokens `words` take, if those in `kept` stay whole and the rest are spelled out."""
    return sum(1 if word in kept else len(word) for word in words)
