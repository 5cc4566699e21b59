from tokenlab import YourTurn

your_turn = YourTurn("16", globals())

@your_turn
def ratio_of_totals(pairs: list[tuple[int, int]]) -> float:
    """The tax, from the (English, translated) token counts of each sentence."""
    english, translated = zip(*pairs, strict=True)
    return sum(translated) / sum(english)

from random import Random

@your_turn
def bootstrap_interval(pairs: list[tuple[int, int]], seed: int = 0) -> tuple[float, float]:
    """The middle 95% of the ratio over 1,000 redraws of the pairs."""
    random = Random(seed)
    ratios = sorted(ratio_of_totals(random.choices(pairs, k=len(pairs))) for _ in range(1000))
    return ratios[25], ratios[-26]
