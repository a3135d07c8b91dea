"""Readers for public label formats. Each turns one picture and its label file into a sample."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core.errors import DatasetError
from ..core.image import load_image
from ..core.polygon import as_ribbon
from ..core.text_file import read_text
from .samples import Crop, LabelledWord, Sample, Scene

DONT_CARE = "###"
_PAIR = r"\s*-?\d+\s*,\s*-?\d+\s*,"
_QUADRILATERAL_LINE = re.compile(rf"((?:{_PAIR}){{4}})(.+)")
# The points end where a number such as 1,000,000 begins, if that leaves a whole ribbon; else at the last pair.
_POLYGON_LINE = re.compile(rf"((?:{_PAIR * 2}){{2,}}(?=\d{{1,3}},\d{{3}},\d{{3}}$)|(?:{_PAIR})+)(.+)")


def _read_scene(picture: Path, labels: Path, line_format: re.Pattern[str]) -> Scene:
    words = []
    for number, line in enumerate(read_text(labels).splitlines(), 1):
        if not line.strip():
            continue
        if not (match := line_format.fullmatch(line)):
            raise DatasetError(f"{labels}, line {number}: expected x,y pairs and then the text")
        points = np.array(match[1].split(",")[:-1], np.float32).reshape(-1, 2)
        text = match[2].strip()
        if len(points) >= 3:
            words.append(LabelledWord(as_ribbon(points), None if text == DONT_CARE else text))
        elif text != DONT_CARE:  # Total-Text has don't-care marks of a single point
            raise DatasetError(f"{labels}, line {number}: an outline needs three points or more")
    # These sets were labelled on the pixels as stored, whatever the EXIF rotation says.
    return Scene(load_image(picture, upright=False), tuple(words))


@dataclass(frozen=True)
class LabelFormat:
    label_name: str  # the label file of a picture, from the picture's `name` or `stem`
    read: Callable[[Path, Path], Sample]
    case_known: bool = True

    def label_file(self, labels: Path, picture: Path) -> Path:
        return labels / self.label_name.format(name=picture.name, stem=picture.stem)


FORMATS = {
    "icdar2015": LabelFormat("gt_{stem}.txt", lambda picture, file: _read_scene(picture, file, _QUADRILATERAL_LINE)),
    "totaltext": LabelFormat(
        "{name}.txt", lambda picture, file: _read_scene(picture, file, _POLYGON_LINE), case_known=False
    ),
    "words": LabelFormat("{stem}.txt", lambda picture, file: Crop(load_image(picture), read_text(file).strip())),
}
