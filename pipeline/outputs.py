"""Where a run's results go, checked before anything is written."""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from ..core.errors import OptionError
from .live import is_live
from .sources import is_media, is_moving
from .subtitles import SUFFIXES
from .writers import JsonLinesWriter, SignPrinter, SubtitleWriter, TrackWriter, Writer

STANDARD_OUTPUT = Path("-")


@dataclass(frozen=True)
class Outputs:
    """With none of them, the signs are printed."""

    json: Path | None = None
    tracks: Path | None = None
    subtitles: Path | None = None
    annotate: Path | None = None
    protected: Sequence[Path] = ()  # files that the run reads beside its inputs

    def open(self, stack: ExitStack, names: Sequence[str], *, with_source: bool) -> list[Writer]:
        """The writers for a run over these inputs, which the stack closes."""
        self._check(names)
        writers: list[Writer] = []

        def opened(path: Path) -> TextIO:
            if path == STANDARD_OUTPUT:
                return sys.stdout
            # A file name that is not valid Unicode comes out as JSON escapes.
            return stack.enter_context(path.open("w", encoding="utf-8", errors="backslashreplace"))

        if self.annotate:
            from .annotation import AnnotationWriter  # its drawing modules are slow to import

            writers.append(AnnotationWriter(self.annotate))
        if self.json:
            writers.append(JsonLinesWriter(opened(self.json)))
        if self.tracks:
            writers.append(TrackWriter(opened(self.tracks)))
        if self.subtitles:
            writers.append(SubtitleWriter(opened(self.subtitles), self.subtitles.suffix.lower()))
        if not writers:
            writers.append(SignPrinter(sys.stdout, with_source=with_source, is_live=any(map(is_live, names))))
        return [stack.enter_context(closing(writer)) for writer in writers]

    def _check(self, names: Sequence[str]) -> None:
        files = [path for path in (self.json, self.tracks, self.subtitles) if path]
        if len({path.resolve() for path in files}) < len(files):
            raise OptionError("two outputs cannot share one file")
        for path in files:
            # The first test also catches `--json *.jpg`, where the first photo becomes the output.
            inputs = (name for name in [*names, *map(str, self.protected)] if os.path.exists(name))
            if is_media(path) or (path.exists() and any(map(path.samefile, inputs))):
                raise OptionError(f"{path}: results cannot be written over an input, a photo or a video")
        videos = sum(map(is_moving, names))
        if self.tracks and not videos:
            raise OptionError("--tracks lists the signs of videos, and no input is one")
        if self.subtitles and (videos != 1 or self.subtitles.suffix.lower() not in SUFFIXES):
            raise OptionError(f"--subtitles takes one video, and a file that ends in {' or '.join(SUFFIXES)}")
