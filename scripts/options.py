"""Options that several commands share."""

import argparse
import re
from pathlib import Path

from signreader.datasets.phrases import LANGUAGE_SHARES
from signreader.recognizer.crnn import SHIPPED_ALPHABET


def weighted(text: str) -> tuple[str, float]:
    """`NAME` or `NAME=WEIGHT`."""
    match = re.fullmatch(r"(.+)=(\d*\.?\d+)", text)
    name, weight = (match[1], float(match[2])) if match else (text, 1.0)
    if not weight:
        raise argparse.ArgumentTypeError(f"{text}: a weight must be above 0")
    return name, weight


def positive_number(text: str) -> float:
    if not float(text) > 0:
        raise argparse.ArgumentTypeError(f"{text} is not above 0")
    return float(text)


def positive_count(text: str) -> int:
    return int(positive_number(str(int(text))))


def add_language_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--alphabet", type=Path, default=SHIPPED_ALPHABET, metavar="FILE", help="default: the shipped model's"
    )
    parser.add_argument(
        "--languages",
        type=lambda text: dict(map(weighted, text.split(","))),
        default=LANGUAGE_SHARES,
        metavar="CODE[=WEIGHT],...",
        help=f"whose word lists are used (default: {','.join(LANGUAGE_SHARES)})",
    )
