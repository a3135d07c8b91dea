"""Reading many inputs into the chosen outputs, with progress and a line for each failure."""

import logging
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from tqdm import tqdm

from ..core.errors import OptionError
from ..core.results import Failure
from .annotation import AnnotationWriter
from .reader import SignReader
from .sources import Input, count_frames, expand, is_media
from .writers import JsonLinesWriter, SignPrinter, Writer

log = logging.getLogger(__name__)

STANDARD_OUTPUT = Path("-")


def read_to_outputs(
    reader: SignReader,
    inputs: Sequence[Input],
    json_file: Path | None = None,
    annotation_folder: Path | None = None,
    *,
    sequential: bool = False,
) -> int:
    """Write JSON Lines and annotated copies, or print the signs if neither is asked for.

    Returns how many inputs failed.
    """
    files = list(expand(inputs))
    failures = 0
    with ExitStack() as stack:
        writers: list[Writer] = []
        if json_file and json_file != STANDARD_OUTPUT:
            _check_not_an_input(json_file, files)
        if annotation_folder:
            writers.append(stack.enter_context(AnnotationWriter(annotation_folder)))
        if json_file == STANDARD_OUTPUT:
            writers.append(JsonLinesWriter(sys.stdout))
        elif json_file:
            # A file name that is not valid Unicode comes out as JSON escapes.
            file = stack.enter_context(json_file.open("w", encoding="utf-8", errors="backslashreplace"))
            writers.append(JsonLinesWriter(file))
        if not writers:
            writers.append(SignPrinter(sys.stdout, with_source=len(inputs) > 1 or any(map(os.path.isdir, inputs))))
        total = count_frames(files) if sys.stderr.isatty() else 1
        bar = stack.enter_context(tqdm(total=total, unit="frame", leave=False, disable=total == 1))
        for outcome, image in stack.enter_context(closing(reader.read_with_images(files, sequential=sequential))):
            with tqdm.external_write_mode():
                if isinstance(outcome, Failure):
                    failures += 1
                    log.error("%s: %s", outcome.source, outcome.error)
                for writer in writers:
                    writer.write(outcome, image)
            bar.update()
    return failures


def _check_not_an_input(output: Path, files: Sequence[str]) -> None:
    """Also catches `--json *.jpg`, where the first photo becomes the output."""
    if is_media(output) or (output.exists() and any(os.path.exists(file) and output.samefile(file) for file in files)):
        raise OptionError(f"{output}: results cannot be written over an input, a photo or a video")
