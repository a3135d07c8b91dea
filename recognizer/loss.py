"""The CRNN's training loss."""

import torch
from torch import Tensor
from torch.nn import functional

from ..core.classes import BLANK


def ctc_loss(logits: Tensor, other_case: Tensor, labels: Tensor, lengths: Tensor, case_known: Tensor) -> Tensor:
    """Each sample's CTC loss, in which either case counts as right where the label's is not known.

    `logits` is (N, steps, classes), `other_case` (classes,), and `labels` the N labels end to end.
    """
    scores = logits.transpose(0, 1).float().log_softmax(dim=2)
    has_other = other_case != torch.arange(len(other_case), device=other_case.device)
    scores = torch.where(~case_known[:, None] & has_other, torch.logaddexp(scores, scores[..., other_case]), scores)
    loss = functional.ctc_loss(scores, labels, torch.full_like(lengths, len(scores)), lengths, BLANK, reduction="none")
    # PyTorch's gradient counts on a softmax right before it, and adds exp(scores) to the true one.
    surplus = scores.exp().sum(dim=(0, 2))
    return (loss - surplus + surplus.detach()) / (lengths + 2).sqrt()
