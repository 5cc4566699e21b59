from tokenlab import YourTurn

your_turn = YourTurn("27", globals())

@your_turn
def shared_prefix(first, second):
    """How many ids at the start of two lists are the same."""
    count = 0
    while count < min(len(first), len(second)) and first[count] == second[count]:
        count += 1
    return count

from unicodedata import category, normalize

@your_turn
def plain(text):
    """A form of `text` for matching, in which most disguises are undone."""
    visible = "".join(character for character in text if category(character) != "Cf")
    return normalize("NFKC", visible).casefold()
