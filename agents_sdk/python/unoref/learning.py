"""Decisions as NumPy arrays, alike in play and from `unoref dataset`.

The numbering and the vector never change, so a trained model stays good.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._actions import Action, ActionKind
from ._cards import Card, Colour
from ._decision import Decision, Prompt, View

__all__ = [
    "ACTIONS",
    "VECTOR_SIZE",
    "Example",
    "action_number",
    "legal_action",
    "legal_mask",
    "read_dataset",
    "view_vector",
]

# By number. A cut has no card here, since it can only be a copy of the top card.
ACTIONS: tuple[Action, ...] = (
    *(Action(ActionKind.PLAY, (card,)) for card in Card if not card.is_black),
    *(
        Action(ActionKind.PLAY, (card,), colour)
        for card in Card
        if card.is_black
        for colour in Colour
    ),
    *(Action(ActionKind.COLOUR, (), colour) for colour in Colour),
    *(Action(kind) for kind in ActionKind if kind not in (ActionKind.PLAY, ActionKind.COLOUR)),
)
VECTOR_SIZE = 197

_NUMBERS = {(action.kind, action.card, action.colour): n for n, action in enumerate(ACTIONS)}
_FACES = {card: index for index, card in enumerate(Card)}
_CARD_NAMES = {str(card): card for card in Card}
_COLOUR_NAMES = {str(colour): colour for colour in Colour}


@dataclass(slots=True)
class Example:
    """A line of a dataset."""

    match: int
    agent: str
    prompt: Prompt
    view: View
    legal: list[Action]
    answer: Action | None  # None for a fault.
    round_winner: int  # A seat, or -1 for none.
    round_points: list[int]  # These three are by seat.
    scores: list[int]
    ranks: list[int]


def action_number(action: Action) -> int:
    """Its index in ACTIONS. A play of several cards counts as its first."""
    return _NUMBERS[
        action.kind, action.card if action.kind is ActionKind.PLAY else None, action.colour
    ]


def legal_mask(decision: Decision | Example) -> NDArray[np.bool_]:
    """For each of ACTIONS, whether it is legal now."""
    mask = np.zeros(len(ACTIONS), np.bool_)
    for action in decision.legal:
        mask[action_number(action)] = True
    return mask


def legal_action(decision: Decision | Example, number: int) -> Action:
    """The answer with this number, with any call of UNO that is due."""
    for action in decision.legal:
        if action_number(action) == number:
            return action
    raise ValueError(f"action {number} is not legal now; the legal ones are {decision.legal}")


def view_vector(decision: Decision | Example) -> NDArray[np.float32]:
    """VECTOR_SIZE counts and flags, unscaled. Cards are in the order of `Card`.

    0-53     the hand
    54-107   the discards
    108-161  the top card
    162-165  the active colour
    166-170  the prompt
    171-180  hand sizes, from this seat on in the direction of play; 0 for no seat
    181-190  scores, in the same order
    191-196  seats, pending, draw pile size, catchable, challengeable, a W+4 would be a bluff
    """
    view = decision.view
    ones = [_FACES[card] for card in view.hand]
    ones += [54 + _FACES[card] for card in view.discards]
    ones += [108 + _FACES[view.top], 165 + decision.prompt]
    if view.colour:
        ones.append(161 + view.colour)
    vector = np.bincount(ones, minlength=VECTOR_SIZE).astype(np.float32)
    seats = len(view.hand_sizes)
    order = [(view.seat + step * view.direction) % seats for step in range(seats)]
    vector[171 : 171 + seats] = [view.hand_sizes[seat] for seat in order]
    vector[181 : 181 + seats] = [view.scores[seat] for seat in order]
    bluff = any(action.bluff for action in decision.legal)
    flags = view.catchable, view.challengeable, bluff
    vector[191:] = seats, view.pending, view.draw_pile_size, *flags
    return vector


def read_dataset(lines: Iterable[str]) -> Iterator[Example]:
    """Reads what `unoref dataset` prints, such as an open file or `sys.stdin`, a line at a time."""
    for number, line in enumerate(lines, 1):
        if text := line.removeprefix("\ufeff").strip():
            try:
                example = _example(json.loads(text))
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise ValueError(f"line {number} is not from `unoref dataset`: {error!r}") from None
            yield example


def _example(line: dict[str, Any]) -> Example:
    view = {name: line["view"][name] for name in View.__dataclass_fields__}
    for name in ("hand", "discards"):
        view[name] = [_CARD_NAMES[card] for card in view[name].split()]
    for name in ("colour", "previous_colour"):
        view[name] = _COLOUR_NAMES.get(view[name])
    view["drawn"] = _CARD_NAMES.get(view["drawn"])
    return Example(
        match=line["match"],
        agent=line["agent"],
        prompt=Prompt[line["prompt"].upper()],
        view=View(**view),
        legal=[_action(text, line["bluff"]) for text in line["legal"]],
        answer=None if line["faulted"] else _action(line["answer"], line["bluff"]),
        round_winner=line["round_end"]["winner"],
        round_points=line["round_end"]["points"],
        scores=line["match_end"]["scores"],
        ranks=line["match_end"]["ranks"],
    )


@lru_cache(maxsize=4096)
def _action(text: str, bluff: bool) -> Action:
    action = Action.parse(text)
    return replace(action, bluff=bluff and action.card is Card.WILD_DRAW_FOUR)
