"""Replies drawn from a pretrained model, against the model's own scores."""

from collections import Counter

import pytest

from tokenlab import load

pytest.importorskip("torch")
from tokenlab.models.pretrained import pretrained
from tokenlab.models.probes import continuation_bits, generate, next_probabilities
from tokenlab.models.sampling import sample

pytestmark = pytest.mark.model

PROMPTS = [load("gpt2").encode(text) for text in ("Yes", "The capital of France is")]


def test_at_temperature_0_it_writes_the_likeliest_tokens_and_stops():
    model = pretrained("gpt2")
    stop = generate(model, PROMPTS, 4)[0][2]
    drawn = sample(model, PROMPTS, 4, temperature=0, stop=stop)
    assert [ids for ids, _ in drawn] == generate(model, PROMPTS, 4, stop=stop)


def test_the_noted_surprise_is_the_models_own_at_any_temperature():
    model = pretrained("gpt2")
    drawn = sample(model, PROMPTS, 4, copies=2, temperature=2)
    again = continuation_bits(model, sorted(PROMPTS * 2, key=len), [ids for ids, _ in drawn])
    assert [sum(bits) for _, bits in drawn] == pytest.approx(again, abs=0.01)


def test_tokens_are_drawn_as_often_as_their_probability_says():
    model = pretrained("gpt2")
    chances = next_probabilities(model, PROMPTS[:1])[0]
    counts = Counter(ids[0] for ids, _ in sample(model, PROMPTS[:1], 1, copies=500))
    assert counts[int(chances.argmax())] / 500 == pytest.approx(float(chances.max()), abs=0.06)


@pytest.mark.parametrize("options", [{"most": 0}, {"copies": 0}, {"temperature": -1}])
def test_senseless_options_are_refused(options):
    with pytest.raises(ValueError, match="at least 1|0 or more"):
        sample(pretrained("gpt2"), PROMPTS, **{"most": 1} | options)
