"""What a bot answers."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from ._cards import CARDS, COLOURS, Card, Colour
from ._wire import MESSAGES


class ActionKind(IntEnum):
    PLAY = 1
    DRAW = 2
    PASS = 3
    COLOUR = 4
    ACCEPT = 5
    CHALLENGE = 6
    CATCH = 7
    CUT = 8
    CATCH_AND_CUT = 9

    def __str__(self) -> str:
        return self.name.lower().replace("_and_", " ")


@dataclass(frozen=True, repr=False)
class Action:
    """An answer: one of `Decision.legal`, or your own, such as a play of several cards."""

    kind: ActionKind
    cards: tuple[Card, ...] = ()
    colour: Colour | None = None  # For a black card, and for ActionKind.COLOUR.
    uno: bool = False
    bluff: bool = False  # This Wild Draw Four would lose a challenge. The referee sets it.

    @property
    def card(self) -> Card | None:
        """The first card, if there is one."""
        return self.cards[0] if self.cards else None

    def __repr__(self) -> str:
        text = " ".join(map(str, (self.kind, *self.cards)))
        if self.colour:
            text += f"{':' if self.cards else ' '}{self.colour}"
        return text + " uno" * self.uno

    @staticmethod
    def parse(text: str) -> "Action":
        """Reads what `str` writes: "draw", "colour R", "play R5 G5", "play W:G uno"."""
        words = text.lower().replace(":", " ").split()
        for kind in reversed(ActionKind):  # So that "catch cut" comes before "catch".
            name = str(kind).split()
            if words[: len(name)] == name:
                rest = [word for word in words[len(name) :] if word != "uno"]
                colour = Colour.parse(rest.pop()) if rest[-1:] and rest[-1] in "rgby" else None
                return Action(kind, tuple(map(Card.parse, rest)), colour, "uno" in words)
        raise ValueError(f"{text!r} is not an action")

    @cached_property
    def _encoded(self) -> bytes:
        fields = {"kind": self.kind, "cards": self.cards, "colour": self.colour, "uno": self.uno}
        return bytes(MESSAGES["Action"](**fields).SerializeToString())


class Answer(NamedTuple):
    """An action with a note for the replay, of which the log keeps 256 bytes."""

    action: Action
    note: str = ""


@lru_cache(maxsize=1024)
def decode_action(encoded: bytes) -> Action:
    wire = MESSAGES["Action"].FromString(encoded)
    cards = tuple(CARDS[card] for card in wire.cards)
    return Action(ActionKind(wire.kind), cards, COLOURS.get(wire.colour), wire.uno, wire.bluff)
