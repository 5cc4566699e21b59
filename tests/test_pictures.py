"""The pictures of lessons 21 and 22."""

from io import BytesIO

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread

from tokenlab.views.entropy import entropy_plot
from tokenlab.views.html import COLOURS
from tokenlab.views.images import gallery

WORDS = {"title": "Costs $x^$", "alt": "A picture."}


def pixels_of(picture, colour):
    return int(np.isclose(imread(BytesIO(picture.png))[..., :3], colour, atol=0.01).all(-1).sum())


def test_levels_out_of_range_are_clipped_and_do_not_wrap():
    picture = gallery({"red": np.full((4, 4, 3), [300.0, -20.0, 0.0])}, **WORDS)
    assert pixels_of(picture, (1, 0, 0)) > 10_000


@pytest.mark.parametrize("level", [0, 128, 255])
def test_the_grid_shows_on_any_colour(level):
    plain, ruled = (
        imread(BytesIO(gallery({"": np.full((32, 32, 3), level)}, grid=grid, **WORDS).png))
        for grid in (0, 8)
    )
    assert (abs(plain - ruled).max(-1) > 0.15).sum() > 1_000


def test_a_white_image_has_an_edge():
    picture = gallery({"": np.full((4, 4, 3), 255)}, title="", alt="White.")
    assert (imread(BytesIO(picture.png))[..., 0] < 0.8).sum() > 500


def test_only_bars_above_the_threshold_are_marked():
    def marked(threshold):
        picture = entropy_plot("aệ".encode(), [1, 2, 3, 1], threshold, **WORDS)
        return pixels_of(picture, to_rgb(COLOURS[1]))

    assert marked(1.5) > marked(2.5) > marked(3) == 0


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: gallery({}, **WORDS), "at least one"),
        (lambda: gallery({"grey": np.zeros((4, 4))}, **WORDS), "height, width, 3"),
        (lambda: entropy_plot(b"ab", [1], 1, **WORDS), "2 bytes but 1 entropies"),
        (lambda: entropy_plot(b"a" * 65, [1] * 65, 1, **WORDS), "room for 64"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()
