"""Random changes of view and of picture quality, applied while training."""

import math
import os
import random

import cv2
import numpy as np

from ..core.image import Image, resize, to_grey
from ..core.polygon import box
from ..recognizer.strips import HEIGHT

os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"  # or importing it contacts the network
import albumentations

SHARP_HEIGHT_PX = 28  # a crop lower than this is taken to be degraded enough as it is


class CropAugmenter:
    """Makes a word crop look as the detector and a street camera would have delivered it."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._blur = albumentations.OneOf(
            [albumentations.MotionBlur(blur_limit=(3, 7)), albumentations.GaussianBlur(sigma_limit=(0.6, 1.5))], p=0.35
        )
        self._noise = albumentations.GaussNoise(std_range=(0.005, 0.035), p=0.25)
        self._compression = albumentations.ImageCompression(quality_range=(25, 85), p=0.35)
        for transform in (self._blur, self._noise, self._compression):
            transform.set_random_seed(rng.getrandbits(32))

    def __call__(self, strip: Image) -> Image:
        rng = self._rng
        is_sharp = len(strip) >= SHARP_HEIGHT_PX
        width = max(round(HEIGHT * strip.shape[1] / len(strip) * rng.uniform(0.85, 1.15)), 8)
        strip = self._reframe(resize(to_grey(strip), width, HEIGHT))
        if rng.random() < 0.3:
            strip = 255 - strip
        if rng.random() < 0.3:
            strip = cv2.LUT(strip, (np.linspace(0, 1, 256) ** math.exp(rng.uniform(-0.6, 0.6)) * 255).astype(np.uint8))
        if is_sharp:
            strip = self._blur(image=strip)["image"]
            if rng.random() < 0.4:
                shrink = rng.uniform(0.38, 0.8)
                strip = resize(strip, round(width * shrink), round(HEIGHT * shrink))
        return np.asarray(self._compression(image=self._noise(image=strip)["image"])["image"])

    def _reframe(self, strip: Image) -> Image:
        """Move each corner a little, as the detector's outlines miss the labelled ones."""
        height, width = strip.shape
        frame = box(0, 0, width, height)
        slips = np.array([self._rng.gauss(0, 0.055 * height) for _ in range(8)], np.float32).reshape(4, 2)
        warp = cv2.getPerspectiveTransform(frame + slips * np.float32(min(width / height, 1)), frame)
        return cv2.warpPerspective(strip, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)


class SceneAugmenter:
    """Changes a scene's colours and sharpness, and leaves its geometry alone."""

    def __init__(self, rng: random.Random) -> None:
        self._transform = albumentations.Compose(
            [
                albumentations.RandomBrightnessContrast(brightness_limit=0.2, contrast_limit=(-0.45, 0.3), p=0.7),
                albumentations.HueSaturationValue(hue_shift_limit=30, sat_shift_limit=30, val_shift_limit=0, p=0.3),
                albumentations.ChannelShuffle(p=0.15),
                albumentations.InvertImg(p=0.05),
                albumentations.MotionBlur(blur_limit=(3, 5), p=0.12),
            ],
            seed=rng.getrandbits(32),
        )

    def __call__(self, image: Image) -> Image:
        return np.asarray(self._transform(image=image)["image"])
