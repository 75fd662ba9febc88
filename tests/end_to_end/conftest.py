import os
import subprocess
import sys
import tempfile

import pytest
from harness import BUILD, ROOT


@pytest.fixture(scope="session", autouse=True)
def _environment(tmp_path_factory):
    """Puts unoref on the PATH, and the protocol's Python code where agents find it."""
    generated = tmp_path_factory.mktemp("generated")
    subprocess.run(
        f"protoc -I {ROOT}/proto/unoref/agent/v1 --python_out=. --grpc_out=. "
        "--plugin=protoc-gen-grpc=$(command -v grpc_python_plugin) agent.proto",
        shell=True,
        cwd=generated,
        check=True,
    )
    # Apart, since an agent's package `unoref` is the SDK.
    protos = sorted(ROOT.glob("proto/unoref/*/v1/*.proto"))
    (generated / "hosted").mkdir()
    subprocess.run(
        ["protoc", "-I", ROOT / "proto", "--python_out=hosted", *protos], cwd=generated, check=True
    )
    sys.path.append(str(generated / "hosted"))
    os.environ["PATH"] = f"{BUILD}:{os.environ['PATH']}"
    os.environ["PYTHONPATH"] = str(generated)


@pytest.fixture(autouse=True)
def _in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    # Short enough for a socket's path, and the test's own to inspect.
    with tempfile.TemporaryDirectory() as sockets:
        monkeypatch.setenv("TMPDIR", sockets)
        yield
