"""An UNO bot. It plays any card that fits: teach it to choose better."""

import unoref
from unoref import Action, ActionKind, Decision


def decide(decision: Decision) -> Action:
    # decision.view has your hand, the discards, the hand sizes and the scores.
    honest = [action for action in decision.legal if not action.bluff]
    plays = [action for action in honest if action.kind is ActionKind.PLAY]
    if not plays:
        return honest[0]
    # Take any randomness from the seed, and a run can be repeated exactly.
    return plays[decision.seed % len(plays)]


if __name__ == "__main__":
    unoref.serve(decide)
