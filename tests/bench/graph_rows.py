"""What a round's graph costs in the viewer, beside `builtin:search` playing ten rounds."""

import json
import subprocess
import time
from collections.abc import Iterator

from measuring import SCRATCH, SINGLE, UNOREF, Row, fetch, run

ROUNDS = 20


def graph_row(name: str, rules: str, bots: list[str], query: str = "") -> Row:
    """The graphs are of the rounds that `search` has just played, on one core each."""
    seats = len(bots)
    agents = [f"--agent=bot{seat}=builtin:{bot}" for seat, bot in enumerate(bots)]
    flags = [*agents, "--seats", str(seats), "--rules", rules, *SINGLE]

    def ten_rounds() -> float:
        summary = run(*flags, matches=ROUNDS, out="graph", one_core=True).json()
        return float(1000 * 10 * summary["seconds"] / summary["rounds"])

    def graph() -> float:
        command = [UNOREF, "view", str(SCRATCH / "graph"), "--http", "127.0.0.1:0", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as view:
            try:
                assert view.stdout
                url = json.loads(view.stdout.readline())["http"] + "/api/tournaments/local"
                began = time.perf_counter()
                for match in range(1, ROUNDS + 1):
                    fetch(f"{url}/matches/{match}/review?round=1{query}")
                return 1000 * (time.perf_counter() - began) / ROUNDS
            finally:
                view.kill()

    return Row(name, "ms", graph, "search, 10", ten_rounds, at_most=1, repeats=3)


def graph_rows() -> Iterator[Row]:
    yield graph_row("graph, 2 seats", "classic", ["search", "careful"])
    yield graph_row("graph, a seat's view", "classic", ["search", "careful"], "&seat=0")
    # These review many seats' decisions, and so `search` makes as many.
    yield graph_row("graph, party of 4", "party", 4 * ["search"])
    yield graph_row("graph, 10 seats", "classic", 10 * ["search"])
