"""Cards and colours. Their numbers are those of the protocol."""

from enum import IntEnum
from typing import Self


class _Readable(IntEnum):
    """Prints as replays do, also inside a list."""

    def __repr__(self) -> str:
        return str(self)

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads what `str` writes, in any letter case."""
        for member in cls:
            if str(member) == text.upper():
                return member
        raise ValueError(f"{text!r} is not a {cls.__name__.lower()}")


class Colour(_Readable):
    RED = 1
    GREEN = 2
    BLUE = 3
    YELLOW = 4

    def __str__(self) -> str:
        return self.name[0]


class Rank(IntEnum):
    """The ranks above the numbers 0 to 9."""

    SKIP = 10
    REVERSE = 11
    DRAW_TWO = 12
    WILD = 13
    WILD_DRAW_FOUR = 14


class Card(_Readable):
    """One of the 54 faces: R5, GS, YR, B+2, W, W+4."""

    def __init__(self, code: int) -> None:
        self.rank: int = code % 16
        self.is_black: bool = self.rank >= Rank.WILD
        self.colour: Colour | None = None if self.is_black else Colour(code // 16)
        self.points: int = 50 if self.is_black else 20 if self.rank >= Rank.SKIP else self.rank

    def __str__(self) -> str:
        return f"{self.colour or ''}{(*'0123456789SR', '+2', 'W', 'W+4')[self.rank]}"

    RED_0 = 16
    RED_1 = 17
    RED_2 = 18
    RED_3 = 19
    RED_4 = 20
    RED_5 = 21
    RED_6 = 22
    RED_7 = 23
    RED_8 = 24
    RED_9 = 25
    RED_SKIP = 26
    RED_REVERSE = 27
    RED_DRAW_TWO = 28
    GREEN_0 = 32
    GREEN_1 = 33
    GREEN_2 = 34
    GREEN_3 = 35
    GREEN_4 = 36
    GREEN_5 = 37
    GREEN_6 = 38
    GREEN_7 = 39
    GREEN_8 = 40
    GREEN_9 = 41
    GREEN_SKIP = 42
    GREEN_REVERSE = 43
    GREEN_DRAW_TWO = 44
    BLUE_0 = 48
    BLUE_1 = 49
    BLUE_2 = 50
    BLUE_3 = 51
    BLUE_4 = 52
    BLUE_5 = 53
    BLUE_6 = 54
    BLUE_7 = 55
    BLUE_8 = 56
    BLUE_9 = 57
    BLUE_SKIP = 58
    BLUE_REVERSE = 59
    BLUE_DRAW_TWO = 60
    YELLOW_0 = 64
    YELLOW_1 = 65
    YELLOW_2 = 66
    YELLOW_3 = 67
    YELLOW_4 = 68
    YELLOW_5 = 69
    YELLOW_6 = 70
    YELLOW_7 = 71
    YELLOW_8 = 72
    YELLOW_9 = 73
    YELLOW_SKIP = 74
    YELLOW_REVERSE = 75
    YELLOW_DRAW_TWO = 76
    WILD = 93
    WILD_DRAW_FOUR = 94


# By number: several times quicker than calling the class.
CARDS = {card.value: card for card in Card}
COLOURS = {colour.value: colour for colour in Colour}
