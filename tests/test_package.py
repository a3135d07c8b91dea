import os
import shutil
import subprocess
import sys
import zipfile

# Runs the wheel's command, refusing the training packages and noting any use of a socket or a child process.
GUARDED_RUN = """
import sys
sys.modules.update(dict.fromkeys(["torch", "onnx", "lmdb", "shapely", "safetensors", "wordfreq"]))
def guard(event, arguments):
    if event.startswith(("socket.", "urllib.", "os.fork")):
        print("used", event, file=sys.stderr)
        raise RuntimeError(event)
sys.addaudithook(guard)
from signreader.scripts import main
assert main.__file__.startswith(sys.argv[1]), main.__file__
status = main.main(["read", sys.argv[2]])
assert "openvino" in sys.modules and "openvino_telemetry" not in sys.modules
sys.exit(status)
"""


def test_the_wheel_reads_outside_the_checkout_with_no_torch_network_or_telemetry(
    checkout, example, example_signs, tmp_path
):
    source = shutil.copytree(checkout, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    environment = {name: value for name, value in os.environ.items() if name != "CI"} | {
        "PYTHONPATH": str(tmp_path / "site")
    }
    arguments = [sys.executable, "-c", GUARDED_RUN, tmp_path / "site", example]
    run = subprocess.run(arguments, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert (run.returncode, run.stderr, set(run.stdout.splitlines())) == (0, "", example_signs)
