"""Looking at a word again, levelled and at the size at which the network outlines words best."""

from collections.abc import Callable, Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from ..core.image import Image, resize
from ..core.polygon import Polygon, area_of, heading_of, height_of, length_of, shared_area
from .decoding import TALL_RATIO, Detection

# Tuned on the validation photos of ICDAR 2015 and Total-Text.
TEXT_PX, HEIGHT_PX, MARGIN_PX = 32, 96, 40
MAX_OFFSET_PX = 22  # of a word's middle from the close-up's, across the line
MIN_SHARED = 0.2  # with the outline that is looked at
ROW_PX = 2048  # close-ups are searched side by side, in rows no longer than this
ROW_STEP_PX = 256  # rows come in few lengths, since a backend must prepare for each new one
_GAP_PX, _GREY = 8, 116


def detect_closely(
    image: Image, outlines: Sequence[Polygon], detect: Callable[[Image], list[Detection]]
) -> Iterator[Detection]:
    """What `detect` finds in the place of each outline."""
    for row in _rows([(outline, *_close_up(image, outline)) for outline in outlines]):
        tiles = [np.pad(tile, ((0, 0), (0, _GAP_PX), (0, 0)), constant_values=_GREY) for _, tile, _ in row]
        lefts = np.cumsum([0, *(tile.shape[1] for tile in tiles[:-1])])
        for found in detect(_padded(np.concatenate(tiles, axis=1))):
            x, y = found.outline.mean(axis=0)
            index = max(int(np.searchsorted(lefts, x)) - 1, 0)
            outline, _, back = row[index]
            placed = found.mapped(back @ [[1, 0, -lefts[index]], [0, 1, 0], [0, 0, 1]])
            least = MIN_SHARED * min(area_of(outline), area_of(placed.outline))
            if abs(y - HEIGHT_PX / 2) < MAX_OFFSET_PX and shared_area(placed.outline, outline) > least:
                yield placed


def _padded(row: Image) -> Image:
    return np.pad(row, ((0, 0), (0, -row.shape[1] % ROW_STEP_PX), (0, 0)), constant_values=_GREY)


_CloseUp = tuple[Polygon, Image, NDArray[np.float64]]


def _rows(close_ups: Sequence[_CloseUp]) -> Iterator[list[_CloseUp]]:
    row: list[_CloseUp] = []
    for close_up in close_ups:
        if row and sum(tile.shape[1] + _GAP_PX for _, tile, _ in [*row, close_up]) > ROW_PX:
            yield row
            row = []
        row.append(close_up)
    yield from [row] if row else []


def _close_up(image: Image, outline: Polygon) -> tuple[Image, NDArray[np.float64]]:
    """The picture around a word, and the affine map from there back to the whole picture."""
    height, length, heading = height_of(outline), length_of(outline), heading_of(outline)
    if height > TALL_RATIO * length:
        height, length, heading = length, height, heading + np.pi / 2
    step = max(height / TEXT_PX, length / (ROW_PX / 2), 0.1)  # in the picture, for each pixel of the close-up
    size = np.array([round(length / step) + 2 * MARGIN_PX, HEIGHT_PX])
    turn = step * np.array([[np.cos(heading), -np.sin(heading)], [np.sin(heading), np.cos(heading)]])
    back = np.column_stack([turn, outline.mean(axis=0) - turn @ size / 2])
    fineness = int(np.clip(round(step / 1.5), 1, 3))  # sampled finer and then averaged, against aliasing
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    warp = back / [fineness, fineness, 1]
    tile = cv2.warpAffine(image, warp, (size * fineness).tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return resize(tile, *size.tolist()), back
