"""The building blocks that the PyTorch networks share. Reading never imports this."""

from torch import Tensor, nn
from torch.nn import functional


def conv_block(
    inputs: int, outputs: int, kernel: int = 3, stride: int | tuple[int, int] = 1, *, groups: int = 1, relu: bool = True
) -> nn.Sequential:
    """Convolution, batch normalisation and, unless turned off, ReLU."""
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), *([nn.ReLU(inplace=True)] if relu else []))


def double(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)
