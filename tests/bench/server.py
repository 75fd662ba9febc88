"""The benchmarks of a server, alone and with a crowd on it."""

import contextlib
import json
import os
import shutil
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from measuring import (
    BUILTIN,
    CLEANUP,
    SCRATCH,
    SINGLE,
    UNOREF,
    Measure,
    Row,
    Usage,
    execute,
    fetch,
    run,
    template,
    tree_megabytes,
)

THINKER = """import time, unoref
def decide(decision):
    rules = decision.rules
    end = time.thread_time() + SHARE * rules.move_time_micros / 1e6
    while rules.match_time_micros and time.thread_time() < end:
        pass
    return next(action for action in decision.legal if not action.bluff)
unoref.serve(decide)"""

MULTIPLY_LADDER = """
    UPDATE ladder SET matches = 1000 * matches, wins = 1000 * wins, firsts = 1000 * firsts;
    INSERT INTO tournaments (owner, request_id, title, origin, state, size, bytes, run_file, report)
    SELECT owner, request_id || int4send(copy), title, origin, state, size, bytes, run_file, report
    FROM tournaments, generate_series(1, 999) copy WHERE state = 2;
    CHECKPOINT"""


@dataclass
class Server:
    pid: int
    url: str
    address: str
    admin: str

    def command(self, words: tuple[str, ...], token: str) -> list[str]:
        os.environ["UNOREF_TOKEN"] = token or self.admin
        return [UNOREF, *words, "--json", "--server", self.address]

    def call(self, *words: str, token: str = "") -> Usage:
        return execute(*self.command(words, token))

    def start(self, *words: str, token: str = "") -> None:
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(self.command(words, token), stdout=quiet, stderr=quiet)
        CLEANUP.callback(process.wait)
        CLEANUP.callback(process.kill)

    def add_users(self, count: int) -> list[str]:
        added = self.call("user", "add", *(f"user{number}" for number in range(count))).json()
        return [user["token"] for user in added["users"]]


