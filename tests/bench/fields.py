"""The benchmarks of tournaments with many agents."""

import json
import subprocess
import time
from collections.abc import Iterator
from functools import cache

from measuring import (
    PROCESS,
    SCRATCH,
    SINGLE,
    UNOREF,
    Measure,
    Row,
    echo,
    rate,
    run,
    template,
    tree_megabytes,
)
from server import serving

EACH = "decisions/s"


def python_rate(agents: int, *flags: str, matches: int) -> Measure:
    """By the clock on the wall, so that it counts the agents' start."""

    def measure() -> float:
        usage = run(*template("python") * agents, *SINGLE, *flags, matches=matches)
        return float(usage.json()["decisions"] / usage.seconds)

    return measure


def swiss_megabytes() -> float:
    command = [UNOREF, "run", *template("python") * 1000, *SINGLE, "--format", "swiss"]
    command += ["--stages", "2", "--matches", "10", "--out", str(SCRATCH / "swiss"), "--json"]
    with (SCRATCH / "swiss.json").open("w+") as output:
        with subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL) as process:
            peak = 0.0
            while process.poll() is None:
                peak = max(peak, tree_megabytes(process.pid))
                time.sleep(0.2)
        output.seek(0)
        summary = json.load(output)
    faults = sum(row["illegal"] + row["timeouts"] + row["forfeits"] for row in summary["standings"])
    print(f"  {summary['matches']:,} matches in {summary['seconds']:.0f} s, {faults} faults:")
    return peak


def search_rows() -> Iterator[Row]:
    @cache
    def against(bot: str) -> tuple[float, float]:
        opponent = ["--agent", f"builtin:{bot}"]
        usage = run(*PROCESS, *opponent, *SINGLE, "--strict", matches=600)
        think = max(row["think_ms_median"] for row in usage.json()["standings"])
        return 1e3 * think, usage.processor_seconds / usage.seconds

    think, calm = (lambda: against("search")[0]), (lambda: against("random")[0])
    yield Row("field, think time", "us", think, "against random", calm, at_most=1.5, repeats=1)
    busy = lambda: against("search")[1]  # noqa: E731
    yield Row("field, with search", "cores busy", busy, "two cores", lambda: 2, 0.9, repeats=1)


def hosted_row() -> Row:
    matches = 118

    def local() -> float:
        flags = ["--strict", "--sandbox", *SINGLE]
        usage = run(*template("python") * 60, *flags, matches=matches)
        return float(usage.json()["decisions"] / usage.seconds)

    def hosted() -> float:
        with serving("field") as server:
            for number in range(60):
                server.call("submit", template("python")[1], "--name", f"s{number}")
            usage = server.call("run", "--all", *SINGLE, "--matches", str(matches))
            return float(usage.json()["decisions"] / usage.seconds)

    return Row("field, 60 on a server", EACH, hosted, "a local run", local, 0.7, repeats=1)


def field_rows() -> Iterator[Row]:
    two = rate(*PROCESS * 2, *SINGLE, matches=100_000)
    for agents, matches, target in ((60, 3540, 0.7), (300, 1196, 0.5)):
        many = rate(*PROCESS * agents, *SINGLE, matches=matches)
        yield Row(f"field, {agents} C++", EACH, many, "two", two, target, repeats=3)
    # With the batches that those fields get.
    for servers, batch in ((60, "256"), (300, "110")):
        many = echo(batch, "4", servers=servers)
        yield Row(f"echo, {servers} C++", EACH, many, "one", echo("256", "4"), repeats=3)
    many, few = (echo("256", "4", python=True, servers=servers) for servers in (60, 2))
    yield Row("echo, 60 Python", EACH, many, "two", few, repeats=3)
    many, few = python_rate(60, matches=3540), python_rate(2, matches=50_000)
    yield Row("field, 60 Python", EACH, many, "two", few, 0.7, repeats=1)
    many, few = python_rate(60, "--strict", matches=118), python_rate(2, "--strict", matches=2000)
    yield Row("field, 60 --strict", EACH, many, "two", few, 0.7, repeats=1)
    yield Row(
        "field, Swiss of 1,000",
        "MB",
        swiss_megabytes,
        "the limit",
        lambda: 2000,
        at_most=1,
        repeats=1,
    )
    yield from search_rows()
    yield hosted_row()
