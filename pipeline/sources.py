"""Turning files and folders into frames."""

import os
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import InputError, cause_of
from ..core.image import Image, has_picture_suffix, load_pages
from ..core.results import Failure

VIDEO_SUFFIXES = {
    ".mp4",
    ".m4v",
    ".mov",
    ".3gp",
    ".mkv",
    ".webm",
    ".avi",
    ".mpg",
    ".mpeg",
    ".ts",
    ".mts",
    ".m2ts",
    ".flv",
    ".wmv",
    ".ogv",
}

Input = str | os.PathLike[str]


@dataclass(frozen=True)
class Frame:
    source: str
    image: Image
    index: int | None = None
    time: float | None = None  # seconds


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def is_media(path: Path) -> bool:
    return is_video(path) or has_picture_suffix(path)


def expand(inputs: Iterable[Input]) -> Iterator[str]:
    """Each file named, and the photos and videos below each folder, sorted. Hidden ones are passed over.

    A folder that gives nothing, or cannot be listed, stays in the list, so that reading it fails.
    """
    for path in inputs:
        yield from sorted(_media_below(os.fspath(path))) or [os.fspath(path)]


def _media_below(name: str) -> Iterator[str]:
    unlisted: list[OSError] = []
    for folder, folders, files in os.walk(name, onerror=unlisted.append):
        folders[:] = [below for below in folders if not below.startswith(".")]
        yield from (os.path.join(folder, file) for file in files if not file.startswith(".") and is_media(Path(file)))
    yield from (error.filename for error in unlisted)


def read_frames(inputs: Iterable[Input]) -> Generator[Frame | Failure, None, None]:
    """Every frame of every input, in order. A bad file gives the frames that it has, then a failure."""
    for name in expand(inputs):
        try:
            yield from _frames_of(name)
        except OSError as error:
            yield Failure(name, cause_of(error))
        except InputError as error:
            yield Failure(name, str(error).removeprefix(f"{Path(name)}: "))


def _frames_of(name: str) -> Iterator[Frame]:
    path = Path(name)
    if os.path.isdir(name):
        os.listdir(name)  # raises the cause, if that is why it gave nothing
        raise InputError("no photos or videos in this folder")
    if os.path.getsize(name) == 0 and path.is_file():
        raise InputError("the file is empty")
    if is_video(path):
        from .video import decode_video  # PyAV is slow to import

        yield from (Frame(name, image, index, time) for index, (image, time) in enumerate(decode_video(path)))
    else:
        yield from (Frame(name, image, index) for index, image in load_pages(path))


def count_frames(files: Iterable[str]) -> int | None:
    """About how many frames the files hold, or None where a video does not say."""
    counts = []
    for path in map(Path, files):
        if is_video(path):
            from .video import stated_frame_count

            counts.append(stated_frame_count(path))
        else:
            counts.append(1)
    return sum(counts) if all(counts) else None
