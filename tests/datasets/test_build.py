import lmdb
import numpy as np
import PIL.Image
import pytest

from signreader.core.errors import DatasetError, InputError
from signreader.core.image import encode_jpeg
from signreader.datasets.build import build_dataset
from signreader.datasets.labels import FORMATS
from signreader.datasets.samples import Crop
from signreader.datasets.store import Store, StoreWriter

QUAD = "10,10,90,10,90,30,10,30"


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    for number in range(5):
        PIL.Image.new("RGB", (100, 60)).save(folder / f"{number}.jpg")
        lines = f"\ufeff{QUAD},{number}cafe\u0301\r\n\r\n{QUAD},{number},50\r\n{QUAD},###\r\n"
        (folder / f"gt_{number}.txt").write_bytes(lines.encode())
    return folder


def labels_in(path):
    store = Store(path)
    return [store.text(index) for index in range(len(store))]


def test_every_word_is_accounted_for_and_no_photo_is_on_both_sides(photos, tmp_path):
    report = build_dataset(photos, tmp_path / "out", FORMATS["icdar2015"], photos)
    assert report == {"train": 8, "validation": 2, "skipped: regions marked as don't care": 5}
    first, second = labels_in(tmp_path / "out/validation")
    assert (first[1:], second) == ("café", f"{first[0]},50")
    assert first not in labels_in(tmp_path / "out/train")


def test_scenes_keep_their_outlines_and_dont_care_regions(photos, tmp_path):
    build_dataset(photos, tmp_path / "out", FORMATS["icdar2015"], photos, scenes=True, validation_share=0)
    words = Store(tmp_path / "out/train").scene(0).words
    assert [word.text for word in words] == ["0café", "0,50", None]
    assert words[0].outline.tolist() == [[10, 10], [90, 10], [90, 30], [10, 30]]


def test_total_text_labels_fit_the_stored_pixels_and_their_case_is_not_trusted(tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    PIL.Image.new("RGB", (100, 60)).save(tmp_path / "a.jpg", exif=exif)
    (tmp_path / "a.jpg.txt").write_text("0,20,50,0,100,20,100,40,50,20,0,40,ARCH\n5,5,###\n")
    assert FORMATS["totaltext"].read(tmp_path / "a.jpg", tmp_path / "a.jpg.txt").image.shape == (60, 100, 3)
    build_dataset(tmp_path, tmp_path / "out", FORMATS["totaltext"], tmp_path)
    crop = Store(tmp_path / "out/train").crop(0)
    assert (crop.text, crop.case_known) == ("ARCH", False)


@pytest.mark.parametrize("text", ["7", "2,50", "1,250,000", "Fish, chips"])
def test_commas_in_a_polygons_text_are_not_points(photos, text):
    (photos / "label").write_text(f"{QUAD},{text}")
    assert FORMATS["totaltext"].read(photos / "0.jpg", photos / "label").words[0].text == text


def test_a_bad_label_is_named_by_file_and_line_and_leaves_no_lmdb(photos, tmp_path):
    (photos / "gt_3.txt").write_text(f"{QUAD},fine\n1,2,3,broken\n")
    with pytest.raises(DatasetError, match=r"gt_3\.txt, line 2"):
        build_dataset(photos, tmp_path / "out", FORMATS["icdar2015"], photos)
    (photos / "gt_3.txt").unlink()
    with pytest.raises(InputError, match=r"gt_3\.txt: No such file"):
        build_dataset(photos, tmp_path / "out", FORMATS["icdar2015"], photos)
    assert list((tmp_path / "out").iterdir()) == []


def test_the_map_grows_and_an_existing_lmdb_is_never_replaced(tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (1000, 1000), np.uint8)
    with StoreWriter(tmp_path / "db") as writer:
        for number in range(25):
            writer.add(Crop(noise, str(number)))
    with pytest.raises(DatasetError, match="exists already"):
        StoreWriter(tmp_path / "db")
    assert labels_in(tmp_path / "db") == [str(number) for number in range(25)]


def test_an_lmdb_of_crnn_pytorch_is_read(tmp_path):
    with lmdb.open(str(tmp_path)) as environment, environment.begin(write=True) as transaction:
        transaction.put(b"num-samples", b"1")
        transaction.put(b"image-000000001", encode_jpeg(np.zeros((32, 100), np.uint8)))
        transaction.put(b"label-000000001", "ψωμί".encode())
    crop = Store(tmp_path).crop(0)
    assert (crop.text, crop.image.shape) == ("ψωμί", (32, 100, 3))
    with pytest.raises(DatasetError, match="LMDB of scenes"):
        Store(tmp_path).scene(0)
