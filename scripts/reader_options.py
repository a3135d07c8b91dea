"""The options that make a reader."""

import argparse
from typing import Any

from signreader.core.backends import BACKENDS
from signreader.core.orthography import LANGUAGES
from signreader.pipeline import SignReader
from signreader.pipeline.models import MODELS
from signreader.pipeline.words import MIN_CONFIDENCE


def add_reader_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", choices=MODELS, help="default: accurate for photos, fast for video")
    add("--languages", default="", metavar="CODE,...", help=f"read only these, of {','.join(LANGUAGES)}")
    add(
        "--min-confidence",
        type=float,
        default=MIN_CONFIDENCE,
        metavar="P",
        help="drop less certain words (default: %(default)s)",
    )
    add("--threshold", type=float, metavar="P", help="on the detector's score map (default: the model's own)")
    add("--input-size", type=int, metavar="N", help="detect on about N x N pixels (default: the model's own)")
    add("--detector", metavar="PATH", help="a model folder, or an EAST network as .onnx or .pb")
    add("--recognizer", metavar="DIR", help="a model folder")
    add("--spotter", metavar="DIR", help="a PGNet's model folder")
    add(
        "--backend",
        choices=BACKENDS,
        default="auto",
        help="auto is the first that can run of cuda, openvino and opencv",
    )
    add("--detector-backend", choices=BACKENDS, help="for the detector alone")


def reader_of(options: argparse.Namespace, **more: Any) -> SignReader:
    names = "model languages min_confidence threshold input_size detector recognizer spotter backend detector_backend"
    return SignReader(**{name: getattr(options, name) for name in names.split()}, **more)
