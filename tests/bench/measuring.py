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
os.environ["XDG_CACHE_HOME"] = str(SCRATCH / "cache")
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
    processor_seconds: float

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
    seconds = time.perf_counter() - began
    return Usage(output, seconds, usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime)


def run(*flags: str, matches: int, out: str = "run", one_core: bool = False) -> Usage:
    shutil.rmtree(SCRATCH / out, ignore_errors=True)
    pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if one_core else []
    folder = ["--out", str(SCRATCH / out), "--seed", "bench", "--json"]
    return execute(*pin, UNOREF, "run", *flags, "--matches", str(matches), *folder)


def rate(*flags: str, matches: int, one_core: bool = False) -> Measure:
    def measure() -> float:
        summary = run(*flags, matches=matches, one_core=one_core).json()
        return float(summary["decisions"] / summary["seconds"])

    return measure


def tree_megabytes(root: int) -> float:
    """Of a process and all that it started, with shared pages counted once."""
    pids, kilobytes = [root], 0
    for pid in pids:
        with contextlib.suppress(OSError, IndexError):
            for task in Path(f"/proc/{pid}/task").iterdir():
                pids += map(int, (task / "children").read_text().split())
            usage = Path(f"/proc/{pid}/smaps_rollup").read_text()
            kilobytes += int(usage.split("Pss:")[1].split()[0])
    return kilobytes * 1024 / 1e6


def fetch(url: str | urllib.request.Request) -> Any:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
        return json.load(response)


@cache
def template(language: str) -> list[str]:
    """The flags that enter the bot which `unoref new` makes."""
    execute(UNOREF, "new", language, str(SCRATCH / language))
    return ["--agent", str(SCRATCH / language)]


@cache
def python_echo() -> list[str]:
    protos = BUILD.parent / "proto/unoref/agent/v1"
    execute("protoc", f"-I{protos}", f"--python_out={SCRATCH}", "agent.proto")
    script = shutil.copy(Path(__file__).with_name("echo.py"), SCRATCH)
    return [UNOREF, "sdk", "python", "run", str(script)]


def echo(*shape: str, python: bool = False, servers: int = 1) -> Measure:
    def measure() -> float:
        program = str(BUILD / "tests/echo_bench")
        serve = python_echo() if python else [program, "serve"]
        with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as running:
            addresses = []
            for number in range(servers):
                socket = Path(folder, str(number))
                addresses.append(f"unix:{socket}")
                server = running.enter_context(subprocess.Popen([*serve, addresses[-1]]))
                running.callback(server.kill)
                while not socket.exists():
                    time.sleep(0.005)
            return float(execute(program, "ask", ",".join(addresses), *shape).output)

    return measure
