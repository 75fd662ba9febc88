"""The policy: a small network that scores each legal action, from features of it and the view.

No feature names a colour. Each speaks of "the colour that this action leaves", so whatever is
learned about red holds for green too, and training needs far fewer games.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from unoref import ActionKind, Card, Colour, Rank, learning

Array = NDArray[Any]
Weights = dict[str, Array]

HIDDEN = 24

# For each action: its sort, the colour that it leaves, and its card's rank and points.
_SORTS = [0, *Rank, *(100 + kind for kind in ActionKind if kind is not ActionKind.PLAY)]
_CARDS = [action.card for action in learning.ACTIONS]
SORT = np.eye(len(_SORTS), dtype=np.float32)[
    [
        _SORTS.index((card.rank if card.rank >= Rank.SKIP else 0) if card else 100 + action.kind)
        for action, card in zip(learning.ACTIONS, _CARDS, strict=True)
    ]
]
NO_COLOUR = len(Colour)
COLOUR = np.array(
    [(a.colour or (a.card and a.card.colour) or NO_COLOUR + 1) - 1 for a in learning.ACTIONS]
)
NO_RANK = 13
RANK = np.array([card.rank if card and not card.is_black else NO_RANK for card in _CARDS])
POINTS = np.array([card.points / 50 if card else 0 for card in _CARDS], np.float32)
COPIES = np.array([4 if c.is_black else 2 if c.rank else 1 for c in Card], np.float32)


def _padded(table: Array) -> Array:
    """With a column of zeros, for NO_COLOUR or NO_RANK."""
    return np.concatenate([table, np.zeros_like(table[:, :1])], axis=1)


def features(vectors: Array, rows: Array, actions: Array) -> Array:
    """A row for each pair of a vector's number, in `rows`, and an action that is legal there."""
    hand = vectors[:, :52].reshape(-1, 4, 13)
    unseen = (COPIES - vectors[:, :54] - vectors[:, 54:108])[:, :52].reshape(-1, 4, 13)
    lengths, ranks = hand.sum(axis=2), hand.sum(axis=1)
    symbols = hand[:, :, Rank.SKIP :].sum(axis=2)
    unseen_lengths = unseen.sum(axis=2)
    unseen_count = 1 + unseen_lengths.sum(axis=1, keepdims=True)
    size, next_size = vectors[:, 171], np.maximum(vectors[:, 172], 1)

    of_view = [
        *(size / 8, 2 / np.maximum(size, 1), next_size / 8, 2 / next_size),
        *(vectors[:, 52], vectors[:, 53], symbols.sum(axis=1) / 2),  # Black cards, and symbols.
        *((lengths > 0).sum(axis=1) / 2, vectors[:, 192] / 4, vectors[:, 196]),
    ]
    of_colour = [
        *(lengths / 3, lengths / np.maximum(size, 1)[:, None], lengths == 1, symbols),
        *(8 * unseen_lengths / unseen_count - 2, vectors[:, 162:166]),
    ]
    of_rank = [ranks - 1, 12 * unseen.sum(axis=1) / unseen_count]
    return np.column_stack(
        [
            SORT[actions],
            POINTS[actions],
            np.column_stack(of_view)[rows],
            *(_padded(table)[rows, COLOUR[actions]] for table in of_colour),
            *(_padded(table)[rows, RANK[actions]] for table in of_rank),
        ]
    ).astype(np.float32)


def new_weights(random: np.random.Generator) -> Weights:
    first = np.zeros(1, np.intp)
    inputs = features(np.zeros((1, learning.VECTOR_SIZE), np.float32), first, first).shape[1]
    return {
        "hidden": random.normal(0, 0.3, (inputs, HIDDEN)).astype(np.float32),
        "output": np.zeros((HIDDEN, 2), np.float32),
    }


def run(weights: Weights, inputs: Array) -> tuple[Array, Array]:
    """The hidden layer; and for each action its score, and the reward that it should lead to."""
    hidden = np.maximum(inputs @ weights["hidden"], 0)
    return hidden, hidden @ weights["output"]


def best_actions(weights: Weights, vectors: Array, masks: Array) -> Array:
    rows, actions = masks.nonzero()
    scores = np.full(masks.shape, -np.inf)
    scores[rows, actions] = run(weights, features(vectors, rows, actions))[1][:, 0]
    best: Array = scores.argmax(axis=1)
    return best
