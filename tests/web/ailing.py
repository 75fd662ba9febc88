"""A bot that moves illegally in two matches, crashes in a third, and then dies for good."""

import os
import sys
from pathlib import Path

import unoref
from unoref import Action, Decision

# It outlasts a restart: one byte for each match begun.
BEGUN = Path("begun")
LAST_MATCH = 12


def begun() -> int:
    return BEGUN.stat().st_size if BEGUN.exists() else 0


class Ailing(unoref.Bot):
    def __init__(self) -> None:
        self.match = 0

    def decide(self, decision: Decision) -> Action:
        if not self.match:
            self.match = begun() + 1
            BEGUN.write_bytes(bytes(self.match))
            if self.match in (1, 2):
                return Action.parse("challenge")
            if self.match in (3, LAST_MATCH):
                os._exit(1)
        return decision.legal[0]


if begun() >= LAST_MATCH:
    sys.exit(1)
unoref.serve_bots(Ailing)
