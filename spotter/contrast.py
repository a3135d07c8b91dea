"""Evening out a picture's brightness and contrast over about one short word, as the CRNN's strips are."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_GREY = [0.299, 0.587, 0.114]
_BLOCK_PX, _WINDOW_BLOCKS = 8, (3, 5)
_NOISE_FLOOR = 5.0  # grey levels


class LocalContrast(nn.Module):
    """(N, 3, H, W) to (N, 1, H, W). A block's pixels are held as channels, which is four times as fast."""

    def __init__(self) -> None:
        super().__init__()
        to_grey = torch.einsum("c,ij->icj", torch.tensor(_GREY), torch.eye(_BLOCK_PX**2))
        self.to_blocks = nn.Buffer(to_grey.reshape(-1, 3, _BLOCK_PX, _BLOCK_PX), persistent=False)
        impulses = functional.interpolate(torch.eye(9).view(9, 1, 3, 3), scale_factor=_BLOCK_PX, mode="bilinear")
        shares = functional.pixel_unshuffle(impulses, _BLOCK_PX)[:, :, 1, 1]
        self.bilinear = nn.Buffer(shares.T.reshape(-1, 1, 3, 3), persistent=False)

    def forward(self, images: Tensor) -> Tensor:
        with torch.autocast(images.device.type, enabled=False):
            blocks = functional.conv2d(images, self.to_blocks, stride=_BLOCK_PX)
            blocks = blocks - self._local_mean(blocks)
            return functional.pixel_shuffle(blocks / (1.2 * self._local_mean(blocks.abs()) + _NOISE_FLOOR), _BLOCK_PX)

    def _local_mean(self, blocks: Tensor) -> Tensor:
        padding = tuple(side // 2 for side in _WINDOW_BLOCKS)
        means = functional.avg_pool2d(blocks.mean(1, keepdim=True), _WINDOW_BLOCKS, 1, padding, False, False)
        return functional.conv2d(functional.pad(means, (1, 1, 1, 1), mode="replicate"), self.bilinear)
