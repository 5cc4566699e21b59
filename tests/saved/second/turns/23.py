from collections import Counter

from tokenlab import YourTurn

your_turn = YourTurn("23", globals())

@your_turn
def rare_share(ids, learned, enough):
    """The share of the learned ids that are used fewer than `enough` times."""
    uses = Counter(ids)
    rare = [token_id for token_id in learned if uses[token_id] < enough]
    return len(rare) / len(learned) if learned else 0.0

@your_turn
def choose_size(compression, share):
    """The smallest size that reaches this share of the best compression."""
    good_enough = share * max(compression.values())
    return min(size for size in compression if compression[size] >= good_enough)
