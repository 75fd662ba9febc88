"""The benchmark in which `unoref tune` looks for a planted optimum."""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any

from measuring import BUILD, SCRATCH, SINGLE, UNOREF, Row, execute

BOT = BUILD.parent / "tests/bots/planted"
# As in that bot: each parameter's best value, and the size of its range.
PLANTED = {"a": (0.3, 1), "b": (4.0, 20), "depth": (13, 20)}


@cache
def tuned() -> Any:
    flags = [*SINGLE, "--seed", "bench", "--out", str(SCRATCH / "tuning"), "--json"]
    usage = execute(UNOREF, "tune", str(BOT), *flags)
    result = usage.json()
    print(
        f"  {result['parameters']} from {result['matches']:,} rounds in {usage.seconds:.0f} s, "
        f"{result['gain']:+.0f} Elo ({result['gain_low']:+.0f} to {result['gain_high']:+.0f}):"
    )
    return result


def miss(values: dict[str, float]) -> float:
    """The root mean square of the distances from the optimum, in percent of the ranges."""
    misses = [(values[name] - best) / size for name, (best, size) in PLANTED.items()]
    return 100 * math.hypot(*misses) / math.sqrt(len(misses))


def tuning_rows() -> Iterator[Row]:
    found, began = (lambda: miss(tuned()["parameters"])), (lambda: miss(tuned()["defaults"]))
    yield Row(
        "tune, planted optimum", "% off", found, "the defaults", began, at_most=0.2, repeats=1
    )
