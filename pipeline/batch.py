"""Reading many inputs into the chosen outputs, with progress and a line for each failure."""

import logging
import os
import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing

from ..core.results import Failure
from .flows import Outcome
from .frames import Input
from .outputs import Outputs
from .reader import SignReader
from .sources import count_frames, expand

log = logging.getLogger(__name__)


def read_to_outputs(
    reader: SignReader, inputs: Sequence[Input], outputs: Outputs, *, every: int = 1, sequential: bool = False
) -> int:
    """Returns how many inputs failed."""
    names = list(expand(inputs))
    failures = 0
    with ExitStack() as stack:
        writers = outputs.open(stack, names, with_source=len(inputs) > 1 or any(map(os.path.isdir, inputs)))
        outcomes: Iterator[Outcome]
        outcomes = stack.enter_context(closing(reader.read_with_images(names, every=every, sequential=sequential)))
        if sys.stderr.isatty() and (total := count_frames(names, every)) != 1:
            outcomes = stack.enter_context(closing(_with_progress(outcomes, total)))
        for outcome, image in outcomes:
            if isinstance(outcome, Failure):
                failures += 1
                log.error("%s: %s", outcome.source, outcome.error)
            for writer in writers:
                writer.write(outcome, image)
    return failures


def _with_progress(outcomes: Iterable[Outcome], total: int | None) -> Generator[Outcome, None, None]:
    """The bar is out of the way while each outcome is written."""
    from tqdm import tqdm  # slow to import

    with tqdm(total=total, unit="frame", leave=False) as bar:
        for outcome in outcomes:
            with tqdm.external_write_mode():
                yield outcome
            bar.update()
