"""From detections to words: cut, read, look again where unsure, and drop the doubtful and the doubled."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.image import Image, to_grey
from ..core.polygon import Polygon, height_of, length_of, resample, with_margin, without_doubles
from ..detector.decoding import Detection
from ..recognizer.crnn import CrnnRecognizer, Reading
from ..recognizer.strips import MARGIN_ALONG, cut_strip

# Tuned on the validation photos of ICDAR 2015 and Total-Text.
MIN_CONFIDENCE = 0.3
SURE = 0.8  # a word read with this confidence gets no second look
TALL_RATIO = 1.5  # an outline this much taller than wide may hold a word on its side
UPSIDE_DOWN_MERIT = 0.6


@dataclass(frozen=True)
class FoundWord:
    text: str
    confidence: float
    outline: Polygon
    greek_text: str | None = None  # set where the same shapes are as good a Greek word


def read_words(
    image: Image, detections: Sequence[Detection], recognizer: CrnnRecognizer, min_confidence: float
) -> list[FoundWord]:
    grey = to_grey(image)

    def look(views: Sequence[Detection]) -> list[list[FoundWord]]:
        readings = recognizer.read([cut_strip(grey, view.outline) for view in views])
        return [[_word(view, reading) for reading in words] for view, words in zip(views, readings, strict=True)]

    first = look(detections)
    again = [
        view for detection, words in zip(detections, first, strict=True) for view in _other_views(detection, words)
    ]
    words = (word for view in first + look(again) for word in view if word.confidence >= min_confidence)
    return without_doubles(words, lambda word: word.confidence * len(word.text) ** 0.5)


def _other_views(detection: Detection, words: Sequence[FoundWord]) -> Iterator[Detection]:
    outline = detection.outline
    if height_of(outline) > TALL_RATIO * length_of(outline):
        turns = [1, 3]
    else:
        turns = [] if any(word.confidence > SURE for word in words) else [2]
    for quarter_turns in turns:
        yield Detection(np.roll(outline, quarter_turns, axis=0), detection.score)


def _word(view: Detection, reading: Reading) -> FoundWord:
    spelling = reading.spelling
    # The strip shows a margin beyond each end of the outline.
    margin = MARGIN_ALONG * height_of(view.outline) / max(length_of(view.outline), 1)
    span = (np.array([reading.start, reading.end]) * (1 + 2 * margin) - margin).clip(0, 1)
    return FoundWord(spelling.text, spelling.probability, resample(view.outline, span), spelling.greek_text)
