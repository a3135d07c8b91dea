"""From photos and videos to signs."""

from ..core.errors import SignReaderError
from ..core.results import Failure, Result, Sign, SignTrack, Word
from .reader import SignReader

__all__ = ["Failure", "Result", "Sign", "SignReader", "SignReaderError", "SignTrack", "Word"]
