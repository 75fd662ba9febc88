"""How true a review's estimates are, and what taking out luck gains and costs."""

import shutil
import statistics
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from measuring import BUILD, SCRATCH, SINGLE, UNOREF, Measure, Row, execute, run

SEEDS = 400


@cache
def against_play(*arguments: str) -> Any:
    return execute(str(BUILD / "tests/review_bench"), *arguments).json()


def worst_band(view: str, *contest: str) -> Measure:
    def measure() -> float:
        bands = against_play("calibration", "20000", *contest)[view]
        pairs = (f"{band['given']:.1%} won {band['won']:.1%}" for band in bands)
        print(f"  {' '.join(contest)}: {', '.join(pairs)}:")
        return float(100 * max(abs(band["given"] - band["won"]) for band in bands))

    return measure


def error(name: str) -> float:
    return float(100 * against_play("errors", "200", "2", "classic", "expert")[name])


@cache
def adjusted(first: str, second: str) -> tuple[float, float]:
    """The adjusted rating's variance in percent of the plain one's, and the time for a round."""
    rounds = 2000
    seats = ["--agent", f"a=builtin:{first}", "--agent", f"b=builtin:{second}"]
    run(*seats, *SINGLE, matches=rounds)
    usage = execute(UNOREF, "standings", str(SCRATCH / "run"), "--adjust-luck", "--json")
    row = usage.json()["standings"][0]
    widths = (row["adjusted_high"] - row["adjusted_low"]) / (row["rating_high"] - row["rating_low"])
    return 100 * widths**2, 1000 * usage.processor_seconds / rounds


def coverage() -> float:
    """Of the adjusted intervals of many small runs, the percentage that hold the true rating."""
    seats = ["--agent", "builtin:expert", "--agent", "builtin:careful", *SINGLE]
    truth = run(*seats, matches=1_000_000).json()["standings"][0]["rating"]
    folder, rows = str(SCRATCH / "seeded"), []
    for seed in range(SEEDS):
        shutil.rmtree(folder, ignore_errors=True)
        execute(UNOREF, "run", *seats, "--matches", "200", "--seed", str(seed), "--out", folder)
        summary = execute(UNOREF, "standings", folder, "--adjust-luck", "--json").json()
        rows += [row for row in summary["standings"] if row["agent"] == "expert"]
    for key in ("rating", "adjusted_rating"):
        values = [row[key] for row in rows]
        mean, spread = statistics.mean(values), statistics.stdev(values)
        print(f"  {key}: mean {mean:.1f}, deviation {spread:.1f}, truth {truth:.1f}")
    held = sum(row["adjusted_low"] <= truth <= row["adjusted_high"] for row in rows)
    return float(100 * held / SEEDS)


def review_rows() -> Iterator[Row]:
    def beside(limit: float, name: str, unit: str, measure: Measure) -> Row:
        return Row(name, unit, measure, "the limit", lambda: limit, at_most=1, repeats=1)

    for contest in ("2 classic expert", "2 classic careful", "4 party expert"):
        for view in ("all_hands", "one_hand"):
            yield beside(3, f"review, {view}", "points off", worst_band(view, *contest.split()))
    for name, stated in (("all_hands", 12), ("one_hand", 3), ("gain", 4)):
        measure, given = partial(error, name), partial(float, stated)
        yield Row(f"review error, {name}", "points", measure, "as stated", given, repeats=1)

    def luck(pair: tuple[str, str], part: int) -> float:
        return adjusted(*pair)[part]

    for pair in (("search", "careful"), ("expert", "careful"), ("expert", "expert")):
        name = f"luck, {pair[0]}-{pair[1]}"
        yield beside(20, name, "% variance", partial(luck, pair, 0))
        yield beside(5, name, "ms a round", partial(luck, pair, 1))
    # With so many seeds, a true 95% is seldom measured as less than 93%.
    yield Row("luck, coverage", "% covered", coverage, "95%", lambda: 95, at_least=0.98, repeats=1)
