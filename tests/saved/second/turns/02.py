from tokenlab import YourTurn

your_turn = YourTurn("02", globals())

@your_turn
def continuation(bits):
    """The continuation byte that carries the last six of `bits`."""
    return 0b10000000 | (bits & 0b111111)

@your_turn
def utf8(n):
    """The one to four bytes that UTF-8 writes for the code point `n`."""
    if n <= 0x7F:
        return [n]
    if n <= 0x7FF:
        return [0b11000000 | n >> 6, continuation(n)]
    if n <= 0xFFFF:
        return [0b11100000 | n >> 12, continuation(n >> 6), continuation(n)]
    return [0b11110000 | n >> 18, continuation(n >> 12), continuation(n >> 6), continuation(n)]
