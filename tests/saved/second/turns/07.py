from collections import Counter

from tokenlab import YourTurn

your_turn = YourTurn("07", globals())

@your_turn
def likelihood_score(together: int, left: int, right: int) -> float:
    """WordPiece's choice: the pair whose parts are most seldom apart."""
    return together / (left * right)

from collections.abc import Callable, Collection, Iterator

@your_turn
def longest_match(word: str, vocabulary: Collection[str]) -> list[str]:
    """Take the longest piece that fits, then carry on after it. Never go back."""
    pieces: list[str] = []
    while word:
        mark = "##" if pieces else ""
        end = len(word)
        while end > 0 and mark + word[:end] not in vocabulary:
            end -= 1
        if end == 0:  # not even one character fits, so the pieces so far are dropped too
            return ["[UNK]"]
        pieces.append(mark + word[:end])
        word = word[end:]
    return pieces

@your_turn
def corpus_likelihood(pieces: list[str]) -> float:
    """The chance that draws from a hat of these pieces write out exactly this list."""
    counts = Counter(pieces)
    likelihood = 1.0
    for piece in pieces:
        likelihood *= counts[piece] / len(pieces)
    return likelihood
