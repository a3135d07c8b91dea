"""Detection scores by the ICDAR 2015 rule."""

from collections.abc import Sequence
from dataclasses import dataclass

from shapely import Polygon as Shape
from shapely import make_valid

from ..core.polygon import Polygon
from ..datasets.samples import LabelledWord

MIN_IOU = 0.5
MAX_DONT_CARE_SHARE = 0.5


@dataclass(frozen=True)
class Tally:
    hits: int = 0
    true: int = 0
    found: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.hits + other.hits, self.true + other.true, self.found + other.found)

    @property
    def f_score(self) -> float:
        return 2 * self.hits / max(self.true + self.found, 1)


def tally_detections(truth: Sequence[LabelledWord], found: Sequence[Polygon]) -> Tally:
    """One-to-one matches on one picture. What lies mostly in a don't-care region is not counted."""
    words = [make_valid(Shape(word.outline)) for word in truth if word.text is not None]
    regions = [make_valid(Shape(word.outline)) for word in truth if word.text is None]
    shapes = [make_valid(Shape(outline)) for outline in found]
    judged = [s for s in shapes if not any((s & region).area > MAX_DONT_CARE_SHARE * s.area for region in regions)]
    unmatched = list(judged)
    for word in words:
        for shape in unmatched:
            if (word & shape).area > MIN_IOU * (word | shape).area:
                unmatched.remove(shape)
                break
    return Tally(len(judged) - len(unmatched), len(words), len(judged))
