"""The one image loader, and resizing."""

import io
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
import PIL.ExifTags
import PIL.Image
import PIL.ImageOps
import PIL.ImageSequence
import pillow_heif
from numpy.typing import NDArray

from .errors import InputError, cause_of

Image: TypeAlias = NDArray[Any]  # uint8: (height, width, 3) RGB, or (height, width) grey
Size: TypeAlias = tuple[int, int]  # width and height
ImageSource: TypeAlias = str | os.PathLike[str] | bytes | NDArray[Any] | PIL.Image.Image

_PAGED_FORMATS = {"TIFF", "GIF", "WEBP", "PNG"}  # a JPEG's or HEIC's further pictures are previews and depth maps
_UNREADABLE = (OSError, EOFError, ValueError, TypeError, SyntaxError, RuntimeError, PIL.Image.DecompressionBombError)

pillow_heif.register_heif_opener()


def load_image(source: ImageSource, *, upright: bool = True) -> Image:
    """The RGB pixels of a file, encoded bytes, an array (RGB, RGBA or grey) or a Pillow image.

    EXIF rotation is applied, unless `upright` is off.
    """
    with _opened(source) as picture:
        return _pixels(picture, upright)


def load_reduced(source: ImageSource, least_pixels: float) -> tuple[Image, Size]:
    """As `load_image`, with the full size. A large JPEG is decoded at a half, a quarter or an eighth of it."""
    with _opened(source) as picture:
        return _reduced(picture, math.inf if picture is source else least_pixels)


def load_pages(path: Path, least_pixels: float = math.inf) -> Iterator[tuple[int | None, Image, Size]]:
    """Every page or animation frame of a file, with its index. A file of one picture has no index."""
    with _opened(path) as picture:
        if picture.format in _PAGED_FORMATS and getattr(picture, "is_animated", False):
            pages = PIL.ImageSequence.Iterator(picture)
            yield from ((index, *_reduced(page, least_pixels)) for index, page in enumerate(pages))
        else:
            yield None, *_reduced(picture, least_pixels)


def _reduced(picture: PIL.Image.Image, least_pixels: float) -> tuple[Image, Size]:
    width, height = picture.size
    scale = math.sqrt(least_pixels / max(width * height, 1))
    is_reduced = scale <= 0.5 and picture.draft(None, (math.ceil(width * scale), math.ceil(height * scale)))
    image = _pixels(picture, upright=True)
    if not is_reduced:
        return image, (image.shape[1], len(image))
    is_on_its_side = picture.getexif().get(PIL.ExifTags.Base.Orientation) in (5, 6, 7, 8)
    return image, (height, width) if is_on_its_side else (width, height)


def has_picture_suffix(path: Path) -> bool:
    return PIL.Image.registered_extensions().get(path.suffix.lower()) in PIL.Image.OPEN


def pictures_in(folder: Path) -> list[Path]:
    """The picture files below a folder, sorted."""
    return sorted(path for path in folder.rglob("[!.]*") if has_picture_suffix(path))


def name_of(source: ImageSource) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "<image>"


@contextmanager
def _opened(source: ImageSource) -> Iterator[PIL.Image.Image]:
    """Pillow decodes lazily, so its errors are translated for as long as the picture is in use."""
    try:
        if isinstance(source, PIL.Image.Image):
            yield source
        elif isinstance(source, np.ndarray):
            if source.dtype not in (np.uint8, np.uint16) or not source.size:
                raise ValueError(f"expected an array of uint8 pixels, not {source.dtype} of shape {source.shape}")
            yield PIL.Image.fromarray(source)
        else:
            with PIL.Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as picture:
                yield picture
    except PIL.UnidentifiedImageError as error:
        raise InputError(f"{name_of(source)}: not a picture in a known format") from error
    except _UNREADABLE as error:
        raise InputError(f"{name_of(source)}: {cause_of(error)}") from error


def _pixels(picture: PIL.Image.Image, upright: bool) -> Image:
    picture.load()
    if upright and picture.getexif().get(PIL.ExifTags.Base.Orientation, 1) != 1:  # spares a copy
        picture = PIL.ImageOps.exif_transpose(picture)
    if picture.mode.startswith(("I", "F")):  # deep grey, which `convert` would clip to white
        levels = np.asarray(picture, np.float32)
        picture = PIL.Image.fromarray(cv2.convertScaleAbs(levels, alpha=255 / (levels.max() or 1)))
    if picture.has_transparency_data:
        picture = _on_contrasting_ground(picture.convert("RGBA"))
    return np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB"))


def _on_contrasting_ground(picture: PIL.Image.Image) -> PIL.Image.Image:
    """Light artwork goes on black and dark artwork on white, so that neither vanishes."""
    brightness = cv2.mean(np.asarray(picture.convert("L")), np.asarray(picture.getchannel("A")))[0]
    return PIL.Image.alpha_composite(
        PIL.Image.new("RGBA", picture.size, "black" if brightness > 127 else "white"), picture
    )


def resize(image: Image, width: int, height: int) -> Image:
    """Resize without aliasing."""
    shrinks = width * height < image.shape[0] * image.shape[1]
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def rescale(image: Image, scale: float, *, quickly: bool = False) -> Image:
    """`quickly` halves while that is not too much, and then interpolates, which aliases a little."""
    width, height = (max(round(side * scale), 1) for side in image.shape[1::-1])
    while quickly and 2 * width <= image.shape[1] and 2 * height <= len(image):
        image = cv2.resize(image, (image.shape[1] // 2, len(image) // 2))
    if image.shape[:2] == (height, width):
        return image
    return cv2.resize(image, (width, height)) if quickly else resize(image, width, height)


def to_grey(image: Image) -> Image:
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def encode_jpeg(image: Image, quality: int = 95) -> bytes:
    encoded = io.BytesIO()
    PIL.Image.fromarray(image).save(encoded, "JPEG", quality=quality)
    return encoded.getvalue()
