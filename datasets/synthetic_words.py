"""Synthetic word crops, framed as loosely as a detector frames real words."""

import random

import cv2
import numpy as np

from ..core.image import Image
from ..core.polygon import bounding_box, box, height_of, length_of
from ..recognizer.strips import HEIGHT, MARGIN_ACROSS, MARGIN_ALONG
from .lettering import Typesetter
from .painting import Backgrounds, finish, paint
from .samples import Crop

NO_TEXT_SHARE = 0.025
TWO_WORD_SHARE = 0.12  # teaches the word gap, for words that the detector joins
MAX_LETTERS = 22


def render_word(typesetter: Typesetter, backgrounds: Backgrounds, rng: random.Random) -> Crop:
    if rng.random() < NO_TEXT_SHARE:
        return Crop(finish(backgrounds.patch(round(HEIGHT * rng.uniform(0.8, 5)), HEIGHT, rng)), "")
    before, after = rng.random() < 0.3, rng.random() < 0.3
    count = 2 if rng.random() < TWO_WORD_SHARE else 1
    lettering = typesetter.compose([before + count + after], rng)
    text = " ".join(lettering.words[before : before + count])
    if len(text) > MAX_LETTERS:
        return render_word(typesetter, backgrounds, rng)

    ink = bounding_box(np.concatenate(lettering.boxes[before : before + count]))
    size = max(height_of(ink), 20)
    left, right = (size * (MARGIN_ALONG + rng.triangular(-0.15, 0.75, 0.05)) for _ in range(2))
    top, bottom = (size * (MARGIN_ACROSS + rng.uniform(-0.04, 0.22)) for _ in range(2))
    frame = ink + box(-left, -top, right, bottom)
    lean = size * (rng.uniform(-0.4, 0.4) if rng.random() < 0.35 else 0)
    frame[:, 0] += np.array([lean, lean, -lean, -lean]) / 2
    squeeze = rng.uniform(0.45, 0.8) if rng.random() < 0.25 else rng.uniform(0.8, 1.25)
    width = max(round(HEIGHT * squeeze * length_of(frame) / height_of(frame)), 12)
    warp = cv2.getPerspectiveTransform(frame, box(0, 0, width, HEIGHT))
    mask: Image = cv2.warpPerspective(cv2.blur(lettering.mask, (2, 2)), warp, (width, HEIGHT))

    letter_px = HEIGHT * size / height_of(frame)
    for side in (-1, 1):  # the edge of a neighbouring line
        if rng.random() < 0.15:
            shift = np.array([[-1, 0, width * rng.uniform(0.7, 1.3)], [0, 1, side * letter_px * rng.uniform(1.1, 1.3)]])
            mask = np.maximum(mask, cv2.warpAffine(mask, shift, (width, HEIGHT)))
    if rng.random() < 0.1 and len(text) > 2:
        mask = _bend(mask, rng.uniform(-0.45, 0.45))
    canvas = (backgrounds.patch if rng.random() < 0.2 else backgrounds.panel)(width, HEIGHT, rng)
    if rng.random() < 0.15:  # the edge of the board
        edge = rng.randint(1, 3)
        canvas[slice(edge) if rng.random() < 0.5 else slice(-edge, None)] = rng.uniform(0, 255)
    paint(canvas, mask, letter_px, rng)
    return Crop(finish(canvas), text)


def _bend(mask: Image, sag: float) -> Image:
    """Bow the text into an arc whose depth is `sag` of its height, keeping it in the frame."""
    columns, rows = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in mask.shape[::-1]))
    arc = np.linspace(-1, 1, mask.shape[1], dtype=np.float32) ** 2
    rows = rows * (1 + abs(sag)) - HEIGHT * abs(sag) * (arc if sag > 0 else 1 - arc)
    return cv2.remap(mask, columns, rows, cv2.INTER_LINEAR)
