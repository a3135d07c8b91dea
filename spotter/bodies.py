"""What PGNet's heads stand on. A body gives features for the shapes of words, and features for their letters."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..core.layers import conv_block, double
from ..core.maps import SPREAD_RGB
from ..core.towers import LETTER_CHANNELS, SHAPE_CHANNELS, ShapeTower, letter_tower
from .trunks import TRUNKS

PYRAMID_CHANNELS = 128
_GREY = [0.299, 0.587, 0.114]
_BLOCK_PX, _WINDOW_BLOCKS = 8, (3, 5)  # brightness and contrast are evened out over about one short word
_NOISE_FLOOR = 5.0  # grey levels


class TwinBody(ShapeTower):
    """EAST's tower beside the CRNN's, which lets both start from what those have learnt."""

    shape_channels, letter_channels = SHAPE_CHANNELS, LETTER_CHANNELS
    letter_row_px = 8

    def __init__(self) -> None:
        super().__init__()
        self.grey = nn.Conv2d(3, 1, 1, bias=False).requires_grad_(False)
        self.grey.weight.copy_(torch.tensor(_GREY).view(1, 3, 1, 1))
        self.convolutions = letter_tower()

    def letters(self, images: Tensor) -> Tensor:
        grey = self.grey(images).float()
        grey = grey - _local_mean(grey)
        features: Tensor = self.convolutions(grey / (1.2 * _local_mean(grey.abs()) + _NOISE_FLOOR))
        return features

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        return self.shapes(images), self.letters(images)


def _local_mean(grey: Tensor) -> Tensor:
    padding = tuple(side // 2 for side in _WINDOW_BLOCKS)
    means = functional.avg_pool2d(functional.avg_pool2d(grey, _BLOCK_PX), _WINDOW_BLOCKS, 1, padding, False, False)
    return functional.interpolate(means, scale_factor=float(_BLOCK_PX), mode="bilinear")


class PyramidBody(nn.Module):
    """The published body: an ImageNet trunk, merged three times into one set of features for all the heads."""

    shape_channels = letter_channels = PYRAMID_CHANNELS
    letter_row_px = 4

    def __init__(self, backbone: str) -> None:
        super().__init__()
        self.trunk = TRUNKS[backbone]()
        self.laterals = nn.ModuleList(conv_block(own, PYRAMID_CHANNELS, 1, relu=False) for own in self.trunk.channels)
        self.merges = nn.ModuleList(conv_block(PYRAMID_CHANNELS, PYRAMID_CHANNELS) for _ in range(3))
        self.spread = nn.Buffer(torch.from_numpy(SPREAD_RGB).view(1, 3, 1, 1).clone())

    def shapes(self, images: Tensor) -> Tensor:
        stages = [lateral(own) for lateral, own in zip(self.laterals, self.trunk(images / self.spread), strict=True)]
        merged: Tensor = stages.pop()
        for merge in self.merges:
            merged = merge(double(merged) + stages.pop())
        return merged

    letters = shapes

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        features = self.shapes(images)
        return features, features


def make_body(backbone: str) -> TwinBody | PyramidBody:
    return PyramidBody(backbone) if backbone in TRUNKS else TwinBody()
