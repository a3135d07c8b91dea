import json

import pytest

from signreader.pipeline import SignReader
from signreader.scripts.main import main


@pytest.mark.parametrize(
    ("command", "model", "data_options", "training_options"),
    [
        ("train-crnn", "recognizer", [], ["--languages", "el", "--workers", "1"]),
        ("train-east", "detector", ["--scenes"], []),
    ],
)
def test_a_model_fine_tuned_on_synthetic_data_loads_and_reads(
    tmp_path, fonts, backgrounds, bakery, command, model, data_options, training_options
):
    data, out = str(tmp_path / "data"), tmp_path / "model"
    sources = ["--fonts", str(fonts), "--backgrounds", str(backgrounds), "--languages", "el"]
    assert main(["synthesize", data, "--count", "6", *sources, *data_options]) == 0
    run = ["--train", f"{data}=2", "--validation", data, "--out", str(out), "--minutes", "0.001", "--batch-size", "4"]
    assert main([command, *run, *training_options]) == 0
    assert json.loads((out / "log.jsonl").read_text())["score"] > 0.3
    assert SignReader(**{model: out}).read(bakery).words[0].text == "ΦΟΥΡΝΟΣ"


def test_a_build_reports_what_it_wrote(tmp_path, example, capsys):
    (tmp_path / "street.txt").write_text("street")
    arguments = [str(example.parent), str(tmp_path / "out"), "--format", "words", "--labels", str(tmp_path)]
    assert main(["build-dataset", *arguments]) == 0
    assert capsys.readouterr().out.split() == ["1", "train"]
