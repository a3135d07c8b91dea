"""`signreader synthesize`."""

import argparse
import sys
from pathlib import Path

from signreader.core.codec import read_alphabet
from signreader.datasets.synthesis import synthesize
from signreader.scripts.main import main
from signreader.scripts.options import add_language_arguments, positive_count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("out", type=Path, help="the LMDB to write")
    add("--count", type=positive_count, required=True, metavar="N")
    add("--fonts", type=Path, required=True, metavar="DIR", help="searched for .ttf and .otf files")
    add("--backgrounds", type=Path, required=True, metavar="DIR", help="photos, best without text")
    add("--scenes", action="store_true", help="render whole scenes for the detector, instead of words")
    add("--seed", type=int, default=0)
    add_language_arguments(parser)


def run(options: argparse.Namespace) -> int:
    synthesize(
        options.out,
        options.count,
        read_alphabet(options.alphabet),
        options.fonts,
        options.backgrounds,
        scenes=options.scenes,
        languages=options.languages,
        seed=options.seed,
    )
    return 0


if __name__ == "__main__":
    sys.exit(main(["synthesize", *sys.argv[1:]]))
