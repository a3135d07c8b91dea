"""How likely a word is to be really there and read right."""

import math

from ..core.orthography import fold
from ..recognizer.spelling import Spelling

# A logistic regression, fitted to the shipped models' words on the validation photos of
# ICDAR 2015 and Total-Text.
BIAS = -7.99
PER_READING_LOGIT = 0.52
PER_VOCABULARY_LOG_ODDS = 0.64
PER_LOG_LETTER = 2.57
PER_DETECTION_LOGIT = 0.70
MAX_LETTERS = 8  # a longer word is no more convincing


def word_confidence(spelling: Spelling, detection_score: float, prior_log_odds: float = 0) -> float:
    letters = min(max(len(fold(spelling.text)), 1), MAX_LETTERS)
    log_odds = (
        BIAS
        + PER_READING_LOGIT * _logit(spelling.probability)
        + PER_VOCABULARY_LOG_ODDS * math.log(spelling.odds)
        + PER_LOG_LETTER * math.log(letters)
        + PER_DETECTION_LOGIT * _logit(detection_score)
    )
    return 1 / (1 + math.exp(-log_odds - prior_log_odds))


def _logit(probability: float) -> float:
    probability = min(max(probability, 1e-6), 0.999)
    return math.log(probability / (1 - probability))
