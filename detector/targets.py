"""The maps that EAST should predict for labelled outlines."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ..core.polygon import Polygon, length_of, rails, resample, side_of
from .contract import STRIDE

SHRINK = 0.28  # of a word's shorter side, taken off each edge to leave its core
MIN_CORE_PX = 5.0  # thinner cores would fall between the cells
_STATIONS = np.linspace(0, 1, 17)


class Targets(NamedTuple):
    score_map: NDArray[np.float32]  # (H/4, W/4): 1 in the core of a word
    cares: NDArray[np.float32]  # (H/4, W/4): 0 where the score is not judged
    geometry: NDArray[np.float32]  # (5, H/4, W/4)
    weights: NDArray[np.float32]  # (H/4, W/4): lets small words count against large ones


def make_targets(words: Sequence[Polygon], ignored: Sequence[Polygon], height: int, width: int) -> Targets:
    shape = (height // STRIDE, width // STRIDE)
    score_map, weights = np.zeros((2, *shape), np.float32)
    cares, geometry = np.ones(shape, np.float32), np.ones((5, *shape), np.float32)
    for outline in ignored:
        cv2.fillPoly(cares, [np.round(outline / STRIDE).astype(np.int32)], (0,))
    for outline in words:
        left, top = np.maximum(np.ceil(outline.min(axis=0) / STRIDE), 0).astype(int)
        right, bottom = np.minimum(outline.max(axis=0) // STRIDE + 1, shape[::-1]).astype(int)
        if left >= right or top >= bottom:
            continue
        rows, columns = np.mgrid[top:bottom, left:right].reshape(2, -1)
        local = _local_geometry(outline, np.stack([columns, rows], axis=1) * STRIDE)
        side = side_of(outline)
        depth = local[:4].min(axis=0)
        cares[rows[depth > 0], columns[depth > 0]] = 1
        local_side = np.minimum(local[0] + local[2], local[1] + local[3])
        core = depth > np.clip((local_side - MIN_CORE_PX) / 2, 0, SHRINK * np.minimum(local_side, 1.5 * side))
        rows, columns = rows[core], columns[core]
        score_map[rows, columns] = 1
        geometry[:, rows, columns] = local[:, core]
        weights[rows, columns] = max(len(rows), 8) ** -0.5
    return Targets(score_map, cares, geometry, weights)


def _local_geometry(outline: Polygon, points: NDArray[np.integer]) -> NDArray[np.float32]:
    """(5, n) distances and angle, measured along and across the nearest part of the centre line.

    So the maps follow words that taper, lean or bend, and equal classic EAST's on a rectangle.
    """
    top, bottom = rails(resample(outline, _STATIONS))
    centres, rungs = (top + bottom) / 2, top - bottom
    forward = np.gradient(centres, axis=0)
    forward /= np.maximum(np.hypot(*forward.T), 1e-6)[:, None]
    up = np.stack([forward[:, 1], -forward[:, 0]], axis=1)
    heights = np.maximum((rungs * up).sum(axis=1), 1)
    lean = (rungs * forward).sum(axis=1) / heights

    nearest = (points @ centres.T - np.square(centres).sum(axis=1) / 2).argmax(axis=1)
    offsets = points - centres[nearest]
    length = length_of(outline)
    along = _STATIONS[nearest] * length + (offsets * forward[nearest]).sum(axis=1)
    above = (offsets * up[nearest]).sum(axis=1)
    half = np.interp(along, _STATIONS * length, heights) / 2
    distances = [half - above, length - along + above * lean[-1], half + above, along - above * lean[0]]

    # As in classic EAST, a steep word is a tall box: its frame turns to within 45° of upright.
    angles = np.unwrap(np.arctan2(-forward[:, 1], forward[:, 0]))
    quarter_turns = round(angles.mean() / (np.pi / 2))
    turned = np.roll(distances, -quarter_turns, axis=0)
    return np.vstack([turned, angles[nearest] - quarter_turns * np.pi / 2]).astype(np.float32)
