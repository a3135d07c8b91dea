"""Results as text: printed signs and JSON Lines."""

import json
from typing import Protocol, TextIO

from ..core.image import Image
from ..core.results import Failure, Result


class Writer(Protocol):
    def write(self, outcome: Result | Failure, image: Image | None) -> None: ...


class JsonLinesWriter:
    """One whole line for each outcome, flushed, so that the file is valid whenever the run ends."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def write(self, outcome: Result | Failure, image: Image | None) -> None:
        self._file.write(json.dumps(outcome.to_record(), ensure_ascii=False) + "\n")
        self._file.flush()


class SignPrinter:
    """One sign a line, after its file (if asked) and its time (in a video), parted by tabs.

    In a video, a sign is printed again only once it has been out of view for a while.
    """

    FORGET_SECONDS = 2.0

    def __init__(self, file: TextIO, *, with_source: bool) -> None:
        self._file, self._with_source = file, with_source
        self._last_seen: dict[str, float] = {}

    def write(self, outcome: Result | Failure, image: Image | None) -> None:
        if isinstance(outcome, Failure):
            return
        texts = [sign.text for sign in outcome.signs]
        columns = [outcome.source] if self._with_source else []
        if outcome.time is not None:
            since = outcome.time - self.FORGET_SECONDS
            recent = {text: time for text, time in self._last_seen.items() if time > since and outcome.frame}
            self._last_seen = recent | dict.fromkeys(texts, outcome.time)
            texts = [text for text in texts if text not in recent]
            columns.append(f"{outcome.time:.2f}")
        self._file.write("".join("\t".join([*columns, text]) + "\n" for text in texts))
        self._file.flush()
