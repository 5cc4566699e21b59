from tokenlab import YourTurn

your_turn = YourTurn("26", globals())

@your_turn
def labels_for(ids, offsets, answers):
    """Each token's id if it holds part of an answer, and otherwise -100."""
    return [
        n if any(max(left, start) < min(right, end) for start, end in answers) else -100
        for n, (left, right) in zip(ids, offsets, strict=True)
    ]

@your_turn
def pad_example(ids, labels, width, pad):
    """The ids and the labels, filled up to `width` with tokens that are not scored."""
    missing = width - len(ids)
    if missing < 0:
        raise ValueError(f"An example of {len(ids)} tokens does not fit in {width}.")
    return ids + [pad] * missing, labels + [-100] * missing
