from math import exp, inf, log

LogProb = dict[str, float]

Counts = dict[str, float]

def log_shares(counts: Counts) -> LogProb:
    """Turn counts into log-probabilities."""
    total = sum(counts.values())
    return {piece: log(count / total) for piece, count in counts.items()}

LONGEST = 16

def lattice(word: str, log_prob: LogProb) -> list[tuple[int, int, str]]:
    """Each known piece in `word` as (start, end, piece), in order of start."""
    return [
        (start, end, word[start:end])
        for start in range(len(word))
        for end in range(start + 1, min(start + LONGEST, len(word)) + 1)
        if word[start:end] in log_prob
    ]

from tokenlab import YourTurn

your_turn = YourTurn("08", globals())

@your_turn
def walk_back(last: list[str]) -> list[str]:
    """The path to the final position, given the last piece of the path to every position."""
    pieces, end = [], len(last) - 1
    while end > 0:
        if not last[end]:
            raise ValueError("No sequence of known pieces spells this word.")
        pieces.append(last[end])
        end -= len(last[end])
    return pieces[::-1]

@your_turn
def best_split(word: str, log_prob: LogProb) -> list[str]:
    """The most probable way to cut `word` into known pieces: Viterbi's algorithm."""
    best = [0.0] + [-inf] * len(word)  # the score of the best path to each position
    last = [""] * (len(word) + 1)  # the piece which that path ends with
    for start, end, piece in lattice(word, log_prob):
        score = best[start] + log_prob[piece]
        if score > best[end]:  # on a tie, the path that came first stays
            best[end], last[end] = score, piece
    return walk_back(last)

def log_add(a: float, b: float) -> float:
    """log(exp(a) + exp(b)), even where exp(a) and exp(b) are too small for a float."""
    low, high = sorted((a, b))
    if low == -inf:  # adding a probability of 0
        return high
    return high + log(1 + exp(low - high))

@your_turn
def forward(word: str, log_prob: LogProb) -> list[float]:
    """For each position, the log-probability of all the paths that lead to it."""
    total = [0.0] + [-inf] * len(word)  # the logarithms of 1, 0, 0, …
    for start, end, piece in lattice(word, log_prob):
        total[end] = log_add(total[end], total[start] + log_prob[piece])
    return total

def backward(word: str, log_prob: LogProb) -> list[float]:
    """For each position, the log-probability of all the paths from it to the end."""
    total = [-inf] * len(word) + [0.0]
    for start, end, piece in reversed(lattice(word, log_prob)):
        total[start] = log_add(total[start], log_prob[piece] + total[end])
    return total

from collections import Counter

@your_turn
def expected_counts(words: Counter[str], log_prob: LogProb) -> Counts:
    """How often each piece is used, when every split counts as much as it is probable."""
    counts = dict.fromkeys(log_prob, 0.0)
    for word, times in words.items():
        before, after = forward(word, log_prob), backward(word, log_prob)
        for start, end, piece in lattice(word, log_prob):
            through = before[start] + log_prob[piece] + after[end]  # the paths over this bridge
            counts[piece] += times * exp(through - after[0])  # after[0] is the whole word
    return counts

@your_turn
def em_step(words: Counter[str], log_prob: LogProb, extra: float) -> tuple[Counts, LogProb]:
    """One step of EM: the expected counts under `log_prob`, and the scores that follow."""
    counts = expected_counts(words, log_prob)
    return counts, log_shares({piece: count + extra for piece, count in counts.items()})
