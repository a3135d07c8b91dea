"""From detections to words: cut, read, look again where unsure, and drop the doubtful and the doubled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.image import Image, to_grey
from ..core.polygon import Polygon, height_of, length_of, resample, with_margin, without_doubles
from ..detector.decoding import Detection
from ..recognizer.crnn import CrnnRecognizer, Reading
from ..recognizer.strips import MARGIN_ALONG, cut_strip
from .confidence import word_confidence
from .fragments import joined_fragments

# Tuned on the validation photos of ICDAR 2015 and Total-Text.
MIN_CONFIDENCE = 0.2
SECOND_LOOK_SCORE = 0.84  # fainter detections are rarely words, and would take much of the time
REFRAME_BELOW = 0.6  # a word of lower confidence is cut again, tighter and looser
REFRAMINGS = ((-0.1, -0.07), (0.3, 0.08))  # margins along and across, in letter heights
TURN_OVER_BELOW = 0.15
UPSIDE_DOWN_LOG_ODDS = -2.0
TALL_RATIO = 1.2  # an outline this much taller than wide may hold a word on its side


@dataclass(frozen=True)
class FoundWord:
    text: str
    confidence: float
    outline: Polygon
    greek_text: str | None = None  # set where the same shapes are as good a Greek word


@dataclass(frozen=True)
class _View:
    """One way of looking at a detection."""

    detection: Detection
    quarter_turns: int = 0
    margins: tuple[float, float] = (0, 0)

    @property
    def outline(self) -> Polygon:
        return np.roll(self.detection.outline, self.quarter_turns, axis=0)

    def strip(self, image: Image) -> Image:
        return cut_strip(image, with_margin(self.outline, *self.margins))

    def word(self, reading: Reading) -> FoundWord:
        """The reading, with its part of the outline."""
        spelling, outline = reading.spelling, self.outline
        span = np.array([reading.start, reading.end])
        overhang = (MARGIN_ALONG + self.margins[0]) * height_of(outline) / max(length_of(outline), 1)
        part = resample(outline, (span * (1 + 2 * overhang) - overhang).clip(0, 1))
        prior = UPSIDE_DOWN_LOG_ODDS if self.quarter_turns == 2 else 0
        confidence = word_confidence(spelling, self.detection.score, prior)
        return FoundWord(spelling.text, confidence, part, spelling.greek_text)


def read_words(
    image: Image, detections: Sequence[Detection], recognizer: CrnnRecognizer, min_confidence: float
) -> list[FoundWord]:
    grey = to_grey(image)
    detections = [*detections, *joined_fragments(detections)]

    def look(views: Sequence[_View]) -> list[list[FoundWord]]:
        readings = recognizer.read([view.strip(grey) for view in views])
        return [[view.word(reading) for reading in words] for view, words in zip(views, readings, strict=True)]

    first = look([_View(detection) for detection in detections])
    second = look([view for pair in zip(detections, first, strict=True) for view in _other_views(*pair)])
    words = (word for view in first + second for word in view if word.confidence >= min_confidence)
    # Counting letters lets a whole word beat its own equally sure fragment.
    return without_doubles(words, lambda word: word.confidence * len(word.text))


def _other_views(detection: Detection, words: Sequence[FoundWord]) -> Iterator[_View]:
    if detection.score < SECOND_LOOK_SCORE:
        return
    confidences = [word.confidence for word in words] or [0]
    if min(confidences) < REFRAME_BELOW:
        yield from (_View(detection, margins=margins) for margins in REFRAMINGS)
    if height_of(detection.outline) > TALL_RATIO * length_of(detection.outline):
        yield from (_View(detection, quarter_turns) for quarter_turns in (1, 3))
    elif max(confidences) < TURN_OVER_BELOW:
        yield _View(detection, quarter_turns=2)
