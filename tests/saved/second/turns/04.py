import regex

from tokenlab import YourTurn

your_turn = YourTurn("04", globals())

@your_turn
def split_by_kind(text):
    """The runs of letters, of digits and of punctuation, each with the space before it."""
    return regex.findall(r" ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+", text)

@your_turn
def split(text: str, pattern: str) -> list[str]:
    """Cut `text` at both ends of every match. What the pattern skips becomes a chunk too."""
    chunks, done = [], 0  # the text up to `done` is in `chunks` already
    for match in regex.finditer(pattern, text):
        chunks += [text[done : match.start()], match.group()]
        done = match.end()
    return [chunk for chunk in [*chunks, text[done:]] if chunk]

from tokenlab.algorithms.bpe import learn_merges, make_ranks, merge_by_rank

@your_turn
def encode(text, ranks, pattern):
    """The ids of `text`. No token reaches across a cut that `pattern` makes."""
    ids = []
    for chunk in split(text, pattern):
        ids += [ranks[token] for token in merge_by_rank(chunk.encode(), ranks)]
    return ids
