"""The recognizer's input: a word cut out, straightened and brought to a standard size."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.image import Image, resize, to_grey
from ..core.polygon import Polygon, height_of, length_of, rectify, with_margin

HEIGHT = 32
STEP_PX = 4  # width of one CTC time step
MAX_WIDTH = 1024
# Of the word's height. Training crops are cut with the same margins.
MARGIN_ALONG, MARGIN_ACROSS = 0.15, 0.06
NOISE_FLOOR = 4.0  # grey levels; keeps a blank wall from being stretched into texture


class Cut(NamedTuple):
    """A word to be cut from a picture, and how much to widen it."""

    outline: Polygon
    stretch: float = 1.0

    @property
    def width(self) -> int:
        aspect = length_of(self.outline) / max(height_of(self.outline), 1)
        return _width_for((aspect + 2 * MARGIN_ALONG) / (1 + 2 * MARGIN_ACROSS) * self.stretch)


def framed(outline: Polygon) -> Polygon:
    return with_margin(outline, MARGIN_ALONG, MARGIN_ACROSS)


def cut_from(grey: Image) -> Callable[[Sequence[Polygon], int], NDArray[np.float32]]:
    """A function from outlines in this picture, and a width, to the network's input."""
    return lambda outlines, width: to_input([cut_strip(grey, outline) for outline in outlines], width)


def cut_strip(image: Image, outline: Polygon) -> Image:
    """The word with a little of its surroundings, upright, at its own resolution up to twice `HEIGHT`."""
    outline = framed(outline)
    return rectify(image, outline, int(np.clip(height_of(outline), 8, 2 * HEIGHT)))


def input_width(strip: Image) -> int:
    return _width_for(strip.shape[1] / strip.shape[0])


def _width_for(aspect: float) -> int:
    """Width follows the word. Short ones are stretched, since they are often seen from the side."""
    return min(round(1.5 * (aspect + 1)) * 16, MAX_WIDTH)


def to_input(strips: Sequence[Image], width: int) -> NDArray[np.float32]:
    """(N, 1, HEIGHT, width), each strip with mean 0 and spread 1."""
    batch = np.stack([resize(to_grey(strip), width, HEIGHT) for strip in strips]).astype(np.float32)[:, None]
    batch -= batch.mean(axis=(2, 3), keepdims=True)
    batch /= batch.std(axis=(2, 3), keepdims=True) + NOISE_FLOOR
    return batch
