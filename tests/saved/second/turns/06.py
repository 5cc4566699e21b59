from tokenlab import YourTurn

your_turn = YourTurn("06", globals())

@your_turn
def byte_pieces(character: str) -> list[str]:
    """The pieces that spell `character` in UTF-8, one for each byte."""
    return [f"<0x{byte:02X}>" for byte in character.encode()]

from itertools import pairwise

@your_turn
def merge_by_score(marked: str, scores: dict[str, float]) -> list[str]:
    """Keep joining the two neighbours that make the highest-scoring piece, leftmost first."""
    pieces = list(marked)
    while True:
        joined = [left + right for left, right in pairwise(pieces)]
        options = [(-scores[piece], at) for at, piece in enumerate(joined) if piece in scores]
        if not options:
            return pieces
        _, at = min(options)  # the minus puts the highest score first, and `at` settles ties
        pieces[at : at + 2] = [joined[at]]

@your_turn
def fall_back(pieces: list[str], scores: dict[str, float]) -> list[str]:
    """The same text, in pieces that all have an id."""
    spelled = []
    for piece in pieces:
        if piece in scores:
            spelled.append(piece)
        else:
            spelled += byte_pieces(piece)
    return spelled
