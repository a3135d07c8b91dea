"""How Greek and Latin letters relate: scripts, look-alike twins, capitals and folding."""

import unicodedata
from functools import cache

GREEK = "GREEK"
# Letters that no type face tells apart.
LATIN_TWIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧΪΫοό", "ABEZHIKMNOPTYXÏŸoó", strict=True))
_DROP_TONOS = str.maketrans("άέήίόύώΐΰΆΈΉΊΌΎΏ", "αεηιουωϊϋΑΕΗΙΟΥΩ")


@cache
def script_of(character: str) -> str | None:
    """A letter's script, as its Unicode name begins (`GREEK`, `LATIN`, ...); None for a non-letter."""
    return unicodedata.name(character, "UNKNOWN").split()[0] if character.isalpha() else None


def to_capitals(text: str) -> str:
    """Capitals as sign writers set them: Greek drops its tonos, which `str.upper` keeps."""
    return text.translate(_DROP_TONOS).upper()


def fold(text: str) -> str:
    """Letters and digits alone, in capitals and without accents: the form in which words compare."""
    return "".join(character for character in unicodedata.normalize("NFD", text).upper() if character.isalnum())
