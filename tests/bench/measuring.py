"""What the benchmarks have in common."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parents[2] / "build"
UNOREF = str(BUILD / "unoref")
SCRATCH = Path(tempfile.mkdtemp(prefix="bench-", dir=BUILD))
CLEANUP = contextlib.ExitStack()
BUILTIN = ["--agent", "builtin:random"]
PROCESS = ["--agent", "cmd:unoref agent random"]
SINGLE = ["--rule", "scoring=single_round"]

Measure = Callable[[], float]


@dataclass
class Usage:
    output: str
    seconds: float
    megabytes: float

    def json(self) -> Any:
        return json.loads(self.output)


@dataclass
class Row:
    name: str
    unit: str
    measure: Measure
    baseline_name: str
    baseline: Measure | None  # None for a peer that was not given.
    at_least: float | None = None
    at_most: float | None = None
    repeats: int = 5


def execute(*command: str) -> Usage:
    began = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"bench: this failed: {' '.join(command)}")
    return Usage(output, time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6)


def run(*flags: str, matches: int, out: str = "run", one_core: bool = False) -> Usage:
    shutil.rmtree(SCRATCH / out, ignore_errors=True)
    pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if one_core else []
    folder = ["--out", str(SCRATCH / out), "--seed", "bench", "--json"]
    return execute(*pin, UNOREF, "run", *flags, "--matches", str(matches), *folder)


def fetch(url: str | urllib.request.Request) -> Any:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
        return json.load(response)


@cache
def template(language: str) -> list[str]:
    """The flags that enter the bot which `unoref new` makes."""
    execute(UNOREF, "new", language, str(SCRATCH / language))
    return ["--agent", str(SCRATCH / language)]
