"""OpenCV's EAST contract, which every detector network follows.

Input: (batch, 3, height, width) RGB less `MEAN_RGB`, with sides in multiples of 32.
Outputs, at stride 4, where cell (x, y) is pixel (4x, 4y): a score map (one probability) and a
geometry map (distances in pixels to the top, right, bottom and left edge, then the angle in
radians, positive rising to the right).
"""

import numpy as np
from numpy.typing import NDArray

from ..core.image import Image

MEAN_RGB = np.array([123.68, 116.78, 103.94], np.float32)
STRIDE = 4
SIDE_MULTIPLE = 32


def to_input(image: Image) -> NDArray[np.float32]:
    """(height, width, 3) RGB to (3, padded height, padded width), padded right and below."""
    height, width = image.shape[:2]
    planes = np.zeros((3, height + -height % SIDE_MULTIPLE, width + -width % SIDE_MULTIPLE), np.float32)
    np.subtract(image.transpose(2, 0, 1), MEAN_RGB[:, None, None], out=planes[:, :height, :width])
    return planes
