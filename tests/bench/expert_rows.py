"""How strong and how quick `builtin:expert` is."""

import math
from collections.abc import Iterator

from measuring import SINGLE, Measure, Row, rate, run


def least_share(*others: str, rounds: int) -> Measure:
    """The low end of the 95% interval of the percentage of single rounds that `expert` wins."""

    def measure() -> float:
        flags = ["--agent", "builtin:expert", "--seats", str(1 + len(others)), *SINGLE]
        for number, bot in enumerate(others):
            flags += ["--agent", f"{bot}{number}=builtin:{bot}"]
        rows = run(*flags, matches=rounds).json()["standings"]
        row = next(row for row in rows if row["agent"] == "expert")
        share = row["wins"] / row["matches"]
        margin = 1.96 * math.sqrt(share * (1 - share) / row["matches"])
        print(f"  {share:.1%} +/- {margin:.1%} of {row['matches']:,} rounds:")
        return float(100 * (share - margin))

    return measure


def expert_rows() -> Iterator[Row]:
    def speed(bot: str, rounds: int) -> Measure:
        seats = ["--agent", f"a=builtin:{bot}", "--agent", f"b=builtin:{bot}"]
        return rate(*seats, *SINGLE, matches=rounds, one_core=True)

    two, four = least_share("search", rounds=4000), least_share(*["careful"] * 3, rounds=40_000)
    yield Row("expert, two seats", "% won", two, "51%", lambda: 51, at_least=1, repeats=1)
    yield Row("expert, four seats", "% won", four, "25%", lambda: 25, at_least=1, repeats=1)
    quick, slow = speed("expert", 10_000), speed("search", 100)
    yield Row("expert, speed", "decisions/s", quick, "search", slow, at_least=10, repeats=3)
