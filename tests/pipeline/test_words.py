import pytest

from signreader.core.polygon import box
from signreader.detector.decoding import Detection
from signreader.pipeline.confidence import word_confidence
from signreader.pipeline.fragments import joined_fragments
from signreader.pipeline.words import MIN_CONFIDENCE, read_words
from signreader.recognizer.crnn import SHIPPED, CrnnRecognizer
from signreader.recognizer.spelling import Spelling


def words_in(image, *boxes):
    detections = [Detection(box(*corners), 0.95) for corners in boxes]
    return read_words(image, detections, CrnnRecognizer.load(SHIPPED, "auto"), MIN_CONFIDENCE)


def test_only_pieces_that_touch_on_one_line_are_joined():
    corners = [(0, 0, 50, 20), (48, 1, 90, 21), (110, 0, 150, 20), (50, 20, 90, 40)]
    [joined] = joined_fragments([Detection(box(*own), 0.9) for own in corners])
    assert joined.outline.tolist() == [[0, 0], [90, 1], [90, 21], [0, 20]]


def test_a_word_found_in_halves_is_read_whole(bakery):
    assert [word.text for word in words_in(bakery, (58, 55, 185, 108), (185, 55, 320, 108))] == ["ΦΟΥΡΝΟΣ"]


def test_two_words_found_as_one_are_parted_at_their_gap(bakery):
    first, second = sorted(words_in(bakery, (100, 115, 282, 152)), key=lambda word: word.outline[0, 0])
    assert (first.text, second.text) == ("Ζεστό", "ψωμί")
    assert (first.outline[1, 0], second.outline[0, 0]) == pytest.approx((195, 195), abs=15)


def test_a_clear_name_in_no_list_is_trusted_and_a_doubtful_stroke_is_not():
    assert word_confidence(Spelling("Zorblax", 0.99, odds=1), 0.95) > 0.7
    assert word_confidence(Spelling("I", 0.6, odds=200), 0.8) < MIN_CONFIDENCE
