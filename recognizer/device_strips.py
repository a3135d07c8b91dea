"""Cutting the recognizer's input on the device that runs it, all strips of one width at once."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..core.image import Image
from ..core.polygon import Polygon, rails, resample
from .strips import HEIGHT, NOISE_FLOOR, framed

FINENESS = 2  # sampled so much finer and then averaged, against aliasing


def cut_on_device(grey: Image, *, device: torch.device) -> Callable[[Sequence[Polygon], int], Tensor]:
    """As `strips.cut_from`. The picture goes to the device once."""
    picture = torch.tensor(grey, device=device).float()[None, None]
    rows = (torch.arange(FINENESS * HEIGHT, device=device)[:, None, None] + 0.5) / (FINENESS * HEIGHT)

    def cut(outlines: Sequence[Polygon], width: int) -> Tensor:
        columns = (np.arange(FINENESS * width) + 0.5) / (FINENESS * width)
        edges = np.array([rails(resample(framed(outline), columns)) for outline in outlines])
        top, bottom = torch.tensor(2 * edges / grey.shape[::-1] - 1, dtype=torch.float32, device=device).split(1, dim=1)
        grid = (top + (bottom - top) * rows).flatten(0, 1)[None]  # the strips, one below the other
        fine = functional.grid_sample(picture, grid, padding_mode="border", align_corners=False)
        strips = functional.avg_pool2d(fine, FINENESS).view(-1, 1, HEIGHT, width)
        spread, mean = torch.std_mean(strips, dim=(2, 3), correction=0, keepdim=True)
        return (strips - mean) / (spread + NOISE_FLOOR)

    return cut
