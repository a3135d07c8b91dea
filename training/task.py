"""What the training loop needs to know about a model."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from torch import Tensor, nn

from ..core.model_folder import ModelFolder
from ..datasets.store import Store

Batch = list[Tensor]


class Task(Protocol):
    @property
    def network(self) -> nn.Module: ...

    def learning_rate(self, parameter_name: str) -> float:
        """The peak rate that Muon should use for this parameter."""

    def batches(self, rng: random.Random) -> Iterator[Batch]:
        """An endless stream of training batches."""

    def loss(self, batch: Batch) -> Tensor: ...

    def validate(self, network: nn.Module) -> float | None:
        """A score from 0 to 1, where higher is better, or None without validation data."""

    def export(self, network: nn.Module, folder: ModelFolder) -> None: ...


@dataclass(frozen=True)
class Mixture:
    """LMDBs that are drawn from in proportion to their weights, whatever their sizes."""

    stores: Sequence[Store]
    weights: Sequence[float]

    def draw(self, rng: random.Random) -> tuple[Store, int]:
        store = rng.choices(self.stores, self.weights)[0]
        return store, rng.randrange(len(store))
