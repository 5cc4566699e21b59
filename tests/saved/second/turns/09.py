from itertools import pairwise

from tokenlab import YourTurn

your_turn = YourTurn("09", globals())

@your_turn
def weighted_counts(tokens_of, repeats):
    """How often each pair occurs, when each chunk stands for all its copies."""
    counts = {}
    for chunk, tokens in tokens_of.items():
        for pair in pairwise(tokens):
            counts[pair] = counts.get(pair, 0) + repeats[chunk]
    return counts

@your_turn
def pair_changes(old, new, times):
    """How each pair's count changes when `times` copies of `old` become `new`."""
    changes = {}
    for pair in pairwise(old):
        changes[pair] = changes.get(pair, 0) - times
    for pair in pairwise(new):
        changes[pair] = changes.get(pair, 0) + times
    return {pair: change for pair, change in changes.items() if change != 0}

@your_turn
def fresh_entries(changed, counts, ranks):
    """The heap entries for the pairs in `changed` that still occur, in order."""
    entries = []
    for pair in changed:
        if pair in counts:
            left, right = pair
            entries.append((-counts[pair], ranks[left], ranks[right], pair))
    return sorted(entries)

@your_turn
def join_effect(tokens, before, after, at):
    """The pairs that a join at `at` would end, and those that it would start, by position."""
    left, right = tokens[at], tokens[after[at]]
    previous, following = tokens[before[at]], tokens[after[after[at]]]
    ended, started = {at: (left, right)}, {}
    if previous is not None:
        ended[before[at]] = (previous, left)
        started[before[at]] = (previous, left + right)
    if following is not None:
        ended[after[at]] = (right, following)
        started[at] = (left + right, following)
    return ended, started
