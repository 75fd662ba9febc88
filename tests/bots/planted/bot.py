"""A bot whose best parameters are known: the further it is from them, the more it dawdles."""

import unoref
from unoref import Action, ActionKind, Decision

# Each parameter's best value, and the size of its range.
PLANTED = {"a": (0.3, 1), "b": (4.0, 20), "depth": (13, 20)}


def decide(decision: Decision) -> Action:
    honest = [action for action in decision.legal if not action.bluff]
    dawdles = decision.seed / 2**32 < dawdling
    wanted = ActionKind.DRAW if dawdles else ActionKind.PLAY
    return next((action for action in honest if action.kind is wanted), honest[0])


if __name__ == "__main__":
    misses = [
        (unoref.parameter(name, best) - best) / size for name, (best, size) in PLANTED.items()
    ]
    dawdling = sum(miss**2 for miss in misses) / 4
    unoref.serve(decide)
