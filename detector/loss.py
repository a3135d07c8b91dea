"""EAST's training loss."""

import torch
from torch import Tensor

NEGATIVES_PER_POSITIVE = 3
ANGLE_WEIGHT = 2.0
DISTANCE_WEIGHT = 2.0


def east_loss(
    score_map: Tensor, geometry: Tensor, true_score: Tensor, cares: Tensor, true_geometry: Tensor, weights: Tensor
) -> Tensor:
    """Predictions are as the network gives them; the rest are batched `Targets`."""
    return _score_loss(score_map[:, 0], true_score, cares, weights) + _geometry_loss(geometry, true_geometry, weights)


def _score_loss(scores: Tensor, truth: Tensor, cares: Tensor, weights: Tensor) -> Tensor:
    """Dice, plus cross-entropy over the text cells and the hardest of the others."""
    positives = truth.sum().clamp(min=16)
    balanced = weights * positives / weights.sum().clamp(min=1e-6)
    background = (1 - truth) * cares
    missed = -(balanced * (scores + 1e-6).log()).sum()
    false_alarms = -(background * (1 - scores + 1e-6).log()).flatten()
    hard_count = min(int(positives) * NEGATIVES_PER_POSITIVE, len(false_alarms))
    entropy = (missed + false_alarms.topk(hard_count, sorted=False).values.sum()) / (positives + hard_count)
    found = (balanced * scores).sum()
    dice = 1 - 2 * found / (found + (background * scores).sum() + positives)
    return 2 * entropy + dice


def _geometry_loss(geometry: Tensor, truth: Tensor, weights: Tensor) -> Tensor:
    """Relative error of each distance, so that an edge is learnt best by the cells nearest to it."""
    core = weights > 0
    said, true, weights = geometry.permute(0, 2, 3, 1)[core], truth.permute(0, 2, 3, 1)[core], weights[core]
    slack = 0.1 * torch.minimum(true[:, 0] + true[:, 2], true[:, 1] + true[:, 3])[:, None]
    distance_error = ((said[:, :4] + slack) / (true[:, :4] + slack)).log().abs().mean(dim=1)
    errors = DISTANCE_WEIGHT * distance_error + ANGLE_WEIGHT * (said[:, 4] - true[:, 4]).abs()
    return (errors * weights).sum() / weights.sum().clamp(min=1e-6)
