"""An UNO bot that looks ahead.

It imagines the hidden cards many times, plays each answer out with the referee's engine, and takes
the one that did best. The manual's docs/search.md explains the engine.
"""

import unoref
from unoref import Action, Answer, Decision, Event, engine

PLAYOUTS = 1500  # For one decision, among all its answers. More is stronger, and slower.
WIN_POINTS = 100  # What going out is worth, besides the round's points.
MARGIN = 2  # Playouts are noisy, so an answer must beat `careful`'s by this many points.


class Searcher(unoref.Bot):
    def __init__(self) -> None:
        self.events: list[Event] = []  # Of the round so far.

    def decide(self, decision: Decision) -> Action | Answer:
        self.events[decision.first_event :] = decision.events
        if len(decision.legal) == 1:
            return decision.legal[0]

        sampler = engine.Sampler(decision, self.events, infer=True)
        game = sampler.sample(0)
        usual = game.ask("careful")
        answers = dict.fromkeys([usual, *game.legal()])
        values = sampler.values(1 + PLAYOUTS // len(answers), answers=answers)

        def worth(action: Action) -> float:
            wins, points = values[action]
            return WIN_POINTS * wins + points + (MARGIN if action == usual else 0)

        best = max(values, key=worth)
        return Answer(best, f"wins {values[best].wins:.0%}")


if __name__ == "__main__":
    unoref.serve_bots(Searcher)
