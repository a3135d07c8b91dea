import numpy as np
import pytest

from signreader.core.backends import load_network
from signreader.core.codec import read_alphabet
from signreader.core.errors import DatasetError
from signreader.core.model_folder import ModelFolder
from signreader.datasets.samples import Crop
from signreader.datasets.store import Store, StoreWriter
from signreader.detector import east
from signreader.detector.contract import to_input
from signreader.recognizer import crnn, strips
from signreader.training.crnn_task import CrnnTask
from signreader.training.east_task import EastTask
from signreader.training.export import as_backend
from signreader.training.task import Mixture


@pytest.fixture
def data(tmp_path, bakery):
    with StoreWriter(tmp_path / "db") as writer:
        for text in ["ΦΟΥΡΝΟΣ", "Ж", "Φ" * 200]:
            writer.add(Crop(bakery[50:110, 55:325], text))
    return Mixture([Store(tmp_path / "db")], [1])


def assert_graphs_match(task, shipped, folder, batches):
    """Both the shipped graph and a fresh export, in every backend, against PyTorch."""
    task.export(task.network.eval(), folder)
    for graph in (ModelFolder(shipped).graph, folder.graph):
        for backend in ("opencv", "openvino"):
            network = load_network(graph, backend)
            for batch in batches:
                outputs = {output.shape: output for output in network(batch)}
                for expected in as_backend(task.network)(batch):
                    # Loose enough for bfloat16, which OpenVINO takes where the CPU has it.
                    assert np.abs(outputs[expected.shape] - expected).mean() < 0.03 * np.abs(expected).mean()


def test_the_detectors_graph_equals_its_weights_at_any_size(tmp_path, data, bakery):
    task = EastTask(data, [], ModelFolder(east.SHIPPED))
    assert_graphs_match(task, east.SHIPPED, ModelFolder(tmp_path), [to_input(bakery[:, :w])[None] for w in (200, 420)])


def test_the_recognizers_graph_equals_its_weights_at_any_width_and_batch(tmp_path, data, bakery):
    task = CrnnTask(read_alphabet(crnn.SHIPPED_ALPHABET), data, [], ModelFolder(crnn.SHIPPED))
    batches = [
        strips.to_input([bakery[50:110], bakery[100:150], bakery][:n], width) for n, width in [(3, 160), (1, 48)]
    ]
    assert_graphs_match(task, crnn.SHIPPED, ModelFolder(tmp_path), batches)


def test_a_new_alphabet_keeps_what_the_model_knows_and_unusable_labels_are_counted(data, caplog):
    task = CrnnTask("ΣΟΝΡΥΦЯ", data, data.stores, ModelFolder(crnn.SHIPPED))
    assert task.validate(task.network.eval()) == pytest.approx(1 / 3)
    assert "1 with a character outside the alphabet, 1 with more letters than time steps" in caplog.text


def test_data_with_no_usable_label_is_refused(data):
    with pytest.raises(DatasetError, match="no usable label"):
        CrnnTask("abc", data, [], None)
