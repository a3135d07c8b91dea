"""CTC decoding."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .classes import BLANK

Label: TypeAlias = tuple[int, ...]  # class indices, with no blanks

# These bound the search's time. Wider limits read no more validation words.
MAX_LETTERS_PER_STEP = 4
MIN_STEP_PROBABILITY = 0.004
MIN_PREFIX_SHARE = 5e-4  # of the likeliest prefix's probability


def steps_needed(label: NDArray[np.integer]) -> int:
    """The fewest time steps that can spell a label: a blank must part each doubled letter."""
    return len(label) + int((label[1:] == label[:-1]).sum())


def beam_search(probabilities: NDArray[np.floating], prior: Callable[[Label], float], width: int) -> dict[Label, float]:
    """The likeliest labels of (steps, classes) probabilities, each summed over its alignments.

    `prior` scales a prefix's probability when the beam is cut to `width`, and nowhere else.
    """
    likeliest = 1 + np.argsort(-probabilities[:, 1:], axis=1)[:, :MAX_LETTERS_PER_STEP]
    chances = np.take_along_axis(probabilities, likeliest, axis=1)
    beam: dict[Label, float] = {(): 1.0}
    ends_in_letter: dict[Label, float] = {}  # the part of a prefix's probability that no blank has closed yet
    for blank, *options in zip(probabilities[:, BLANK].tolist(), likeliest.tolist(), chances.tolist(), strict=True):
        grown: dict[Label, float] = {}
        least = MIN_PREFIX_SHARE * max(beam.values())
        for letter, chance in zip(*options, strict=True):
            if chance < MIN_STEP_PROBABILITY:
                break
            for prefix, reach in beam.items():
                if prefix and prefix[-1] == letter:
                    held = ends_in_letter.get(prefix, 0.0)
                    grown[prefix] = grown.get(prefix, 0.0) + held * chance
                    reach -= held
                if reach * chance > least:
                    longer = (*prefix, letter)
                    grown[longer] = grown.get(longer, 0.0) + reach * chance
        beam, ends_in_letter = {prefix: reach * blank for prefix, reach in beam.items()}, grown
        for prefix, reach in grown.items():
            beam[prefix] = beam.get(prefix, 0.0) + reach
        if len(beam) > width:
            contenders = sorted(beam.items(), key=lambda item: -item[1])[: 3 * width]
            beam = dict(sorted(contenders, key=lambda item: -item[1] * prior(item[0]))[:width])
    return beam
