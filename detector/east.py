"""Finding words in a picture of any size."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core.backends import Network, load_network
from ..core.errors import ModelError, OptionError
from ..core.image import Image, rescale
from ..core.model_folder import ModelFolder
from ..core.polygon import side_of
from .contract import SIDE_MULTIPLE, STRIDE, to_input
from .decoding import Detection, decode

SHIPPED = Path(__file__).parent / "weights"

MAX_INPUT_SIZE = 4096
MAX_ENLARGEMENT = 1.5
# The network sees words up to about 100 px tall. Each coarser level catches three times that.
LEVEL_STEP = 3
MIN_LEVEL_SIDE_PX = 64  # of a level's longer side
COARSE_MIN_TEXT_PX = 20  # smaller words are left to the level before


@dataclass(frozen=True)
class DetectorSettings:
    threshold: float = 0.75  # on the score map
    input_size: int = 960  # the picture is scaled to about this many pixels squared, keeping its shape

    def __post_init__(self) -> None:
        if not 0 < self.threshold < 1:
            raise OptionError(f"the threshold must lie between 0 and 1, not {self.threshold}")
        if not SIDE_MULTIPLE <= self.input_size <= MAX_INPUT_SIZE:
            raise OptionError(f"the input size must be from {SIDE_MULTIPLE} to {MAX_INPUT_SIZE}, not {self.input_size}")


class EastDetector:
    def __init__(self, network: Network, settings: DetectorSettings) -> None:
        self._network, self._settings = network, settings

    @classmethod
    def load(cls, path: Path, backend: str, settings: DetectorSettings) -> "EastDetector":
        """`path` is a model folder, or an ONNX or `.pb` file that follows OpenCV's EAST contract."""
        if path.is_dir():
            folder = ModelFolder(path)
            folder.read_description("detector")
            path = folder.graph
        return cls(load_network(path, backend), settings)

    def detect(self, image: Image) -> list[Detection]:
        """Candidate words, in the picture's pixels. A large word may be found at two levels."""
        height, width = image.shape[:2]
        level = rescale(image, min(self._settings.input_size / math.sqrt(width * height), MAX_ENLARGEMENT))
        detections: list[Detection] = []
        least_text_px = 0
        while True:
            back = np.array([width / level.shape[1], height / level.shape[0]], np.float32)
            found = (d for d in self._detect_level(level) if side_of(d.outline) > least_text_px)
            detections += (Detection(d.outline * back, d.score) for d in found)
            shorter, longer = sorted(side / LEVEL_STEP for side in level.shape[:2])
            if longer < MIN_LEVEL_SIDE_PX or shorter < COARSE_MIN_TEXT_PX:
                return detections
            level, least_text_px = rescale(level, 1 / LEVEL_STEP), COARSE_MIN_TEXT_PX

    def _detect_level(self, image: Image) -> list[Detection]:
        batch = to_input(image)[None]
        cells = tuple(side // STRIDE for side in batch.shape[2:])
        outputs = {output.shape: output for output in self._network(batch)}
        if not {(1, 1, *cells), (1, 5, *cells)} <= outputs.keys():
            raise ModelError(
                f"the detector is not an EAST network: for an input of {batch.shape} it gave {list(outputs)}, "
                "not a score map and a five-channel geometry map at stride 4"
            )
        return decode(outputs[1, 1, *cells][0, 0], outputs[1, 5, *cells][0], self._settings.threshold)
