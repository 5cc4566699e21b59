"""What the questions' texts are drawn from. Every character prints in a common font."""

from itertools import pairwise
from random import Random

LETTERS = "abdeknprst"  # no l or i, which look like the | between tokens, and no o beside a 0
NAMES = ["Ann", "Bao", "Eva", "Ken", "Mia", "Omar", "Sam", "Tom"]
ADJECTIVES = ["red", "old", "tiny", "green", "quiet", "brave", "hungry", "sleepy"]
NOUNS = ["cat", "fox", "king", "goat", "horse", "queen", "rabbit", "farmer"]
VERBS = ["saw", "met", "fed", "found", "heard", "chased"]
FOREIGN_WORDS = [
    *("Việt", "phở", "tiếng", "người", "naïve", "señor", "Grüße", "déjà"),
    *("Łódź", "мир", "φως", "a→b", "ok😀", "£5", "9€", "x≠y"),
]
LONG_WORDS = [
    *(
        "raspberry",
        "mississippi",
        "bookkeeper",
        "cranberry",
        "bananas",
        "assassin",
        "parallelogram",
    ),
    *("hippopotamus", "cinnamon", "broccoli", "pepperoni", "mozzarella", "giraffe", "raccoon"),
    *(
        "caterpillar",
        "armadillo",
        "cappuccino",
        "zucchini",
        "dandelion",
        "pineapple",
        "blueberry",
        "artichoke",
        "butterscotch",
        "chinchilla",
        "kookaburra",
        "cauliflower",
        "tomorrow",
    ),
]


def sentence(rng: Random) -> list[str]:
    """Six words, each with the space before it."""
    first, second = rng.sample(NOUNS, 2)
    words = ["the", rng.choice(ADJECTIVES), first, rng.choice(VERBS), "the", second]
    return [f" {word}" for word in words]


def made_up_word(rng: Random, length: int) -> str:
    """A word in which no letter occurs twice."""
    return "".join(rng.sample(LETTERS, length))


def neighbours(word: str) -> list[str]:
    """The different strings of two characters in a word."""
    return sorted({left + right for left, right in pairwise(word)})
