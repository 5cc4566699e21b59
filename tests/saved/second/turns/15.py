from tokenlab import YourTurn

your_turn = YourTurn("15", globals())

@your_turn
def encode_chat(chat, encode, start, end):
    """The prompt for a chat, with markers that only this function can have put there."""
    ids = []
    for turn in chat:
        text = turn["role"] + "\n" + turn["content"]
        ids += [start, *encode(text), end, *encode("\n")]
    return [*ids, start, *encode("assistant\n")]

@your_turn
def is_intact(ids, turns, start, end):
    """Whether a prompt has the markers of a chat with that many turns, and no others."""
    markers = [n for n in ids if n in (start, end)]
    return markers == [start, end] * turns + [start]
