"""Finding the words of a picture of any size, with the chance of each character along them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..core.backends import Network, load_network
from ..core.cores import side_by_side
from ..core.ctc import softmax
from ..core.errors import ModelError
from ..core.image import Image, rescale
from ..core.maps import MAX_ENLARGEMENT, MapSettings, to_input
from ..core.model_folder import ModelFolder
from ..core.polygon import Polygon, side_of
from .decoding import decode
from .points import gather, points_along

SHIPPED = Path(__file__).parent / "weights"
BACKBONES = ("twin", "efficientnet-b0", "resnet-50")

# Letters are read best at 20 to 40 px, so the picture is halved until every word has been that size.
TEXT_RANGE_PX = (16, 50)
MIN_LEVEL_SIDE_PX = 56  # of the shorter side of a level that is halved again
WORDS_PER_BATCH = 64


def load_build(folder: ModelFolder) -> tuple[str, bool]:
    """A PGNet's backbone, and whether it has the refinement."""
    description = folder.read_description("spotter")
    if description.get("backbone") not in BACKBONES:
        raise ModelError(f"{folder.path}: model.json names no known backbone")
    return description["backbone"], bool(description.get("refines"))


@dataclass(frozen=True)
class Spot:
    best_outline: Polygon
    score: float  # on the centre line map
    probabilities: NDArray[np.float32]  # (points, classes)


@dataclass(frozen=True)
class PgNetSpotter:
    maps: Network
    characters: Network
    settings: MapSettings
    directed: bool = True  # whether the direction map sets the reading order

    @classmethod
    def load(cls, path: Path, map_backend: str, character_backend: str, settings: MapSettings) -> "PgNetSpotter":
        folder = ModelFolder(path)
        load_build(folder)
        return cls(
            load_network(folder.graph, map_backend), load_network(folder.character_graph, character_backend), settings
        )

    def spot(self, image: Image) -> list[Spot]:
        """In the picture's pixels. A word may be found at two levels."""
        height, width = image.shape[:2]
        levels = [rescale(image, min(self.settings.input_size / math.sqrt(width * height), MAX_ENLARGEMENT))]
        while min(levels[-1].shape[:2]) >= MIN_LEVEL_SIDE_PX:
            levels.append(rescale(levels[-1], 0.5, quickly=True))

        def search(level: Image) -> list[Spot]:
            least = 0 if level is levels[0] else TEXT_RANGE_PX[0]
            most = math.inf if level is levels[-1] else TEXT_RANGE_PX[1]
            back = np.array([width / level.shape[1], height / len(level)], np.float32)
            return list(self._spot_level(level, least, most, back))

        return [spot for found in side_by_side(search, levels) for spot in found]

    def _spot_level(self, level: Image, least_px: float, most_px: float, back: NDArray[np.float32]) -> Iterator[Spot]:
        batch = to_input(level)[None]
        maps, features = sorted(self.maps(batch), key=np.size)
        found = decode(maps[0], self.settings.threshold, directed=self.directed)
        traces = [trace for trace in found if least_px < side_of(trace.outline) < most_px]
        for start in range(0, len(traces), WORDS_PER_BATCH):
            own = traces[start : start + WORDS_PER_BATCH]
            cells, shares, places = points_along([trace.outline for trace in own], batch.shape[2:], features.shape[1:3])
            logits = self.characters(np.concatenate([gather(features, cells, shares), places], axis=2))[0]
            for trace, steps, is_real in zip(own, softmax(logits), places[..., 2] > 0, strict=True):
                yield Spot(trace.outline * back, trace.score, steps[is_real])
