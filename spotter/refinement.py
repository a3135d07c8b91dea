"""PGNet's graph refinement module (GRM), in which each point of a word hears from the others."""

from itertools import pairwise

import torch
from torch import Tensor, nn

GRAPH_CHANNELS = (256, 256, 128, 64)  # the embedding, then each graph layer
DENSE_CHANNELS = 64


def graph_of(places: Tensor, is_real: Tensor) -> Tensor:
    """(N, T, T) affinities that fall with distance, normalised by degree. Padding has none."""
    x, y = places[..., :1], places[..., 1:]
    pairs = is_real @ is_real.transpose(1, 2)
    distances = ((x - x.transpose(1, 2)) ** 2 + (y - y.transpose(1, 2)) ** 2).sqrt() * pairs
    affinity = pairs - distances / (distances.amax(dim=(1, 2), keepdim=True) + 1e-6)
    root_degrees = (affinity.sum(dim=2, keepdim=True) + 1e-6).sqrt()
    graph: Tensor = affinity / root_degrees / root_degrees.transpose(1, 2)
    return graph


class _Branch(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.embedding = nn.Linear(inputs, GRAPH_CHANNELS[0])
        self.layers = nn.ModuleList(nn.Linear(2 * before, after) for before, after in pairwise(GRAPH_CHANNELS))

    def forward(self, inputs: Tensor, graph: Tensor) -> Tensor:
        nodes: Tensor = self.embedding(inputs)
        for layer in self.layers:
            nodes = layer(torch.cat([nodes, graph @ nodes], dim=2)).relu()
        return nodes


class GraphRefinement(nn.Module):
    def __init__(self, class_count: int, visual_channels: int) -> None:
        super().__init__()
        self.semantic, self.visual = _Branch(class_count), _Branch(visual_channels)
        self.dense = nn.Sequential(
            *(nn.Linear(2 * GRAPH_CHANNELS[-1], DENSE_CHANNELS), nn.ReLU()),
            *(nn.Linear(DENSE_CHANNELS, DENSE_CHANNELS), nn.ReLU()),
        )
        self.head = nn.Linear(DENSE_CHANNELS, class_count, bias=False)
        nn.init.zeros_(self.head.weight)  # so that training starts from the unrefined reading

    def forward(self, logits: Tensor, features: Tensor, places: Tensor, is_real: Tensor) -> Tensor:
        """What to add to the (N, T, classes) logits."""
        graph = graph_of(places, is_real)
        joined = torch.cat([self.semantic(logits.softmax(dim=2), graph), self.visual(features, graph)], dim=2)
        correction: Tensor = self.head(self.dense(joined))
        return correction
