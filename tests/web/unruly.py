"""A bot that hoards cards, faults, forgets UNO, and writes notes that look like markup."""

import dataclasses

import unoref
from unoref import Action, ActionKind, Answer, Prompt

NOTE = '</script><img src=x onerror="document.title=1"><!-- R5 \u202eשמש ' + "W" * 120


class Unruly(unoref.Bot):
    def __init__(self):
        self.turns = 0
        self.hoarding = True

    def decide(self, decision):
        self.turns += decision.prompt is Prompt.TURN
        self.hoarding &= len(decision.view.hand) < 40
        if decision.prompt is Prompt.TURN and self.turns in (2, 3):
            return Answer(Action.parse("challenge"), NOTE)
        if self.hoarding:
            return Answer(decision.legal[-1], NOTE)
        action = decision.legal[0]
        return dataclasses.replace(action, uno=False) if action.kind is ActionKind.PLAY else action


unoref.serve_bots(Unruly)
