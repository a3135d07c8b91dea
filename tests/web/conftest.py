import subprocess
import sys
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def serving(checkout):
    @contextmanager
    def serving(*options):
        command = [sys.executable, checkout / "scripts/serve.py", "--port", "0", *options]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield process.stderr.readline().split()[-1]
            finally:
                process.terminate()

    return serving


@pytest.fixture(scope="session")
def site(serving, tmp_path_factory):
    shops = tmp_path_factory.mktemp("shops") / "shops.csv"
    shops.write_text("name,address\nΖεστό Ψωμί,<img src=x onerror=alert(1)> 12\n", "utf-8")
    with serving("--shops", shops) as address:
        yield address
