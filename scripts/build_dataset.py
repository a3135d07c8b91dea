"""`signreader build-dataset`."""

import argparse
import sys
from pathlib import Path

from signreader.datasets.build import VALIDATION_SHARE, build_dataset
from signreader.datasets.labels import FORMATS
from signreader.scripts.main import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, help="the folder of pictures")
    add("out", type=Path, help="gets the LMDBs train/ and validation/")
    add("--format", choices=FORMATS, required=True)
    add("--labels", type=Path, metavar="PATH", help="the folder of label files (default: beside the pictures)")
    add("--scenes", action="store_true", help="keep whole scenes for the detector, instead of cutting words")
    add(
        "--validation-share",
        type=float,
        default=VALIDATION_SHARE,
        metavar="P",
        help="of the pictures (default: %(default)s)",
    )
    add("--recuts", type=int, default=0, metavar="N", help="cut each training word N more times, as a detector might")
    add("--exclude", nargs="+", default=[], metavar="NAME", help="picture files to leave out")
    add("--seed", type=int, default=0, help="of the split")


def run(options: argparse.Namespace) -> int:
    report = build_dataset(
        options.source,
        options.out,
        FORMATS[options.format],
        options.labels or options.source,
        scenes=options.scenes,
        validation_share=options.validation_share,
        recuts=options.recuts,
        seed=options.seed,
        exclude=options.exclude,
    )
    for what, count in report.most_common():
        print(f"{count:8}  {what}")
    return 0


if __name__ == "__main__":
    sys.exit(main(["build-dataset", *sys.argv[1:]]))
