"""What a reader returns. Coordinates are pixels of the upright original."""

from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

Points: TypeAlias = tuple[tuple[int, int], ...]  # from the text's own top left, clockwise


@dataclass(frozen=True)
class Word:
    text: str
    confidence: float
    polygon: Points


@dataclass(frozen=True)
class Sign:
    """Words that belong together. It is as sure as they are on average."""

    text: str
    confidence: float
    polygon: Points
    words: tuple[int, ...]  # indices into the result's words, in reading order


@dataclass(frozen=True)
class Result:
    """One photo, page or video frame."""

    source: str
    width: int
    height: int
    words: tuple[Word, ...]
    signs: tuple[Sign, ...]  # tallest lettering first
    frame: int | None = None  # from 0, in a video or a file of several pages
    time: float | None = None  # seconds from the video's first frame

    def to_record(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


@dataclass(frozen=True)
class Failure:
    """An input that could not be read, or not to its end."""

    source: str
    error: str

    def to_record(self) -> dict[str, Any]:
        return asdict(self)
