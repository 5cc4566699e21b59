from tokenlab import YourTurn

your_turn = YourTurn("14", globals())

@your_turn
def without(ranks, banned):
    """A vocabulary that no longer produces the banned merged tokens."""
    return {token: rank for token, rank in ranks.items() if len(token) == 1 or rank not in banned}

import numpy as np

@your_turn
def likeness_to_unused(rows, unused):
    """Each row's cosine similarity to the average of the rows whose ids are in `unused`."""
    typical = rows[unused].mean(axis=0)
    lengths = np.linalg.norm(rows, axis=1)  # one for each row
    return rows @ typical / (lengths * np.linalg.norm(typical))