@contextlib.contextmanager
def serving(name: str, *flags: str) -> Iterator[Server]:
    command = [UNOREF, "serve", "--data", str(SCRATCH / name), "--listen", "0", "--http", "0"]
    with subprocess.Popen(
        [*command, *flags, "--json"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            assert process.stdout
            ready = json.loads(process.stdout.readline())
            token = Path(ready["token_file"]).read_text().strip()
            yield Server(process.pid, ready["http"], ready["grpc"], token)
        finally:
            process.terminate()


@cache
def server() -> Server:
    return CLEANUP.enter_context(serving("server"))


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def await_true(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.1)


def thinker(name: str, share: float) -> str:
    """A bot that keeps a core busy for that share of each move time, except in its check."""
    folder = shutil.copytree(template("python")[1], SCRATCH / name, dirs_exist_ok=True)
    Path(folder, "bot.py").write_text(THINKER.replace("SHARE", str(share)))
    return str(folder)


def slow_bot_rows() -> Iterator[Row]:
    @cache
    def small_runs(busy: bool) -> list[float]:
        with serving(f"busy-{busy}", *["--ladder"] * busy) as hosted:
            slow, quick = hosted.add_users(2)
            hosted.call("submit", template("python")[1], "--name", "quick", token=quick)
            if busy:
                hosted.call("submit", thinker("slow", 0.8), token=slow)
                table = ["--agent", "slow", "--agent", "slow", "--move-time", "5s"]
                hosted.start("run", *table, token=slow)
                route = f"{hosted.url}/api/tournaments?agent=slow&ladder=true"
                await_true(lambda: fetch(route)["tournaments"])
            time.sleep(15 * busy)  # For the slow bots to fill the cores.

            def median(*table: str) -> float:
                runs = (
                    hosted.call("run", *table, "--matches", "2", *SINGLE, token=quick)
                    for _ in range(5)
                )
                return 1e3 * statistics.median(each.seconds for each in runs)

            return [median(*BUILTIN * 2), median("--agent", "quick", *BUILTIN)]

    def small_run(busy: bool, kind: int) -> Measure:
        return lambda: small_runs(busy)[kind]

    for kind, name in enumerate(["built-in", "Python"]):
        busy, idle = small_run(True, kind), small_run(False, kind)
        yield Row(f"crowd, {name} run", "ms", busy, "no slow bot", idle, at_most=2, repeats=1)


@dataclass
class Rush:
    acknowledged: float
    page_idle: float
    page_busy: float
    timeouts: int


@cache
def rush() -> Rush:
    """120 users upload at once, one in ten a C++ bot, while a bot uses half of each 100 ms."""
    archives = [
        subprocess.check_output(["tar", "cz", "-C", template(language)[1], "."])
        for language in ["cpp"] + ["python"] * 9
    ]
    with serving("rush") as hosted:
        tokens = hosted.add_users(120)
        hosted.call("submit", thinker("half", 0.5))
        table = ["--agent", "half", *BUILTIN, "--move-time", "100ms"]
        hosted.start("run", *table, *SINGLE, "--matches", "2000")
        await_true(lambda: fetch(f"{hosted.url}/api/tournaments")["tournaments"])
        playing = f"{hosted.url}/api/tournaments/1"
        await_true(lambda: fetch(playing)["matches"])

        def pages(seconds: int) -> float:
            routes = ["tournaments", "tournaments/1", "agents", "ladder"]
            times = []
            for _ in range(4 * seconds):
                times.append(seconds_of(lambda: [fetch(f"{hosted.url}/api/{r}") for r in routes]))
                time.sleep(0.25)
            return 1e3 * statistics.median(times)

        def upload(number: int) -> float:
            url = f"{hosted.url}/api/agents/bot{number}?no_wait=true"
            headers = {"Authorization": f"Bearer {tokens[number]}"}
            request = urllib.request.Request(url, archives[number % 10], headers)
            return seconds_of(lambda: fetch(request))

        idle = pages(5)
        with ThreadPoolExecutor(120) as pool:
            uploads = pool.map(upload, range(120))
            busy = pages(60)
        hosted.call("cancel", "1")
        timeouts = sum(row["timeouts"] for row in fetch(playing)["standings"])
        return Rush(statistics.median(uploads), idle, busy, timeouts)


def ladder_row() -> Row:
    """The ladder plays a thousand matches, and then its tally and its rows are multiplied."""

    @cache
    def played() -> Server:
        with serving("ladder", "--ladder") as hosted:
            await_true(lambda: fetch(f"{hosted.url}/api/ladder")["standings"][0]["matches"] >= 1000)
        return CLEANUP.enter_context(serving("ladder"))

    def page() -> float:
        url = f"{played().url}/api/ladder"
        times = []
        for _ in range(9):
            time.sleep(1.1)  # Past the time for which the server keeps its answer.
            times.append(seconds_of(lambda: fetch(url)))
        return 1e3 * statistics.median(times)

    def later() -> float:
        psql = ["psql", "-qh", "/proc/self/cwd", "-U", "unoref", "postgres", "-c", MULTIPLY_LADDER]
        subprocess.run(psql, cwd=SCRATCH / "ladder/postgres", check=True)
        return page()

    return Row("crowd, ladder of 1M", "ms", later, "of 1,000", page, at_most=1.3, repeats=1)


def crowd_rows() -> Iterator[Row]:
    yield from slow_bot_rows()
    yield Row(
        "crowd, upload stored",
        "s",
        lambda: rush().acknowledged,
        "the limit",
        lambda: 1,
        at_most=1,
        repeats=1,
    )
    busy, idle = (lambda: rush().page_busy), (lambda: rush().page_idle)
    yield Row("crowd, pages in rush", "ms", busy, "before it", idle, at_most=3, repeats=1)
    yield Row(
        "crowd, rush timeouts",
        "timeouts",
        lambda: rush().timeouts,
        "one",
        lambda: 1,
        at_most=0.5,
        repeats=1,
    )
    yield ladder_row()


def server_rows() -> Iterator[Row]:
    matches = 32_768

    def hosted() -> float:
        return matches / server().call("run", *BUILTIN * 2, "--matches", str(matches)).seconds

    def local() -> float:
        return matches / run(*BUILTIN * 2, matches=matches).seconds

    @cache
    def tournament(size: int) -> str:
        summary = server().call("run", *BUILTIN * 2, *SINGLE, "--matches", str(size)).json()
        return f"{server().url}/api/tournaments/{summary['tournament']}"

    def page(size: int) -> Measure:
        def measure() -> float:
            url = f"{tournament(size)}/matches?agent=random-1&lost=true&page_token={size // 2}"
            began = time.perf_counter()
            assert len(fetch(url)["matches"]) == 50
            return 1e3 * (time.perf_counter() - began)

        return measure

    def sixty_bots() -> float:
        folder = template("python")[1]
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda n: server().call("submit", folder, "--name", f"s{n}"), range(60)))
            playing = pool.submit(server().call, "run", "--all", *SINGLE, "--matches", "118")
            peak = 0.0
            while not wait([playing], timeout=1).done:
                peak = max(peak, tree_megabytes(server().pid))
        summary = playing.result().json()
        faults = sum(row["illegal"] + row["timeouts"] for row in summary["standings"])
        print(f"  {summary['matches']:,} matches in {summary['seconds']:.0f} s, {faults} faults:")
        return peak

    yield Row("server, built-in", "matches/s", hosted, "a local run", local, 0.5)
    many, few = page(1_000_000), page(1000)
    yield Row("server, page of 1M", "ms", many, "of 1,000", few, at_most=2, repeats=9)
    yield Row("server, 60 bots", "MB", sixty_bots, "the limit", lambda: 2500, at_most=1, repeats=1)
    yield from crowd_rows()
