import numpy as np

from tokenlab import YourTurn

your_turn = YourTurn("21", globals())

@your_turn
def to_patches(image, side):
    """An array with one row for each square patch of the image, in reading order."""
    height, width, colours = image.shape
    blocks = image.reshape(height // side, side, width // side, side, colours)
    return blocks.swapaxes(1, 2).reshape(-1, side * side * colours)

@your_turn
def rms_error(original, restored):
    """The root mean square error, over every number in the two arrays."""
    return float(np.sqrt(np.mean((original - restored) ** 2)))
