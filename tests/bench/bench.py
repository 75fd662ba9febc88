"""Measures each speed and memory target beside its baseline, and prints the ratio.

A shared machine's speed drifts, so the two sides of a row are measured in turn,
several times, and the row shows the pair with the median ratio.
"""

import argparse
import json
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from engine_rows import engine_rows
from expert_rows import expert_rows
from fields import field_rows
from graph_rows import graph_rows
from measuring import (
    BUILD,
    BUILTIN,
    CLEANUP,
    PROCESS,
    SCRATCH,
    SINGLE,
    UNOREF,
    Measure,
    Row,
    Usage,
    echo,
    execute,
    fetch,
    rate,
    run,
    template,
)
from review_rows import review_rows
from server import server_rows
from tuning import tuning_rows

PEERS = ("uno-engine", "rust", "fastchess", "rlcard")


def core(name: str, counter: str) -> Measure:
    command = [str(BUILD / "tests/core_bench"), "--benchmark_format=json"]
    flags = [f"--benchmark_filter={name}", "--benchmark_min_time=1"]
    return lambda: float(execute(*command, *flags).json()["benchmarks"][0][counter])


@cache
def stored(matches: int) -> Usage:
    """A run of single rounds that later rows read."""
    return run(*BUILTIN * 2, *SINGLE, matches=matches, out=str(matches))


def reading(command: str, matches: int, *flags: str) -> Usage:
    stored(matches)
    return execute(UNOREF, command, str(SCRATCH / str(matches)), *flags)


def opening(matches: int, match: int) -> Measure:
    return lambda: 1e3 * reading("replay", matches, "--match", str(match)).seconds


def viewing(folder: Callable[[], Path], *routes: str) -> Measure:
    """The milliseconds from starting `view` until it has answered the routes."""

    def measure() -> float:
        command = [UNOREF, "view", str(folder()), "--http", "0", "--json"]
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as view:
            assert view.stdout
            try:
                url = json.loads(view.stdout.readline())["http"]
                for route in routes:
                    while fetch(f"{url}/api/tournaments/local/{route}".rstrip("/")).get("loading"):
                        pass
                return 1e3 * (time.perf_counter() - began)
            finally:
                view.kill()

    return measure


def view_rows() -> Iterator[Row]:
    @cache
    def rounds(count: int) -> Path:
        flags = ["--rule", "target=1000000", "--rule", f"max_rounds={count}"]
        run(*BUILTIN * 2, *flags, matches=2, out=f"rounds-{count}")
        return SCRATCH / f"rounds-{count}"

    def listing(matches: int) -> Measure:
        def folder() -> Path:
            stored(matches)
            return SCRATCH / str(matches)

        return viewing(folder, "matches")

    def standings(matches: int) -> Measure:
        """On a second look."""

        @cache
        def folder() -> Path:
            stored(matches)
            viewing(lambda: SCRATCH / str(matches), "")()
            return SCRATCH / str(matches)

        return viewing(folder, "")

    def match(count: int) -> Measure:
        return viewing(lambda: rounds(count), "matches/1", "matches/1/moments")

    yield Row("view, 200 rounds", "ms", match(200), "5 rounds", match(5), at_most=2, repeats=9)
    many, few = listing(1_000_000), listing(1000)
    yield Row("view, a million", "ms", many, "1,000 matches", few, at_most=2, repeats=9)
    many, few = standings(1_000_000), standings(1000)
    yield Row("view, its standings", "ms", many, "1,000 matches", few, at_most=2, repeats=9)


def log_bytes(*flags: str, matches: int) -> Measure:
    def measure() -> float:
        decisions = run(*flags, matches=matches).json()["decisions"]
        size = sum(file.stat().st_size for file in (SCRATCH / "run").glob("*.unolog"))
        return float(size / decisions)

    return measure


def speed_rows(peers: dict[str, Measure]) -> Iterator[Row]:
    builtin = rate(*BUILTIN * 2, matches=32_768)
    stream = rate(*PROCESS * 2, matches=2048)
    strict = rate(*PROCESS * 2, "--strict", "--concurrency", "1", matches=20)
    party = rate(*PROCESS * 10, "--seats", "10", "--rules", "party", matches=1500)
    one_core = rate(*BUILTIN * 2, matches=16_384, one_core=True)
    turns, decisions = core("Random", "turns"), core("Random", "decisions")
    each = "decisions/s"
    yield Row("rules alone", "turns/s", turns, "uno-engine", peers.get("uno-engine"), 25)
    yield Row("rules alone", each, decisions, "the Rust peer", peers.get("rust"), 1)
    yield Row("run, built-in", each, builtin, "uno-engine", peers.get("uno-engine"), 10)
    yield Row("run, built-in", each, builtin, "one core", one_core, 1.7)
    yield Row("run, stream", each, stream, "batched echo", echo("256", "4"), 0.8)
    yield Row("run, stream", each, stream, "opaque echo", echo("256", "4", "opaque"), repeats=1)
    yield Row("run, stream", each, stream, "fastchess", peers.get("fastchess"), 20, repeats=3)
    yield Row("run, stream", each, stream, "run --strict", strict, 10, repeats=1)
    yield Row("run --strict", each, strict, "single echo", echo("1", "1"), 0.8, repeats=3)
    yield Row("party, 10 seats", each, party, "run, stream", stream, 0.5, repeats=3)


