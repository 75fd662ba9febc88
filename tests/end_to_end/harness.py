"""Runs the real program as a user would."""

import contextlib
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("UNOREF_BUILD", "build")
UNOREF = str(BUILD / "unoref")
CONDA = BUILD / "share/unoref/sdk/conda"
# Those whose SDKs this build can run: conda-forge has no gRPC for Go or Java.
LANGUAGES = ["python", "typescript", *([] if CONDA.exists() else ["go", "java"]), "cpp"]
PATIENCE = 300  # Seconds, after which a test has hung.

SERVED = "cmd:unoref agent random"
SINGLE = "--rule scoring=single_round"


def words(*parts):
    """Strings are split at spaces; lists are taken as they are."""
    return [str(w) for part in parts for w in (part.split() if isinstance(part, str) else part)]


def agents(*specs):
    return [word for spec in specs for word in ("--agent", spec)]


def misfit(*arguments):
    script = Path(__file__).with_name("misfit.py")
    return "misfit=cmd:" + shlex.join([sys.executable, str(script), *map(str, arguments)])


def unoref(*parts, status=0, program=UNOREF, **options):
    done = subprocess.run(
        [program, *words(*parts)], capture_output=True, text=True, timeout=PATIENCE, **options
    )
    assert done.returncode == status, done.stderr + done.stdout
    return done


def without_conda(prefix):
    """Copies the program to where it has only the tools on its PATH, and returns its path."""
    leave_out = shutil.ignore_patterns(CONDA.name)
    shutil.copytree(BUILD / "share", Path(prefix, "share"), ignore=leave_out)
    return shutil.copy(UNOREF, Path(prefix).resolve())


def report(*parts, status=0):
    output = unoref(*parts, "--json", status=status).stdout
    assert output.count("\n") == 1
    return json.loads(output)


def play(*parts, out="run"):
    """Plays a run, checks that it verifies, and returns its summary."""
    summary = report("run --seed test --out", out, *parts)
    verified = report("verify", out)
    assert verified["complete"]
    assert (verified["digest"], verified["seal"]) == (summary["digest"], summary["seal"])
    return summary


def row(summary, agent):
    return next(row for row in summary["standings"] if row["agent"] == agent)


def faults(summary):
    return {row["agent"]: row["illegal"] + row["timeouts"] for row in summary["standings"]}


def results(summary):
    """What must not depend on how a run was played: all but times and the seal."""
    rows = [{k: v for k, v in row.items() if "think" not in k} for row in summary["standings"]]
    return summary | {"standings": rows, "seconds": None, "seal": None}


def keeps(new, old):
    """Whether JSON has all that it had in an earlier version. It may have more fields."""
    if isinstance(old, dict):
        return all(key in new and keeps(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(keeps, new, old))
    return new == old


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.005)


def log_size(folder="run"):
    return sum(file.stat().st_size for file in Path(folder).glob("matches-*.unolog"))


def snapshot(folder):
    return {
        p: (p.read_bytes(), p.stat().st_mtime_ns) for p in Path(folder).rglob("*") if p.is_file()
    }


@contextlib.contextmanager
def background(command, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **(pipes | options)) as process:
        try:
            yield process
        finally:
            process.kill()


def free_ports(count):
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def daemon(command, port=None, **options):
    """Yields once it listens. Its output goes to pytest's report."""
    with background(command, stdout=None, stderr=None, **options) as process:
        try:
            wait_for(lambda: not port or process.poll() is not None or listens(port))
            assert process.poll() is None
            yield process
        finally:
            process.terminate()
            process.wait(PATIENCE)


def started(*parts, **options):
    return background([UNOREF, *words(*parts)], **options)


def kill_once_stored(*parts):
    before = log_size()
    with started(*parts):
        wait_for(lambda: log_size() > before)


@contextlib.contextmanager
def serving(bot, address="127.0.0.1:0"):
    """Yields the address of a running `unoref agent`."""
    with started("agent", bot, "--listen", [address]) as process:
        yield process.stderr.readline().split("listening on ")[1].strip()


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def decisions(folder, match, agent):
    """The steps of a match in which an agent answered."""
    story = report("replay", folder, f"--match {match}")
    seat = story["agents"].index(agent)
    return [s for s in story["steps"] if s["kind"] == "decision" and s["seat"] == seat]


def http(url, status=200, data=None, method=None, **headers):
    """Asks the program under test, past any proxy, and returns the JSON or the text."""
    request = urllib.request.Request(url, data, headers, method=method)
    try:
        response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        body = response.read().decode()
    assert response.status == status, body
    return json.loads(body) if "json" in response.headers["Content-Type"] else body
