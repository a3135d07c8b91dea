from concurrent.futures import ThreadPoolExecutor

import numpy as np
import PIL.ExifTags
import PIL.Image
import pytest

from signreader.core.image import encode_jpeg, rescale
from signreader.pipeline import Failure, SignReader


def texts(result):
    return [word.text for word in result.words]


@pytest.mark.parametrize("backend", ["opencv", "openvino"])
def test_the_example_is_read_exactly(example, example_signs, backend):
    assert {sign.text for sign in SignReader(backend=backend).read(example).signs} == example_signs


def test_a_path_bytes_an_array_and_a_pillow_image_read_alike(reader, bakery, tmp_path):
    picture, path = PIL.Image.fromarray(bakery), tmp_path / "a.png"
    picture.save(path)
    assert len({reader.read(source).words for source in (path, str(path), path.read_bytes(), bakery, picture)}) == 1


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_turned_text_is_read_from_its_own_top_left(reader, bakery, quarter_turns):
    [word] = [word for word in reader.read(np.rot90(bakery, quarter_turns)).words if word.text == "ΦΟΥΡΝΟΣ"]
    (x0, y0), (x1, y1) = word.polygon[:2]
    assert round(np.arctan2(y0 - y1, x1 - x0) / (np.pi / 2)) % 4 == quarter_turns


def test_lettering_that_fills_a_large_photo_is_read(reader, bakery):
    assert texts(reader.read(rescale(bakery[45:115, 40:340], 10))) == ["ΦΟΥΡΝΟΣ"]


@pytest.mark.parametrize("shape", [(1, 1, 3), (40, 20_000, 3), (480, 640, 3)])
def test_noise_of_any_shape_holds_no_text(reader, shape):
    assert reader.read(np.random.default_rng(0).integers(0, 255, shape, np.uint8)).words == ()


def test_threads_that_share_a_reader_get_their_own_results(reader, bakery):
    images = [bakery[:, :width] for width in (420, 200, 330, 120)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(reader.read, images * 2)) == [reader.read(image) for image in images] * 2


def test_threaded_results_equal_sequential_ones_in_input_order(reader, bakery, tmp_path, write_video):
    (tmp_path / "a.jpg").write_bytes(encode_jpeg(bakery))
    inputs = [write_video("v.mp4", [bakery] * 3), tmp_path / "missing.jpg", tmp_path / "a.jpg"]
    results = list(reader.read_all(inputs))
    assert results == list(reader.read_all(inputs, sequential=True))
    assert isinstance(results.pop(3), Failure)
    assert [(result.frame, texts(result)[0]) for result in results] == [(n, "ΦΟΥΡΝΟΣ") for n in (0, 1, 2, None)]


@pytest.mark.parametrize("orientation", [1, 6])
def test_a_huge_jpeg_is_decoded_smaller_and_its_outlines_are_in_the_originals_pixels(bakery, tmp_path, orientation):
    reader, large, exif = SignReader(model="fast"), rescale(bakery, 12), PIL.Image.Exif()
    exif[PIL.ExifTags.Base.Orientation] = orientation
    PIL.Image.fromarray(np.rot90(large, orientation // 6)).save(tmp_path / "a.jpg", exif=exif)
    [(result, image)], expected = reader.read_with_images(tmp_path / "a.jpg"), reader.read(large)
    assert (image.shape[1], result.width, result.height, texts(result)) == (2520, 5040, 2400, texts(expected))
    assert np.mean(result.words[0].polygon, 0) == pytest.approx(np.mean(expected.words[0].polygon, 0), rel=0.05)
    assert reader.read(tmp_path / "a.jpg") == result
