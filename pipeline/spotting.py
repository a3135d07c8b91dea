"""Finding the words of one picture with PGNet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..core.image import Image
from ..core.maps import MapSettings
from ..core.model_folder import ModelFolder
from ..recognizer.lexicon import Lexicon
from ..recognizer.spelling import Speller
from ..recognizer.vocabulary import Vocabulary
from ..spotter.pgnet import PgNetSpotter, Spot
from .views import View
from .words import FoundWord, best_of, found_word, weighed

# Tuned on the validation photos of Total-Text.
MIN_SPOT_CONFIDENCE = 0.03  # as in the paper, a word that is surely there is given even if its text is doubtful
SETTINGS = MapSettings(threshold=0.6, input_size=720, is_thorough=False)


@dataclass(frozen=True)
class SpotterSearch:
    spotter: PgNetSpotter
    speller: Speller
    min_confidence: float = MIN_SPOT_CONFIDENCE

    @classmethod
    def of(cls, path: Path, spotter: PgNetSpotter, min_confidence: float) -> "SpotterSearch":
        """For a spotter that was loaded from this model folder."""
        folder = ModelFolder(path)
        return cls(spotter, Speller(folder.classes("spotter"), Vocabulary.load(folder.vocabulary)), min_confidence)

    @property
    def settings(self) -> MapSettings:
        return self.spotter.settings

    def expecting(self, languages: Sequence[str], lexicon: Lexicon | None) -> "SpotterSearch":
        return replace(self, speller=self.speller.expecting(languages, lexicon))

    def detect(self, image: Image) -> list[Spot]:
        return self.spotter.spots(self.spotter.levels(image))

    def readings(self, image: Image, spots: Sequence[Spot]) -> list[FoundWord]:
        pairs = ((spot, reading) for spot in spots for reading in self.speller.words(spot.probabilities))
        return weighed([found_word(View(spot.best_outline, spot.score), reading, image) for spot, reading in pairs])

    def words(self, image: Image, spots: Sequence[Spot]) -> list[FoundWord]:
        return best_of(self.readings(image, spots), self.min_confidence)
