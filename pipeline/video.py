"""Decoding and encoding video files."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from ..core.errors import InputError, cause_of
from ..core.image import Image

# Playlists are left out: FFmpeg would follow them to other files and to the network.
_CONTAINERS = "mov,matroska,avi,mpeg,mpegts,flv,asf,ogg"
_MISSING_SECONDS = 0.5  # a file that ends this long before its stated end has been cut short
_TIME_BASE = Fraction(1, 90_000)


@contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    try:
        container = av.open(str(path.absolute()), options={"format_whitelist": _CONTAINERS}, metadata_errors="ignore")
    except av.FFmpegError as error:
        cause = cause_of(error) if isinstance(error, OSError) else "not a video in a known format, or an unfinished one"
        raise InputError(f"{path}: {cause}") from error
    with container:
        if not container.streams.video:
            raise InputError(f"{path}: the file has no video stream")
        yield container


def decode_video(path: Path) -> Iterator[tuple[Image, float]]:
    """Each frame, upright and in RGB, with its time in seconds from the first."""
    with _opened(path) as container:
        stream = container.streams.video[0]
        interval = 1 / float(stream.guessed_rate or 25)
        count, start, time, reached = 0, None, -interval, 0.0
        try:
            for packet in container.demux():
                if packet.pts is not None and packet.time_base:
                    reached = max(reached, float((packet.pts + (packet.duration or 0)) * packet.time_base))
                for frame in stream.decode(packet) if packet.stream is stream else ():
                    # Some containers have no presentation times, or ones out of order.
                    stamp = frame.time or 0.0
                    start = stamp if start is None else start
                    time = stamp - start if stamp - start > time else time + interval
                    upright = np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90))
                    yield np.ascontiguousarray(upright), time
                    count += 1
        except av.FFmpegError as error:
            raise InputError(f"{path}: the video is damaged or cut short after {count} frames") from error
        stated = (container.duration or 0) / av.time_base
        if not count or 0 < reached < stated - max(_MISSING_SECONDS, 2 * interval):
            raise InputError(f"{path}: the video is cut short after {count} frames")


def stated_frame_count(path: Path) -> int:
    """0 where the file does not say, or cannot be opened."""
    try:
        with _opened(path) as container:
            stream = container.streams.video[0]
            return stream.frames or round((container.duration or 0) / av.time_base * (stream.guessed_rate or 0))
    except InputError:
        return 0


class VideoWriter:
    """An H.264 MP4 whose frames keep the times that they are given."""

    def __init__(self, path: Path, width: int, height: int) -> None:
        self._container = av.open(str(path.absolute()), "w", options={"movflags": "faststart"})
        self._stream = self._container.add_stream("libx264", options={"preset": "veryfast", "bf": "0"})
        self._stream.width, self._stream.height = width + width % 2, height + height % 2  # as 4:2:0 needs
        self._stream.pix_fmt = "yuv420p"
        self._stream.codec_context.time_base = _TIME_BASE

    def write(self, image: Image, time: float) -> None:
        frame = av.VideoFrame.from_ndarray(image, format="rgb24")
        frame.pts, frame.time_base = round(time / _TIME_BASE), _TIME_BASE
        self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._stream.encode())
