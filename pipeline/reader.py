"""The reader that users hold."""

import os
from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import get_args

from ..core.errors import OptionError
from ..core.image import Image, ImageSource, load_image, name_of
from ..core.results import Failure, Result
from ..detector import east
from ..detector.decoding import Detection
from ..recognizer import crnn
from .assembly import Shape, assemble
from .sources import Frame, Input, read_frames
from .stages import run_sequential, run_threaded
from .words import MIN_CONFIDENCE, read_words

Outcome = tuple[Result, Image] | tuple[Failure, None]


class SignReader:
    """Finds and reads signs. One reader may be shared between threads."""

    def __init__(
        self,
        *,
        detector: Input | None = None,
        recognizer: Input | None = None,
        backend: str = "auto",
        detector_backend: str | None = None,
        shape: Shape = "trapezoid",
        threshold: float = east.DetectorSettings.threshold,
        input_size: int = east.DetectorSettings.input_size,
        min_confidence: float = MIN_CONFIDENCE,
    ) -> None:
        if shape not in get_args(Shape):
            raise OptionError(f"unknown shape {shape!r}; choose from {', '.join(get_args(Shape))}")
        if not 0 <= min_confidence <= 1:
            raise OptionError(f"the least confidence must be from 0 to 1, not {min_confidence}")
        self._shape, self._min_confidence = shape, min_confidence
        settings = east.DetectorSettings(threshold, input_size)
        self._detector = east.EastDetector.load(Path(detector or east.SHIPPED), detector_backend or backend, settings)
        self._recognizer = crnn.CrnnRecognizer.load(Path(recognizer or crnn.SHIPPED), backend)

    def read(self, photo: ImageSource) -> Result:
        """Read one picture: a path, encoded bytes, an RGB or grey array, or a Pillow image."""
        frame = Frame(name_of(photo), load_image(photo))
        return self._result(frame, self._detector.detect(frame.image))

    def read_all(
        self, inputs: Input | Iterable[Input], *, sequential: bool = False
    ) -> Generator[Result | Failure, None, None]:
        """Read photos, videos and folders: one result for each picture or frame, in input order."""
        with closing(self.read_with_images(inputs, sequential=sequential)) as outcomes:
            yield from (outcome for outcome, _ in outcomes)

    def read_with_images(
        self, inputs: Input | Iterable[Input], *, sequential: bool = False
    ) -> Generator[Outcome, None, None]:
        """As `read_all`, with the upright RGB pixels beside each result."""
        frames = read_frames([inputs] if isinstance(inputs, str | os.PathLike) else inputs)
        return (run_sequential if sequential else run_threaded)(frames, [self._detect, self._recognise])

    def _detect(self, frame: Frame | Failure) -> tuple[Frame | Failure, list[Detection]]:
        return frame, [] if isinstance(frame, Failure) else self._detector.detect(frame.image)

    def _recognise(self, detected: tuple[Frame | Failure, list[Detection]]) -> Outcome:
        frame, detections = detected
        return (frame, None) if isinstance(frame, Failure) else (self._result(frame, detections), frame.image)

    def _result(self, frame: Frame, detections: list[Detection]) -> Result:
        return assemble(frame, read_words(frame.image, detections, self._recognizer, self._min_confidence), self._shape)
