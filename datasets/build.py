"""From labelled pictures to a training and a validation LMDB."""

import random
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from pathlib import Path

from tqdm import tqdm

from ..core.errors import DatasetError, OptionError
from ..core.image import pictures_in, rescale
from ..core.polygon import height_of, length_of
from ..recognizer.strips import cut_strip
from .labels import LabelFormat
from .recuts import recut
from .samples import Crop, LabelledWord, Sample, Scene
from .store import StoreWriter

VALIDATION_SHARE = 0.2
MAX_SCENE_SIDE_PX = 1600  # larger scenes cost decoding time, and the detector would shrink them anyway
MIN_ASPECT_PER_LETTER = 0.12  # below it, the label cannot be running along the outline


def build_dataset(
    source: Path,
    out: Path,
    label_format: LabelFormat,
    labels: Path,
    *,
    scenes: bool = False,
    validation_share: float = VALIDATION_SHARE,
    recuts: int = 0,
    seed: int = 0,
    exclude: Collection[str] = (),
) -> Counter[str]:
    """Write `out/train` and `out/validation`, split by picture. Returns what was written or skipped, by cause.

    Each training word of a scene is also cut `recuts` more times, as a detector might cut it.
    """
    if not 0 <= validation_share < 1:
        raise OptionError("the validation share must be at least 0 and below 1")
    found = pictures_in(source)
    pictures = [picture for picture in found if picture.name not in exclude]
    if not pictures:
        raise DatasetError(f"{source}: no pictures found")
    rng = random.Random(seed)
    held_back = set(rng.sample(pictures, round(len(pictures) * validation_share)))
    report = Counter({"skipped: pictures excluded": len(found) - len(pictures)})
    with ExitStack() as stack:
        splits = ["train", "validation"] if held_back else ["train"]
        writers = {split: stack.enter_context(StoreWriter(out / split)) for split in splits}
        for picture in tqdm(pictures, unit="picture", disable=None):
            labelled = label_format.read(picture, label_format.label_file(labels, picture))
            split = "validation" if picture in held_back else "train"
            extra = recuts if split == "train" else 0
            for sample in [_whole(labelled)] if scenes else _crops(labelled, label_format.case_known, extra, rng):
                if isinstance(sample, str):
                    report[f"skipped: {sample}"] += 1
                else:
                    writers[split].add(sample)
                    report[split] += 1
    return +report


def _whole(sample: Sample) -> Scene:
    if isinstance(sample, Crop):
        raise DatasetError("this format holds word crops, so it cannot give scenes")
    scale = min(MAX_SCENE_SIDE_PX / max(sample.image.shape), 1)
    words = tuple(LabelledWord(word.outline * scale, word.text) for word in sample.words)
    return Scene(rescale(sample.image, scale), words)


def _crops(sample: Sample, case_known: bool, recuts: int, rng: random.Random) -> Iterator[Crop | str]:
    """Each word as a crop, or the reason why it gives none."""
    if isinstance(sample, Crop):
        yield sample
        return
    for word in sample.words:
        if word.text is None:
            yield "regions marked as don't care"
        elif length_of(word.outline) < MIN_ASPECT_PER_LETTER * len(word.text) * height_of(word.outline):
            yield "words that do not run along their outline"
        else:
            for cut in (word, *(recut(word, sample.words, rng) for _ in range(recuts))):
                yield Crop(cut_strip(sample.image, cut.outline), cut.text or "", case_known)
