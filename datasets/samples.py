"""Labelled pictures: word crops for the recognizer and whole scenes for the detector."""

from dataclasses import dataclass

from ..core.image import Image
from ..core.polygon import Polygon


@dataclass(frozen=True)
class LabelledWord:
    outline: Polygon
    text: str | None  # None marks a region that is not judged: illegible, or in another script


@dataclass(frozen=True)
class Scene:
    image: Image
    words: tuple[LabelledWord, ...]


@dataclass(frozen=True)
class Crop:
    image: Image
    text: str  # empty where the picture holds no text
    case_known: bool = True  # False where the label's capitals need not be the picture's


Sample = Scene | Crop
