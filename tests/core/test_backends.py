import subprocess
import sys

import pytest

from signreader.core.backends import load_network
from signreader.core.errors import ModelError
from signreader.detector.east import SHIPPED

SIGNAL_AFTER_RELEASE = """
import gc, signal
from signreader.pipeline import SignReader
readers = [SignReader(backend="openvino") for _ in range(2)]
del readers
gc.collect()
signal.signal(signal.SIGTERM, lambda *_: print("handled"))
signal.raise_signal(signal.SIGTERM)
"""


def test_signals_still_work_after_the_last_reader_is_gone():
    arguments = [sys.executable, "-X", "faulthandler", "-c", SIGNAL_AFTER_RELEASE]
    run = subprocess.run(arguments, capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, "handled\n")


def test_a_backend_that_is_asked_for_and_missing_names_the_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "openvino", None)
    with pytest.raises(ModelError, match="`fast` extra"):
        load_network(SHIPPED / "model.onnx", "openvino")