def sdk_rows() -> Iterator[Row]:
    def against_itself(language: str, *flags: str, matches: int) -> Measure:
        return lambda: rate(*template(language) * 2, *flags, matches=matches)()

    def one_python() -> float:
        seconds = run(*template("python"), *BUILTIN, matches=512).json()["seconds"]
        count = '"$0" dataset "$1" --agent python | wc -l'
        return float(int(execute("sh", "-c", count, UNOREF, str(SCRATCH / "run")).output) / seconds)

    each = "decisions/s"
    baseline = echo("256", "4", python=True)
    yield Row("SDK, one python", each, one_python, "Python echo", baseline, 0.5, repeats=3)
    single = against_itself("python", "--strict", "--concurrency", "1", matches=10)
    yield Row(
        "SDK, python --strict",
        each,
        single,
        "its single echo",
        echo("1", "1", python=True),
        repeats=3,
    )
    for language in ("python", "typescript", "go", "java", "cpp"):
        slow = language == "python"
        stream = against_itself(language, matches=512 if slow else 2048)
        strict = against_itself(language, "--strict", matches=20 if slow else 40)
        target = 5 if slow else 10
        yield Row(f"SDK, {language}", each, stream, "its --strict", strict, target, repeats=3)


def size_rows() -> Iterator[Row]:
    million = 1_000_000

    def playing(matches: int, *flags: str) -> Measure:
        return lambda: run(*BUILTIN * 2, *flags, matches=matches).seconds

    def limit(name: str, unit: str, measure: Measure, most: float) -> Row:
        return Row(name, unit, measure, "the limit", lambda: most, at_most=1, repeats=1)

    def verifying() -> float:
        return execute(UNOREF, "verify", str(SCRATCH / "run")).seconds

    def dataset(matches: int) -> Measure:
        def measure() -> float:
            stored(matches)
            folder = str(SCRATCH / str(matches))
            return execute(
                "sh", "-c", 'exec "$0" dataset "$1" >/dev/null', UNOREF, folder
            ).megabytes

        return measure

    def rating_field() -> float:
        return float(run(*BUILTIN * 1000, *SINGLE, matches=1998).json()["seconds"])

    yield Row("verify", "s", verifying, "run, built-in", playing(32_768), at_most=1)
    yield limit("log, stream", "B/decision", log_bytes(*PROCESS * 2, matches=1000), 8)
    yield limit("log, --strict", "B/decision", log_bytes(*PROCESS * 2, "--strict", matches=20), 8)
    yield limit(
        "log, single rounds", "B/decision", log_bytes(*PROCESS * 2, *SINGLE, matches=9000), 8
    )
    tenth = playing(million // 10, *SINGLE)
    yield Row(
        "a million rounds", "s", playing(million, *SINGLE), "100,000", tenth, at_most=11, repeats=3
    )
    yield limit("run, a million", "MB", lambda: stored(million).megabytes, 200)
    yield limit("verify, a million", "MB", lambda: reading("verify", million).megabytes, 200)
    yield limit("standings, a million", "MB", lambda: reading("standings", million).megabytes, 200)
    yield Row(
        "dataset, 50,000", "MB", dataset(50_000), "5,000", dataset(5000), at_most=1.2, repeats=1
    )
    # The last match of a full segment is the slowest to find.
    among_many, among_few = opening(million, 200 * 4096), opening(1000, 1000)
    yield Row(
        "open 1 of a million", "ms", among_many, "1 of 1,000", among_few, at_most=3, repeats=9
    )
    rating = core("RateAMillion", "real_time")
    yield Row("rate 1,000 agents", "s", rating, "playing them", rating_field, at_most=1, repeats=1)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def report(row: Row) -> bool:
    """Prints the row, and returns whether it missed its target."""
    if row.baseline is None:
        value = figure(row.measure())
        print(f"{row.name:21}{value:>11} {row.unit:12}{row.baseline_name:14}  not given (--peer)")
        return False
    pairs = [(row.baseline(), row.measure()) for _ in range(row.repeats)]
    base, own = sorted(pairs, key=lambda pair: pair[1] / pair[0])[row.repeats // 2]
    ratio = own / base
    missed = not (row.at_least or 0) <= ratio <= (row.at_most or ratio)
    target = f">= {row.at_least}" if row.at_least else f"<= {row.at_most}" if row.at_most else ""
    print(
        f"{row.name:21}{figure(own):>11} {row.unit:12}{row.baseline_name:14}{figure(base):>11}"
        f"{ratio:7.2f}  {target}{'  MISSED' if missed else ''}",
        flush=True,
    )
    return missed


def shell_rate(command: str) -> Measure:
    return lambda: float(execute("sh", "-c", command).output)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help=f"a shell command that prints a peer's rate a second; NAME is one of {PEERS}",
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="rows whose name has this text")
    arguments = parser.parse_args()
    given = (peer.partition("=") for peer in arguments.peer)
    peers = {name: shell_rate(command) for name, _, command in given}
    if not set(peers) <= set(PEERS):
        parser.error(f"--peer: NAME is one of {PEERS}")
    print(f"{'work':21}{'measured':>11} {'':12}{'baseline':14}{'':11}{'ratio':>7}  target")
    every = (
        *speed_rows(peers),
        *sdk_rows(),
        *engine_rows(peers.get("rlcard")),
        *tuning_rows(),
        *expert_rows(),
        *review_rows(),
        *size_rows(),
        *view_rows(),
        *graph_rows(),
        *server_rows(),
        *field_rows(),
    )
    rows = [row for row in every if arguments.only in row.name]
    print(f"\n{sum(report(row) for row in rows)} of the measured rows missed their target.")


if __name__ == "__main__":
    with CLEANUP:
        CLEANUP.callback(shutil.rmtree, SCRATCH)
        main()
