from tokenlab import YourTurn

your_turn = YourTurn("25", globals())

@your_turn
def unread(text, offsets, room):
    """The end of `text` that a model with room for so many tokens never sees."""
    if len(offsets) <= room:
        return ""
    start, _ = offsets[room]
    return text[start:]

@your_turn
def windows(length, size, overlap):
    """The (start, end) of each window, counted in tokens."""
    found, start, end = [], 0, 0
    while end < length:
        end = min(start + size, length)
        found.append((start, end))
        start = end - overlap
    return found

@your_turn
def pack(sentences, count, room):
    """Whole sentences, in passages of at most `room` tokens where that can be done."""
    passages = []
    for sentence in sentences:
        if passages and count(passages[-1] + " " + sentence) <= room:
            passages[-1] += " " + sentence
        else:
            passages.append(sentence)
    return passages
