from tokenlab import YourTurn

your_turn = YourTurn("24", globals())

@your_turn
def tokens_in(offsets, start, end):
    """The positions of the tokens that share a character with the span."""
    return [at for at, (left, right) in enumerate(offsets) if max(left, start) < min(right, end)]

@your_turn
def to_utf16(text, position):
    """How many UTF-16 units come before a position that counts code points."""
    return sum(2 if ord(character) > 0xFFFF else 1 for character in text[:position])

from unicodedata import category

def is_mark(character):
    """Whether this is an accent or the like, which belongs to the character before it."""
    # NFD also takes a Korean syllable apart. Its later parts are letters, but belong to the first.
    return category(character).startswith("M") or "\u1160" <= character <= "\u11ff"

@your_turn
def redact(text, spans):
    """`text` with the spans blacked out, and the marks that belong to them."""
    result, is_hidden = "", False
    for at, character in enumerate(text):
        is_inside = any(start <= at < end for start, end in spans)
        is_hidden = is_inside or (is_hidden and is_mark(character))
        result += "█" if is_hidden else character
    return result
