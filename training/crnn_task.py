"""Training the recognizer."""

import random
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ..core.classes import BLANK, WORD_GAP, Classes
from ..core.codec import CharsetCodec
from ..core.ctc import steps_needed
from ..core.image import Image
from ..core.model_folder import ModelFolder, replace_file
from ..core.orthography import fold
from ..datasets.augmentation import CropAugmenter
from ..datasets.store import Store
from ..recognizer.crnn import CrnnRecognizer, load_classes
from ..recognizer.loss import ctc_loss
from ..recognizer.network import Crnn
from ..recognizer.strips import HEIGHT, STEP_PX, input_width, to_input
from ..recognizer.vocabulary import Vocabulary
from .export import as_backend, export, load_weights
from .labels import build_vocabulary, flaw_of, survey_labels
from .task import Batch, Mixture

RATE = 0.02
BATCH_SIZE = 120
GROUPS_PER_BATCH = 3  # each of one width, so that no time goes on padding


class _Example(NamedTuple):
    strip: Image
    label: NDArray[np.int64]
    case_known: bool

    @property
    def width(self) -> int:
        return input_width(self.strip)


class CrnnTask:
    def __init__(
        self,
        alphabet: str,
        data: Mixture,
        validation: Sequence[Store],
        init: ModelFolder | None,
        languages: Iterable[str] = (),
        batch_size: int = BATCH_SIZE,
    ) -> None:
        """Starts from the model folder `init`, or else from random weights."""
        self._data, self._validation, self._batch_size = data, validation, batch_size
        self._classes = Classes(CharsetCodec.from_alphabet(WORD_GAP + alphabet))
        self._vocabulary = build_vocabulary(survey_labels(data, self._classes), languages)
        self._other_case = torch.from_numpy(self._classes.other_case())
        self.network = Crnn(len(self._classes))
        if init:
            self._start_from(init)

    def _start_from(self, folder: ModelFolder) -> None:
        """Take over a model's weights, and its output rows for the characters that both alphabets have."""
        theirs, weights = load_classes(folder), load_weights(folder)
        rows, their_rows = [BLANK], [BLANK]
        for character in self._classes.codec.table.keys() & theirs.codec.table.keys():
            # A Greek letter that loses its Latin twin must take over what was learnt under that twin.
            learnt_as = character if character in self._classes.twins else theirs.merge_twins(character)
            rows.append(self._classes.own_class(character))
            their_rows.append(theirs.own_class(learnt_as))
        for name, ours in self.network.head.state_dict(prefix="head.").items():
            ours[rows] = weights[name][their_rows]
            weights[name] = ours
        self.network.load_state_dict(weights)

    def learning_rate(self, parameter_name: str) -> float:
        return RATE

    def _examples(self, rng: random.Random) -> Iterator[_Example]:
        augment = CropAugmenter(rng)
        while True:
            crop = Store.crop(*self._data.draw(rng))
            if not flaw_of(crop.text, self._classes):
                yield _Example(augment(crop.image), self._classes.encode(crop.text), crop.case_known)

    def batches(self, rng: random.Random) -> Iterator[Batch]:
        """Each batch is a run of (strips, labels, label lengths, case known), once for each group."""
        examples = self._examples(rng)
        while True:
            drawn = sorted((next(examples) for _ in range(self._batch_size)), key=lambda example: example.width)
            size = -(-len(drawn) // GROUPS_PER_BATCH)
            yield [tensor for start in range(0, len(drawn), size) for tensor in _collate(drawn[start : start + size])]

    def loss(self, batch: Batch) -> Tensor:
        losses = []
        for start in range(0, len(batch), 4):
            strips, *labels = batch[start : start + 4]
            logits = self.network(strips.contiguous(memory_format=torch.channels_last))
            losses.append(ctc_loss(logits, self._other_case.to(logits.device), *labels))
        return torch.cat(losses).mean()

    def validate(self, network: nn.Module) -> float | None:
        """The share of words read right, by letters and digits alone, and without the vocabulary's help."""
        recognizer = CrnnRecognizer(as_backend(network), self._classes, Vocabulary())
        right = []
        for store in self._validation:
            for crop in map(store.crop, range(len(store))):
                said = "".join(word.spelling.text for word in recognizer.read([crop.image])[0])
                right.append(fold(self._classes.merge_twins(said)) == fold(self._classes.merge_twins(crop.text)))
        return fmean(right) if right else None

    def export(self, network: nn.Module, folder: ModelFolder) -> None:
        axes = {"strips": {0: "batch", 3: "width"}, "logits": {0: "batch", 1: "steps"}}
        export(network, torch.zeros(1, 1, HEIGHT, 64), folder, axes)
        replace_file(folder.vocabulary, self._vocabulary.to_bytes())
        folder.write_description("recognizer", codec=self._classes.codec.table)


def _collate(group: Sequence[_Example]) -> Batch:
    """Bring a group, sorted by width, to one width that has enough time steps for every label."""
    needed = max(steps_needed(example.label) for example in group) * STEP_PX
    width = max(group[len(group) * 3 // 5].width, needed + -needed % 16)
    return [
        torch.from_numpy(to_input([example.strip for example in group], width)),
        torch.from_numpy(np.concatenate([example.label for example in group])),
        torch.tensor([len(example.label) for example in group]),
        torch.tensor([example.case_known for example in group]),
    ]
