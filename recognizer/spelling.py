"""From class probabilities to a word: in one script, and a known word where the picture allows."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..core.classes import WORD_GAP, Classes
from ..core.ctc import Label, beam_search
from ..core.orthography import GREEK, fold, script_of
from .vocabulary import Vocabulary

# Tuned on the validation photos of ICDAR 2015 and Total-Text.
BEAM_WIDTH = 12
ODDS_PER_ZIPF = 1.0  # natural log of the odds that a listed word gains for each Zipf unit
MAX_ZIPF = 5.5  # running text's commonest words are no commoner on signs
PREFIX_ODDS = 20.0  # keeps the beginnings of listed words in the beam
NUMBER_ZIPF = 3.5  # what a number counts as
SCRIPT_MARGIN = 5.0  # a script whose best path is this much less likely (natural log) is not searched
MIN_DECISIVE_LETTERS = 4  # shorter strings are words of some language by chance

AND = "&"  # the one mark that is a word


@dataclass(frozen=True)
class Spelling:
    text: str
    probability: float  # the network's own, for these letters and digits in any case and with any accents
    odds: float  # by which the vocabulary favours it; 1 for a word in no list
    greek_text: str | None = None  # set where the same shapes are as good a Greek word


class _Script:
    """The classes that one script may use, and what each of them means in it."""

    def __init__(self, name: str | None, classes: Classes) -> None:
        own_twin = {latin: greek for greek, latin in classes.twins.items()} if name == GREEK else {}
        self.characters = [
            "",
            *(own_twin.get(character, character) for character in classes.decode(range(1, len(classes)))),
        ]
        self.folded = [AND if character == AND else fold(character) for character in self.characters]
        self.allowed = np.array([True, *(c != WORD_GAP and script_of(c) in (name, None) for c in self.characters[1:])])


class Speller:
    def __init__(self, classes: Classes, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        names: list[str | None] = [name for name in dict.fromkeys(map(script_of, classes.codec.alphabet)) if name]
        names.sort(key=lambda name: name == GREEK)
        self._scripts = [_Script(name, classes) for name in names or [None]]
        self._to_greek = str.maketrans({latin: greek for greek, latin in classes.twins.items()})

    def spell(self, probabilities: NDArray[np.float32]) -> Spelling:
        """The best single word for (steps, classes) probabilities."""
        masked = [probabilities * script.allowed for script in self._scripts]
        fits = [np.log(steps.max(axis=1) + 1e-12).sum() for steps in masked]
        plausible = (index for index, fit in enumerate(fits) if fit > max(fits) - SCRIPT_MARGIN)
        spellings = [self._spell_in(self._scripts[index], masked[index]) for index in plausible]
        best = max(spellings, key=lambda spelling: spelling.probability * spelling.odds)
        other, greek = spellings[0].text, spellings[-1].text
        if other == greek or other.translate(self._to_greek) != greek:
            return best
        listed = [self._vocabulary.zipf(fold(text)) > 0 for text in (other, greek)]
        if sum(listed) == 1 and len(fold(greek)) >= MIN_DECISIVE_LETTERS:
            return best
        return replace(best, text=other, greek_text=greek)

    def _spell_in(self, script: _Script, probabilities: NDArray[np.float32]) -> Spelling:
        @cache
        def folded(label: Label) -> str:
            return "".join([script.folded[index] for index in label])

        @cache
        def prior(label: Label) -> float:
            return PREFIX_ODDS if folded(label).isdigit() or self._vocabulary.has_prefix(folded(label)) else 1.0

        labels = beam_search(probabilities, prior, BEAM_WIDTH)
        chances: defaultdict[str, float] = defaultdict(float)
        for label, chance in labels.items():
            chances[folded(label)] += chance
        word = max(chances, key=lambda word: chances[word] * self._odds(word))
        label = max((label for label in labels if folded(label) == word), key=labels.__getitem__)
        return Spelling("".join(script.characters[index] for index in label), chances[word], self._odds(word))

    def _odds(self, word: str) -> float:
        zipf = MAX_ZIPF if word == AND else NUMBER_ZIPF if word.isdigit() else self._vocabulary.zipf(word)
        return math.exp(ODDS_PER_ZIPF * min(zipf, MAX_ZIPF))
