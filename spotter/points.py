"""Point gathering: the places along a word at which characters are scored, and the features there."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.polygon import Polygon, height_of, length_of, rails, resample, with_margin

MAX_POINTS = 64
POINTS_PER_HEIGHT = 6
END_MARGIN = 0.15  # in letter heights
# A point sees the features at these places on its way from the upper to the lower edge.
ROWS = np.array([0, 0.26, 0.53, 0.8])


class Points(NamedTuple):
    """For N words, each padded to T points."""

    cells: NDArray[np.int64]  # (N, T, rows, 4): the flat indices of the feature cells around each place
    shares: NDArray[np.float32]  # (N, T, rows, 4): their bilinear weights
    places: NDArray[np.float32]  # (N, T, 3): x and y in letter heights from the word's start, and 0 in the padding


def point_count(outline: Polygon) -> int:
    return min(round(POINTS_PER_HEIGHT * (length_of(outline) / max(height_of(outline), 1) + 1)), MAX_POINTS)


def points_along(outlines: Sequence[Polygon], picture: Sequence[int], grid: Sequence[int]) -> Points:
    """`picture` and `grid` are the height and width of the input, and of its feature map."""
    counts = [point_count(outline) for outline in outlines]
    ladders = np.zeros((len(outlines), max(counts), len(ROWS), 2), np.float32)
    places = np.zeros((*ladders.shape[:2], 3), np.float32)
    for index, (outline, count) in enumerate(zip(outlines, counts, strict=True)):
        top, bottom = rails(resample(with_margin(outline, END_MARGIN, 0), np.arange(count) / count))
        ladders[index, :count] = top[:, None] + (bottom - top)[:, None] * ROWS[:, None]
        places[index, :count, :2] = (top + bottom - top[0] - bottom[0]) / max(2 * height_of(outline), 1)
        places[index, :count, 2] = 1
    rows, columns = grid
    spots = (ladders * (columns / picture[1], rows / picture[0])).clip(0, (columns - 1.001, rows - 1.001))
    (x, y), (left, upper) = np.moveaxis(spots % 1, -1, 0), np.moveaxis(spots.astype(np.int64), -1, 0)
    cells = (upper * columns + left)[..., None] + [0, 1, columns, columns + 1]
    shares = np.stack([(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y], axis=-1)
    return Points(cells, shares.astype(np.float32), places)


def gather(features: Any, cells: Any, shares: Any) -> Any:
    """(h, w, F) features to (N, T, rows x F), for NumPy arrays and PyTorch tensors alike."""
    around = features.reshape(-1, features.shape[-1])[cells]
    return (shares[..., None, :] @ around).reshape(*cells.shape[:2], -1)
