"""Keeping text as text in a CSV file that a spreadsheet program will open."""

import re

GUARD = "'"
_PLAIN = re.compile(r"[^\W\d_]|\.{0,2}/")  # the start of a word or of a path
_CONVERTIBLE = re.compile(r"(?i)true|false|[^\W\d_]+[\s./-]*\d[\d\s,./:-]*([ap]m)?")  # as `March 5` would be


def guard_cell(text: str) -> str:
    """Mark whatever could be taken for a formula, a number, a date or a truth value."""
    return text if _PLAIN.match(text) and not _CONVERTIBLE.fullmatch(text) else GUARD + text


def unguard_cell(cell: str) -> str:
    return cell.removeprefix(GUARD)
