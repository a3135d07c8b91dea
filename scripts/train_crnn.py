"""`signreader train-crnn`."""

import argparse
import sys

from signreader.core.codec import read_alphabet
from signreader.recognizer.crnn import SHIPPED
from signreader.scripts.main import main
from signreader.scripts.options import add_language_arguments
from signreader.scripts.training_options import add_training_arguments, data_of, init_of, settings_of
from signreader.training.crnn_task import BATCH_SIZE, CrnnTask
from signreader.training.loop import Run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_training_arguments(parser, SHIPPED, BATCH_SIZE)
    add_language_arguments(parser)


def run(options: argparse.Namespace) -> int:
    alphabet = read_alphabet(options.alphabet)
    task = CrnnTask(alphabet, *data_of(options), init_of(options), options.languages, options.batch_size)
    Run(task, settings_of(options)).train()
    return 0


if __name__ == "__main__":
    sys.exit(main(["train-crnn", *sys.argv[1:]]))
