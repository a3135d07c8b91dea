"""`signreader read`."""

import argparse
import sys
from pathlib import Path
from typing import get_args

from signreader.core.backends import BACKENDS
from signreader.detector.east import DetectorSettings
from signreader.pipeline import SignReader
from signreader.pipeline.assembly import Shape
from signreader.pipeline.batch import read_to_outputs
from signreader.pipeline.words import MIN_CONFIDENCE
from signreader.scripts.main import FAILED, main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="a photo, a video or a folder of them")
    add("--json", type=Path, metavar="FILE", help="write one JSON line per photo or frame; - is standard output")
    add("--annotate", type=Path, metavar="DIR", help="save copies with the words drawn on them")
    add("--shape", choices=get_args(Shape), default="trapezoid", help="of the outlines (default: %(default)s)")
    add(
        "--min-confidence",
        type=float,
        default=MIN_CONFIDENCE,
        metavar="P",
        help="drop less certain words (default: %(default)s)",
    )
    add(
        "--threshold",
        type=float,
        default=DetectorSettings.threshold,
        metavar="P",
        help="on the detector's score map (default: %(default)s)",
    )
    add(
        "--input-size",
        type=int,
        default=DetectorSettings.input_size,
        metavar="N",
        help="detect on about N x N pixels (default: %(default)s)",
    )
    add("--detector", metavar="PATH", help="a model folder, or an EAST network as .onnx or .pb")
    add("--recognizer", metavar="DIR", help="a model folder")
    add("--backend", choices=BACKENDS, default="auto", help="auto is openvino where installed, else opencv")
    add("--detector-backend", choices=BACKENDS, help="for the detector alone")
    add("--sequential", action="store_true", help="run the stages one after another, without threads")


def run(options: argparse.Namespace) -> int:
    reader = SignReader(
        detector=options.detector,
        recognizer=options.recognizer,
        backend=options.backend,
        detector_backend=options.detector_backend,
        shape=options.shape,
        threshold=options.threshold,
        input_size=options.input_size,
        min_confidence=options.min_confidence,
    )
    failures = read_to_outputs(reader, options.inputs, options.json, options.annotate, sequential=options.sequential)
    return FAILED if failures else 0


if __name__ == "__main__":
    sys.exit(main(["read", *sys.argv[1:]]))
