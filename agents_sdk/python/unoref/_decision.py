"""What a bot is told. agent.proto documents every field under the same name."""

from dataclasses import dataclass, fields
from enum import IntEnum
from functools import lru_cache
from typing import Any

from ._actions import Action, decode_action
from ._cards import CARDS, COLOURS, Card, Colour
from ._wire import MESSAGES, enum_name


class Prompt(IntEnum):
    COLOUR = 1  # The first card is a Wild: name its colour.
    TURN = 2  # Play or draw.
    DRAWN = 3  # Play the card just drawn, or pass.
    PENALTY = 4  # A draw is pending: play on it, accept or challenge.
    WINDOW = 5  # Another seat has played: catch, cut, or pass.

    def __str__(self) -> str:
        return self.name.lower()


@dataclass(slots=True)
class View:
    """What one seat knows. `hand_sizes` and `scores` are by seat."""

    seat: int
    hand: list[Card]
    hand_sizes: list[int]
    discards: list[Card]  # Oldest first.
    colour: Colour | None  # The active colour; None only at Prompt.COLOUR.
    direction: int  # 1 or -1.
    pending: int
    draw_pile_size: int
    drawn: Card | None
    turn: int
    player: int  # Who made the last play, or -1.
    previous_colour: Colour | None
    scores: list[int]
    round: int
    turns: int
    idle_turns: int
    catchable: bool
    challengeable: bool
    forfeited: list[int]

    @property
    def top(self) -> Card:
        return self.discards[-1]

    @property
    def next_seat(self) -> int:
        """The seat after this one, in the current direction."""
        return (self.seat + self.direction) % len(self.hand_sizes)


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened. Names are as in replays: "played", "drew", "called_uno"."""

    kind: str
    seat: int
    cards: tuple[Card, ...]
    number: int  # Of cards that this seat is not shown; or points, or a rank.
    colour: Colour | None
    reason: str  # Why a seat drew: "chosen", "pending", "challenge", "missed_uno", "fault".
    fault: str


@dataclass(frozen=True, slots=True)
class Rules:
    """The options, with their values as `--rule` takes them."""

    scoring: str
    target: int
    hand_size: int
    wild_four_test: str
    missed_uno: str
    missed_uno_penalty: int
    illegal_move_penalty: int
    timeout_penalty: int
    stacking: str
    deflection: bool
    wild_four_colourless: bool
    cut: bool
    multi_play: bool
    max_turns: int
    max_rounds: int
    fault_limit: int
    move_time_micros: int  # 0 when there is no clock.
    match_time_micros: int = 0  # For all of a seat's decisions in a match; 0 for no limit.


@dataclass(slots=True)
class Ending:
    """The end of a round, or of the match."""

    match_id: int
    seat: int
    round: int
    events: list[Event]  # The rest of the round.
    first_event: int
    scores: list[int]
    match_over: bool
    ranks: list[int]  # By seat, from 1, once the match is over.


class Decision:
    """One question for one seat. Each part is decoded when it is first read."""

    __slots__ = ("_view", "_wire", "legal", "rules")

    def __init__(self, wire: Any, rules: Rules) -> None:
        self._wire = wire
        self._view: View | None = None
        self.rules = rules
        # Every legal answer of at most one card, plays first. Never empty.
        self.legal: list[Action] = list(map(decode_action, wire.legal[:]))

    @property
    def seed(self) -> int:
        """32 random bits. Take any randomness from them: `random.Random(decision.seed)`."""
        seed: int = self._wire.seed
        return seed

    @property
    def match_id(self) -> int:
        """Names this seat in this match."""
        return int(self._wire.match_id)

    @property
    def prompt(self) -> Prompt:
        return Prompt(self._wire.prompt)

    @property
    def view(self) -> View:
        if self._view is None:
            self._view = decode_view(self._wire.view)
        return self._view

    @property
    def events(self) -> list[Event]:
        """What has happened in this round since the seat last heard."""
        return list(map(_decode_event, self._wire.events))

    @property
    def first_event(self) -> int:
        """The number of `events[0]` in the round, from 0."""
        return int(self._wire.first_event)

    def __repr__(self) -> str:
        return f"Decision(prompt={self.prompt}, legal={self.legal}, view={self.view})"


def decode_view(wire: Any) -> View:
    return View(
        seat=wire.seat,
        hand=[CARDS[card] for card in wire.hand[:]],
        hand_sizes=wire.hand_sizes[:],
        discards=[CARDS[card] for card in wire.discards[:]],
        colour=COLOURS.get(wire.colour),
        direction=wire.direction,
        pending=wire.pending,
        draw_pile_size=wire.draw_pile_size,
        drawn=CARDS.get(wire.drawn),
        turn=wire.turn,
        player=wire.player,
        previous_colour=COLOURS.get(wire.previous_colour),
        scores=wire.scores[:],
        round=wire.round,
        turns=wire.turns,
        idle_turns=wire.idle_turns,
        catchable=wire.catchable,
        challengeable=wire.challengeable,
        forfeited=wire.forfeited[:],
    )


@lru_cache(maxsize=8192)
def _decode_event(encoded: bytes) -> Event:
    wire = MESSAGES["Event"].FromString(encoded)
    return Event(
        kind=enum_name(wire, "kind"),
        seat=wire.seat,
        cards=tuple(CARDS[card] for card in wire.cards),
        number=wire.number,
        colour=COLOURS.get(wire.colour),
        reason=enum_name(wire, "reason"),
        fault=enum_name(wire, "fault"),
    )


def decode_rules(wire: Any) -> Rules:
    values: list[Any] = [
        enum_name(wire, field.name) if field.type is str else getattr(wire, field.name)
        for field in fields(Rules)
    ]
    return Rules(*values)


def decode_ending(wire: Any) -> Ending:
    return Ending(
        match_id=wire.match_id,
        seat=wire.seat,
        round=wire.round,
        events=list(map(_decode_event, wire.events)),
        first_event=wire.first_event,
        scores=wire.scores[:],
        match_over=wire.match_over,
        ranks=wire.ranks[:],
    )
