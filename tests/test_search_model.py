"""MiniLM's vectors, against figures that its makers publish."""

import numpy as np
import pytest

from tokenlab import load

pytest.importorskip("torch")
from tokenlab.models.search import text_vectors

pytestmark = pytest.mark.model

# The example in the README of sentence-transformers, which prints these three similarities.
SENTENCES = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
PUBLISHED = [0.6660, 0.1046, 0.1411]


def ids_of(text):
    return load("bert-base-uncased").encode(text, add_special_tokens=True)


def test_similarities_are_those_of_sentence_transformers():
    a, b, c = text_vectors([ids_of(sentence) for sentence in SENTENCES])
    assert [a @ b, a @ c, b @ c] == pytest.approx(PUBLISHED, abs=2e-4)


def test_a_vector_does_not_depend_on_the_other_texts():
    texts = [ids_of("rain " * words) for words in (510, 1, 40, 1, 3)]
    together = text_vectors(texts)
    alone = np.concatenate([text_vectors([ids]) for ids in texts])
    assert np.allclose(together, alone, atol=1e-5)


def test_a_text_past_the_last_position_is_refused_and_not_cut():
    with pytest.raises(ValueError, match="513 tokens.*512 positions"):
        text_vectors([ids_of("rain " * 511)])


@pytest.mark.parametrize("texts", [[], [[]], ["rain"], [101, 102]])
def test_anything_but_lists_of_ids_is_refused(texts):
    with pytest.raises(TypeError, match="lists of ids"):
        text_vectors(texts)
