"""Filling an LMDB with synthetic samples."""

import random
from collections.abc import Mapping
from pathlib import Path

from tqdm import trange

from .fonts import FontLibrary
from .lettering import Typesetter
from .painting import Backgrounds
from .phrases import LANGUAGE_SHARES, Phrases
from .store import StoreWriter
from .synthetic_scenes import render_scene
from .synthetic_words import render_word


def synthesize(
    out: Path,
    count: int,
    alphabet: str,
    fonts: Path,
    backgrounds: Path,
    *,
    scenes: bool = False,
    languages: Mapping[str, float] = LANGUAGE_SHARES,
    seed: int = 0,
) -> None:
    """Render word crops, or whole scenes. The same inputs and seed give the same samples."""
    rng = random.Random(seed)
    render = render_scene if scenes else render_word
    with StoreWriter(out) as writer:
        typesetter = Typesetter(FontLibrary(fonts), Phrases(alphabet, languages))
        photos = Backgrounds(backgrounds, grey=not scenes)
        for _ in trange(count, unit="sample", disable=None):
            writer.add(render(typesetter, photos, rng))
