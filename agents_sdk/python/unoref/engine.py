"""The referee's own engine, for bots that look ahead.

A `Game` is a match to step, and a `Sampler` makes games that agree with all that a seat knows.
Every call releases the GIL. Bad input raises an `EngineError`, and changes nothing.
"""

import ctypes
from collections.abc import Iterable
from dataclasses import asdict
from functools import lru_cache
from typing import Any, NamedTuple

from ._actions import Action, decode_action
from ._decision import (
    Decision,
    Ending,
    Event,
    Rules,
    View,
    decode_ending,
    decode_rules,
    decode_view,
)
from ._library import EngineError, Owner, Status, call, receive, rules_text
from ._wire import MESSAGES, enum_name, enum_numbers

__all__ = ["EngineError", "Game", "Sampler", "Value"]

_REQUEST = MESSAGES["DecideRequest"]


class Game(Owner):
    """One match, with one seat due at a time.

    `rules` is a preset, changes to it or both, such as "party, target=200"; or a decision's. The
    cards and the decisions' seeds are those of match number `deal` of `unoref run --seed SEED`.
    """

    def __init__(
        self, rules: str | Rules = "classic", seats: int = 2, *, seed: int | str = 0, deal: int = 1
    ) -> None:
        self._own(call("game_new", rules_text(rules), seats, str(seed), deal))

    def copy(self) -> "Game":
        """A game that goes on by itself, with the same cards to come."""
        return _game_of(call("game_copy", self._handle))

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def _status(self) -> Status:
        status = Status()
        call("game_status", self._handle, ctypes.byref(status))
        return status

    @property
    def due(self) -> int | None:
        """The seat that is to answer, or None once the round is over."""
        seat: int = self._status().due
        return seat if seat >= 0 else None

    @property
    def winner(self) -> int | None:
        """The seat that went out in this round, if one has."""
        seat: int = self._status().winner
        return seat if seat >= 0 else None

    @property
    def over(self) -> bool:
        """Whether the match is over."""
        return bool(self._status().over)

    @property
    def scores(self) -> list[int]:
        status = self._status()
        return list(status.scores[: status.seats])

    @property
    def ranks(self) -> list[int]:
        """By seat, from 1. They are final once the match is over."""
        status = self._status()
        return list(status.ranks[: status.seats])

    def decision(self) -> Decision:
        """What the referee would ask the seat that is due."""
        request = _REQUEST.FromString(receive("game_decision", self._handle))
        return Decision(request, _decode_rules(request.rules.SerializeToString()))

    def legal(self) -> list[Action]:
        """The decision's legal answers, and then the plays of several cards."""
        request = _REQUEST.FromString(receive("game_legal", self._handle))
        return list(map(decode_action, request.legal))

    def view(self, seat: int) -> View:
        return decode_view(MESSAGES["View"].FromString(receive("game_view", self._handle, seat)))

    def ending(self, seat: int) -> Ending:
        """What the referee would tell a seat when the round is over."""
        return self._ending("game_ending", seat)

    def events(self, seat: int | None = None) -> list[Event]:
        """The round's events so far, as a seat saw them, or else with every card."""
        return self._ending("game_events", -1 if seat is None else seat).events

    def _ending(self, name: str, seat: int) -> Ending:
        encoded = receive(name, self._handle, seat)
        return decode_ending(MESSAGES["ObserveRequest"].FromString(encoded))

    def ask(self, bot: str = "careful") -> Action:
        """What a built-in bot would answer now."""
        return decode_action(receive("game_ask", self._handle, bot))

    def apply(self, action: Action) -> str:
        """Answers for the seat that is due.

        An illegal action gets the referee's penalty. Returns the fault, such as "not_held", or "".
        """
        encoded = _encode_action(action)
        fault = call("game_apply", self._handle, encoded, len(encoded))
        return enum_name(MESSAGES["Event"](fault=fault), "fault") if fault else ""

    def deal(self) -> None:
        """Deals the next round, when a round is over and the match is not."""
        call("game_deal", self._handle)

    def play_out_round(self, bot: str = "careful") -> None:
        call("game_play_out", self._handle, bot, 0)

    def play_out_match(self, bot: str = "careful") -> None:
        call("game_play_out", self._handle, bot, 1)


class Value(NamedTuple):
    """How an answer did, on average, for the seat that gave it."""

    wins: float  # The share of the playouts in which the seat went out.
    points: float  # Its lead over the other seats, in the round's points. Higher is better.


class Sampler(Owner):
    """Makes games that agree with all that a seat knows at a decision.

    `events` are those of the round so far, and by default only the decision's own. With `infer`,
    samples favour the hands that best explain the other seats' choices.
    """

    def __init__(
        self, decision: Decision, events: Iterable[Event] | None = None, *, infer: bool = False
    ) -> None:
        if not isinstance(decision, Decision):
            raise TypeError(f"{decision!r} is not a Decision")
        wire = decision._wire
        heard = wire.events if events is None else map(_encode_event, events)
        request = _REQUEST(prompt=wire.prompt, view=wire.view, events=list(heard))
        encoded = request.SerializeToString() + _encode_rules(decision.rules)
        self._own(call("sampler_new", encoded, len(encoded), bool(infer)))
        self._decision = decision

    @property
    def informed(self) -> bool:
        """Whether the events go back to the start of the round, and so are used."""
        return bool(call("sampler_informed", self._handle))

    def sample(self, seed: int) -> Game:
        """A whole game, in which the decision's seat is due."""
        return _game_of(call("sampler_sample", self._handle, seed))

    def values(
        self,
        playouts: int,
        *,
        answers: Iterable[Action] | None = None,
        bot: str = "careful",
        seed: int | None = None,
    ) -> dict[Action, Value]:
        """Tries each answer on the same samples, and plays each round out with a built-in bot.

        By default it tries every legal answer, and takes the decision's seed.
        """
        decision = self._decision
        if answers is None:
            answers = self.sample(0).legal() if decision.rules.multi_play else decision.legal
        actions = list(answers)
        encoded = _REQUEST(legal=list(map(_encode_action, actions))).SerializeToString()
        found = (ctypes.c_double * (2 * len(actions)))()
        work = bot, playouts, decision.seed if seed is None else seed
        call("sampler_values", self._handle, encoded, len(encoded), *work, found, len(actions))
        return dict(zip(actions, map(Value, found[::2], found[1::2]), strict=True))


def _game_of(handle: int) -> Game:
    game = Game.__new__(Game)
    game._own(handle)
    return game


def _encode_action(action: Action) -> bytes:
    if not isinstance(action, Action):
        raise TypeError(f"{action!r} is not an Action")
    return action._encoded


def _fields(message: str, value: Any) -> dict[str, Any]:
    return enum_numbers(MESSAGES[message], asdict(value))


@lru_cache(maxsize=8192)
def _encode_event(event: Event) -> bytes:
    return bytes(MESSAGES["Event"](**_fields("Event", event)).SerializeToString())


@lru_cache(maxsize=64)
def _encode_rules(rules: Rules) -> bytes:
    """As a DecideRequest, to follow one that has no rules."""
    return bytes(_REQUEST(rules=_fields("Rules", rules)).SerializeToString())


@lru_cache(maxsize=64)
def _decode_rules(encoded: bytes) -> Rules:
    return decode_rules(MESSAGES["Rules"].FromString(encoded))
