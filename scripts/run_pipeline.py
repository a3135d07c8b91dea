"""`signreader read`."""

import argparse
import sys
from pathlib import Path
from typing import get_args

from signreader.pipeline.assembly import Shape
from signreader.pipeline.batch import read_to_outputs
from signreader.pipeline.outputs import Outputs
from signreader.scripts.main import FAILED, main
from signreader.scripts.options import positive_count
from signreader.scripts.reader_options import add_reader_arguments, reader_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a photo, a video, a folder of them, a camera's number or a stream's URL",
    )
    add("--json", type=Path, metavar="FILE", help="write one JSON line per photo or frame; - is standard output")
    add("--tracks", type=Path, metavar="FILE", help="write one JSON line per sign of a video")
    add("--subtitles", type=Path, metavar="FILE", help="write a video's signs as .srt or .vtt")
    add("--annotate", type=Path, metavar="DIR", help="save copies with the words drawn on them")
    add("--shape", choices=get_args(Shape), default="trapezoid", help="of the outlines (default: %(default)s)")
    add("--lexicon", type=Path, metavar="FILE", help="words to expect; they win where the picture allows")
    add("--every", type=positive_count, default=1, metavar="N", help="read only each Nth frame of a video")
    add_reader_arguments(parser)
    add("--sequential", action="store_true", help="run the stages one after another, without threads")


def run(options: argparse.Namespace) -> int:
    reader = reader_of(options, shape=options.shape, lexicon=options.lexicon)
    protected = [options.lexicon] if options.lexicon else []
    outputs = Outputs(options.json, options.tracks, options.subtitles, options.annotate, protected)
    failures = read_to_outputs(reader, options.inputs, outputs, every=options.every, sequential=options.sequential)
    return FAILED if failures else 0


if __name__ == "__main__":
    sys.exit(main(["read", *sys.argv[1:]]))
