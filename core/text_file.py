"""Reading the text files that users write: alphabets, labels and word lists."""

import unicodedata
from pathlib import Path

from .errors import InputError, cause_of


def read_text(path: Path) -> str:
    """The content of a UTF-8 file, without its BOM and with accents composed (NFC)."""
    try:
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {cause_of(error)}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from error
    return unicodedata.normalize("NFC", text)
