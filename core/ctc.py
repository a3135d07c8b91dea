"""CTC decoding."""

from collections import defaultdict
from collections.abc import Callable
from heapq import nlargest
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .classes import BLANK

Label: TypeAlias = tuple[int, ...]  # class indices, with no blanks

MIN_STEP_PROBABILITY = 0.002
MIN_PREFIX_SHARE = 1e-4  # of the likeliest prefix's probability


def steps_needed(label: NDArray[np.integer]) -> int:
    """The fewest time steps that can spell a label: a blank must part each doubled letter."""
    return len(label) + int((label[1:] == label[:-1]).sum())


def beam_search(probabilities: NDArray[np.floating], prior: Callable[[Label], float], width: int) -> dict[Label, float]:
    """The likeliest labels of (steps, classes) probabilities, each summed over its alignments.

    `prior` scales a prefix's probability when the beam is cut to `width`, and nowhere else.
    """
    steps, classes = np.nonzero(probabilities[:, 1:] > MIN_STEP_PROBABILITY)
    options: list[list[tuple[int, float]]] = [[] for _ in probabilities]
    for step, letter, chance in zip(
        steps, (classes + 1).tolist(), probabilities[steps, classes + 1].tolist(), strict=True
    ):
        options[step].append((letter, chance))
    beam: dict[Label, list[float]] = {(): [1.0, 0.0]}  # probability of ending in a blank, and in a letter
    for blank, letters in zip(probabilities[:, BLANK].tolist(), options, strict=True):
        grown = defaultdict(lambda: [0.0, 0.0], {prefix: [sum(ends) * blank, 0.0] for prefix, ends in beam.items()})
        least = MIN_PREFIX_SHARE * max(map(sum, beam.values()))
        for prefix, (after_blank, after_letter) in beam.items():
            for letter, chance in letters:
                reach = after_blank + after_letter
                if prefix and prefix[-1] == letter:
                    grown[prefix][1] += after_letter * chance
                    reach = after_blank
                if reach * chance > least:
                    grown[*prefix, letter][1] += reach * chance
        beam = dict(
            grown if len(grown) <= width else nlargest(width, grown.items(), lambda item: sum(item[1]) * prior(item[0]))
        )
    return {prefix: sum(ends) for prefix, ends in beam.items()}
