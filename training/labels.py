"""What the recognizer can learn from its training labels, and the vocabulary that they give."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable

from ..core.classes import Classes
from ..core.ctc import steps_needed
from ..core.errors import DatasetError
from ..datasets.phrases import word_frequencies
from ..recognizer.strips import MAX_WIDTH, STEP_PX
from ..recognizer.vocabulary import Vocabulary
from .task import Mixture

log = logging.getLogger(__name__)

# A word that makes up less of the training stream is left out. So one real label counts,
# and one random string among many synthetic ones does not.
MIN_LABEL_SHARE = 8e-6


def flaw_of(text: str, classes: Classes) -> str | None:
    """Why a label cannot be trained on, if it cannot."""
    if not classes.codec.table.keys() >= set(text):
        return "a character outside the alphabet"
    if 2 * len(text) * STEP_PX > MAX_WIDTH and steps_needed(classes.encode(text)) * STEP_PX > MAX_WIDTH:
        return "more letters than time steps"
    return None


def survey_labels(data: Mixture, classes: Classes) -> dict[str, float]:
    """Report the labels that will be skipped, and return the share of the training stream that each word has."""
    shares: defaultdict[str, float] = defaultdict(float)
    for store, weight in zip(data.stores, data.weights, strict=True):
        flaws: Counter[str] = Counter()
        share = weight / sum(data.weights) / len(store)
        for text in map(store.text, range(len(store))):
            if flaw := flaw_of(text, classes):
                flaws[flaw] += 1
            else:
                for word in text.split():
                    shares[word] += share
        summary = ", ".join(f"{count} with {flaw}" for flaw, count in flaws.items())
        if flaws.total() == len(store):
            raise DatasetError(f"{store.path}: no usable label: {summary}")
        if flaws:
            log.warning("%s: skipping labels: %s", store.path, summary)
    return shares


def build_vocabulary(label_shares: dict[str, float], languages: Iterable[str]) -> Vocabulary:
    """Each word at its highest frequency, among the training labels and in each language."""
    frequencies = {word: share for word, share in label_shares.items() if share >= MIN_LABEL_SHARE}
    for language in languages:
        for word, frequency in word_frequencies(language).items():
            frequencies[word] = max(frequency, frequencies.get(word, 0))
    return Vocabulary.from_frequencies(frequencies)
