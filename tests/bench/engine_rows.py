"""The engine as a library: its playouts, and its environments."""

import sys
from collections.abc import Iterator
from pathlib import Path

from measuring import BUILD, UNOREF, Measure, Row, execute

# Debian has no Gymnasium, so `./dev` takes it from conda-forge.
TOOLS_PYTHON = BUILD / "tools/bin/python"


def from_python(work: str, python: str = sys.executable) -> Measure:
    script = str(Path(__file__).with_name("engine_rates.py"))
    command = ["env", f"PYTHON={python}", UNOREF, "sdk", "python", "run", script, work]
    return lambda: float(execute(*command).output)


def engine_rows(rlcard: Measure | None) -> Iterator[Row]:
    def from_cpp() -> float:
        return float(execute(str(BUILD / "tests/engine_bench")).output)

    yield Row("engine, Python", "playouts/s", from_python("playouts"), "from C++", from_cpp, 0.8)
    yield Row("engine, self-play", "steps/s", from_python("self-play"), "RLCard", rlcard, 50)
    vector = from_python("vector", str(TOOLS_PYTHON))
    yield Row("engine, vector env", "steps/s", vector, "RLCard", rlcard, 50)
