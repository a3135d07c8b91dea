"""Setting lines of text into a coverage mask, with the box of each word."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.errors import DatasetError
from ..core.image import Image
from ..core.polygon import Polygon, box
from .fonts import SIZE_PX, Font, FontLibrary
from .phrases import Phrases

PADDING_PX = SIZE_PX // 2
_TRIES = 100


@dataclass(frozen=True)
class Lettering:
    mask: Image  # (height, width) coverage
    words: list[str]
    boxes: list[Polygon]  # tight around the ink of each word


class Typesetter:
    def __init__(self, fonts: FontLibrary, phrases: Phrases) -> None:
        self._fonts, self._phrases = fonts, phrases

    def compose(self, words_per_line: Sequence[int], rng: random.Random) -> Lettering:
        """Random text in a random font that can draw it."""
        for _ in range(_TRIES):
            words = self._phrases.line(sum(words_per_line), rng)
            if font := self._fonts.pick(" ".join(words), rng):
                remaining = iter(words)
                return set_lines([[next(remaining) for _ in range(count)] for count in words_per_line], font, rng)
        raise DatasetError("the fonts lack the glyphs of this alphabet")


def set_lines(lines: Sequence[Sequence[str]], font: Font, rng: random.Random) -> Lettering:
    """Set the lines with random letter, word and line spacing."""
    tracking = SIZE_PX * (rng.uniform(0.1, 0.55) if rng.random() < 0.1 else rng.uniform(-0.04, 0.08))
    word_gap = SIZE_PX * rng.uniform(0.2, 0.42) + max(tracking, 0)
    leading = SIZE_PX * rng.uniform(0.92, 1.45)
    inks: list[Image] = []
    places, word_starts = [], []
    for row, line in enumerate(lines):
        pen = rng.uniform(0, SIZE_PX)
        for word in line:
            word_starts.append(len(inks))
            for ink, left, top, advance in map(font.glyph, word):
                x, y = round(pen) + left, round(row * leading) + top
                inks.append(ink)
                places.append((x, y, x + ink.shape[1], y + ink.shape[0]))
                pen += advance + tracking
            pen += word_gap
    corners = np.array(places)
    corners += np.tile(PADDING_PX - corners[:, :2].min(axis=0), 2)
    mask = np.zeros(corners[:, 2:].max(axis=0)[::-1] + PADDING_PX, np.uint8)
    for ink, (left, top, right, bottom) in zip(inks, corners.tolist(), strict=True):
        cell = mask[top:bottom, left:right]
        np.maximum(cell, ink, out=cell)
    starts, ends = np.minimum.reduceat(corners[:, :2], word_starts), np.maximum.reduceat(corners[:, 2:], word_starts)
    boxes = [box(*start, *end) for start, end in zip(starts, ends, strict=True)]
    return Lettering(mask, [word for line in lines for word in line], boxes)
