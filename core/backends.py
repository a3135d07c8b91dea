"""Inference backends. Each turns a network file into a function that threads may share."""

import sys
import threading
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from .errors import ModelError, OptionError

Network: TypeAlias = Callable[[NDArray[np.float32]], list[NDArray[np.float32]]]

BACKENDS = ("auto", "opencv", "openvino")
IS_OPENCV_4 = cv2.__version__.startswith("4.")
_COMPILED_KERNELS = 512  # OpenVINO's cache, which would grow with every new picture size


def load_network(path: Path, backend: str = "auto") -> Network:
    """`auto` is OpenVINO where it is installed, and otherwise OpenCV, which also takes `.pb` files."""
    if backend not in BACKENDS:
        raise OptionError(f"unknown backend {backend!r}; choose from {', '.join(BACKENDS)}")
    if not path.is_file():
        raise ModelError(f"{path}: no such network file")
    if backend == "auto":
        backend = "openvino" if find_spec("openvino") and path.suffix.lower() != ".pb" else "opencv"
    runtime = _OpenVino if backend == "openvino" else _OpenCv
    lock = threading.Lock()
    try:
        network = runtime(path)
    except (cv2.error, RuntimeError) as error:
        raise ModelError(f"{path}: {backend} cannot load this network ({_last_line(error)})") from error

    def run(batch: NDArray[np.float32]) -> list[NDArray[np.float32]]:
        try:
            with lock:
                return network(batch)
        except (cv2.error, RuntimeError) as error:
            raise ModelError(f"{path}: cannot run on an input of shape {batch.shape} ({_last_line(error)})") from error

    return run


def _last_line(error: Exception) -> str:
    return str(error).strip("> \n").splitlines()[-1].strip("> ")


class _OpenCv:
    def __init__(self, path: Path) -> None:
        content = np.fromfile(path, np.uint8)  # OpenCV cannot open every path that Python can
        if path.suffix.lower() != ".pb":
            self._net = cv2.dnn.readNetFromONNX(content)
        elif IS_OPENCV_4:
            self._net = cv2.dnn.readNet("tensorflow", content)
        else:
            raise ModelError(
                f"{path}: OpenCV {cv2.__version__} cannot load TensorFlow files; "
                "run pip install 'opencv-contrib-python-headless<5', or convert the network to ONNX"
            )
        self._outputs = self._net.getUnconnectedOutLayersNames()

    def __call__(self, batch: NDArray[np.float32]) -> list[NDArray[np.float32]]:
        if IS_OPENCV_4 and len(batch) > 1:  # it imports an LSTM for a batch of one
            return [np.concatenate(parts) for parts in zip(*map(self, batch[:, None]), strict=True)]
        self._net.setInput(batch)
        return [np.asarray(output, np.float32) for output in self._net.forward(self._outputs)]


class _OpenVino:
    def __init__(self, path: Path) -> None:
        core = _shared_core(_import_openvino())
        model = core.read_model(path)
        if model.input().partial_shape.is_static:
            model.reshape([-1, model.input().shape[1], -1, -1])
        settings = {"ENABLE_CPU_PINNING": False, "CPU_RUNTIME_CACHE_CAPACITY": _COMPILED_KERNELS}
        self._request = core.compile_model(model, "CPU", settings).create_infer_request()

    def __call__(self, batch: NDArray[np.float32]) -> list[NDArray[np.float32]]:
        return list(self._request.infer(batch, share_inputs=True).values())


@cache
def _shared_core(openvino: Any) -> Any:
    """Kept for good: unloading the CPU plug-in frees its signal stack, and the next signal would crash."""
    return openvino.Core()


def _import_openvino() -> Any:
    """OpenVINO without its optional model converter, whose import sends a usage report."""
    converter = "openvino.tools.ovc"
    blocked = sys.modules.setdefault(converter, None) is None  # type: ignore[arg-type]
    try:
        import openvino
    except ImportError as error:
        raise ModelError("the openvino backend is not installed; install signreader's `fast` extra") from error
    finally:
        if blocked:
            sys.modules.pop(converter, None)
    return openvino
