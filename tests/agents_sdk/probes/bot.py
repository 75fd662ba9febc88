"""The template's strategy, with one object for each match, and the habit that $PROBE names."""

import itertools
import os
import time

import unoref

HABIT = os.environ.get("PROBE", "")
DECISIONS = itertools.count()
stalled = False


def explode():
    raise RuntimeError("probe failed on purpose")


def stall(hand):
    global stalled
    stalled = True
    print("stalling on", hand)
    until = time.monotonic() + 0.6
    while time.monotonic() < until:
        pass


class Probe(unoref.Bot):
    count = 0

    def decide(self, decision):
        self.count += 1
        honest = [action for action in decision.legal if not action.bluff]
        plays = [action for action in honest if action.kind is unoref.ActionKind.PLAY]
        action = plays[decision.seed % len(plays)] if plays else honest[0]
        hand = " ".join(map(str, decision.view.hand))
        if HABIT == "throw" and decision.seed % 8 == 0:
            explode()
        if HABIT == "nothing" and decision.seed % 8 == 0:
            return None
        if HABIT == "note":
            return unoref.Answer(action, "x" + "é" * 1000)
        if HABIT == "stall" and next(DECISIONS) > 2000 and decision.seed % 64 == 0 and not stalled:
            stall(hand)
        points = sum(card.points for card in decision.view.hand)
        return action, f"{self.count}|{action}|{hand}|{points}|{decision.rules.hand_size}"

    def observe(self, ending):
        if ending.match_over:
            print("match over")


unoref.serve_bots(Probe)
