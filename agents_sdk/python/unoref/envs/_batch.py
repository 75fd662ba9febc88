"""Many games in one call of the engine, which writes straight into NumPy's arrays."""

import ctypes
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._decision import Rules
from .._library import MAX_SEATS, Arrays, EngineError, Owner, call, rules_text
from ..learning import ACTIONS, VECTOR_SIZE

SINGLE_ROUND = "scoring=single_round"


class Step(NamedTuple):
    """A row for each game. The arrays are new at every step, and yours to keep."""

    due: NDArray[np.int32]  # The seat that the row's vector and mask are for.
    vectors: NDArray[np.float32]
    masks: NDArray[np.bool_]
    over: NDArray[np.bool_]  # The match has just ended. Then the mask allows only a pass.
    rewards: NDArray[np.float32]  # By seat: 0, or at the end from -1 (last) to 1 (first).


class Batch(Owner):
    """Games in which you answer for whichever seat is due.

    With `opponents`, you have only seat 0. Give one built-in bot's name for all the other seats,
    or a name for each. The results do not depend on `threads`.
    """

    def __init__(
        self,
        games: int,
        *,
        rules: str | Rules = SINGLE_ROUND,
        seats: int = 2,
        opponents: str | Sequence[str] | None = None,
        threads: int = 1,
    ) -> None:
        if not 2 <= seats <= MAX_SEATS:
            raise EngineError(f"seats is {seats}, not from 2 to {MAX_SEATS}")
        if opponents is None or isinstance(opponents, str):
            opponents = ["caller" if opponents is None else opponents] * (seats - 1)
        players = ",".join(["caller", *opponents])
        if players.count(",") != seats - 1:
            raise EngineError(f"{seats} seats need a list of {seats - 1} opponents, or one name")
        self._own(call("batch_new", rules_text(rules), players, games, threads))
        self.games = games
        self.seats = seats

    def reset(self, seed: int | str = 0) -> Step:
        """Begins every game anew, with the deals of `unoref run --seed SEED`."""
        return self._call("batch_reset", str(seed))

    def step(self, actions: ArrayLike) -> Step:
        """Answers an action's number in each game. A game that was over begins anew instead.

        An illegal action gets the referee's penalty.
        """
        numbers = np.asarray(actions)
        if numbers.shape != (self.games,) or numbers.dtype.kind not in "iu":
            raise EngineError(
                f"actions must be whole numbers in the shape ({self.games},), "
                f"not {numbers.dtype} in the shape {numbers.shape}"
            )
        numbers = np.require(numbers, np.int64, ["C", "A"])
        return self._call("batch_step", numbers.ctypes.data)

    def vector(self, game: int, seat: int) -> NDArray[np.float32]:
        """What any seat of a game sees now."""
        vector = np.empty(VECTOR_SIZE, np.float32)
        call("batch_vector", self._handle, game, seat, vector.ctypes.data, vector.size)
        return vector

    def _call(self, name: str, argument: Any) -> Step:
        games, seats = self.games, self.seats
        step = Step(
            np.empty(games, np.int32),
            np.empty((games, VECTOR_SIZE), np.float32),
            np.empty((games, len(ACTIONS)), np.bool_),
            np.empty(games, np.bool_),
            np.empty((games, seats), np.float32),
        )
        arrays = Arrays(games, seats, *[array.ctypes.data for array in step])
        call(name, self._handle, argument, ctypes.byref(arrays))
        return step
