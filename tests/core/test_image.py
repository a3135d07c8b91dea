import numpy as np
import PIL.Image
import pytest

from signreader.core.errors import InputError
from signreader.core.image import load_image, load_pages

STORED_AS = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    7: "TRANSVERSE",
    8: "ROTATE_270",
}


def difference(first, second):
    return np.abs(first.astype(int) - second).mean()


@pytest.mark.parametrize("suffix", ["jpg", "tiff", "heic"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_exif_rotation_is_applied_to_paths_bytes_and_pillow_images(tmp_path, bakery, orientation, suffix):
    exif, path = PIL.Image.Exif(), tmp_path / f"Φούρνος.{suffix}"
    exif[0x0112] = orientation
    PIL.Image.fromarray(bakery[:64, :96]).transpose(PIL.Image.Transpose[STORED_AS[orientation]]).save(
        path, exif=exif.tobytes()
    )
    with PIL.Image.open(path) as opened:
        assert all(difference(load_image(source), bakery[:64, :96]) < 5 for source in (path, path.read_bytes(), opened))


@pytest.mark.parametrize(
    ("suffix", "mode"), [("jpg", "CMYK"), ("png", "P"), ("png", "RGBA"), ("webp", "RGB"), ("bmp", "RGB")]
)
def test_colour_modes_give_the_same_picture(tmp_path, bakery, suffix, mode):
    PIL.Image.fromarray(bakery).convert(mode, palette=PIL.Image.Palette.ADAPTIVE).save(tmp_path / f"a.{suffix}")
    assert difference(load_image(tmp_path / f"a.{suffix}"), bakery) < 5


def test_sixteen_bit_grey_does_not_turn_white(tmp_path):
    PIL.Image.fromarray(np.array([[0, 100 * 257, 65535]], np.uint16)).save(tmp_path / "a.png")
    assert load_image(tmp_path / "a.png")[0, :, 0].tolist() == [0, 100, 255]


@pytest.mark.parametrize("ink", [0, 255])
def test_lettering_on_transparency_stays_visible(ink):
    artwork = np.array([[[ink, ink, ink, 255], [ink, ink, ink, 0]]], np.uint8)
    assert load_image(artwork)[0, :, 0].tolist() == [ink, 255 - ink]


def test_every_page_of_a_tiff_is_loaded(tmp_path):
    first, *rest = (PIL.Image.new("L", (4, 4), level) for level in (10, 20, 30))
    first.save(tmp_path / "a.tiff", save_all=True, append_images=rest)
    assert [(page.page, page.image[0, 0, 0]) for page in load_pages(tmp_path / "a.tiff")] == [(0, 10), (1, 20), (2, 30)]


@pytest.mark.parametrize(
    "source",
    [b"", b"notes", np.zeros((4, 4), np.float32), np.zeros((0, 4, 3), np.uint8), np.zeros((3, 9, 9), np.uint8)],
)
def test_what_is_not_a_picture_is_refused(source):
    with pytest.raises(InputError):
        load_image(source)
