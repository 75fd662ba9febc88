"""Gymnasium's environments, in which you have seat 0 against built-in bots."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .._library import EngineError
from ..learning import ACTIONS, VECTOR_SIZE
from ._batch import Batch, Step

Vector = NDArray[np.float32]
Info = dict[str, Any]


def vector_space() -> spaces.Box:
    high = np.ones(VECTOR_SIZE, np.float32)
    high[:108] = 4  # Copies of a card.
    high[171:181] = high[193] = 108
    high[181:191] = 2e9  # Scores.
    high[191] = 10
    high[192] = 1e6  # Pending cards.
    return spaces.Box(np.zeros_like(high), high)


def _against(games: int, opponents: str | Sequence[str], options: dict[str, Any]) -> Batch:
    names = [opponents] if isinstance(opponents, str) else opponents
    if not names or "caller" in names:
        raise EngineError("opponents must be built-in bots; for self-play use unoref.envs.Batch")
    if options.pop("render_mode", None) is not None:
        # On this kind of error, Stable-Baselines3 tries again without one.
        raise TypeError("there is no render mode; record a run, and use `unoref view`")
    return Batch(games, opponents=opponents, **options)


def _seed(seed: int | None, random: np.random.Generator) -> int:
    return int(random.integers(2**63)) if seed is None else seed


def _latest(step: Step | None) -> Step:
    if step is None:
        raise EngineError("reset the environment first")
    return step


class UnoEnv(gymnasium.Env[Vector, np.int64]):
    """It takes the options of `Batch`."""

    def __init__(self, opponents: str | Sequence[str] = "careful", **options: Any) -> None:
        self._batch = _against(1, opponents, options)
        self._step: Step | None = None
        self.observation_space = vector_space()
        self.action_space = spaces.Discrete(len(ACTIONS))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Vector, Info]:
        super().reset(seed=seed)
        self._step = self._batch.reset(_seed(seed, self.np_random))
        return self._step.vectors[0], self._info()

    def step(self, action: np.int64) -> tuple[Vector, float, bool, bool, Info]:
        self._step = step = self._batch.step([action])
        return step.vectors[0], float(step.rewards[0, 0]), bool(step.over[0]), False, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        mask: NDArray[np.bool_] = _latest(self._step).masks[0]
        return mask

    def _info(self) -> Info:
        # `Space.sample` takes only int8.
        return {"action_mask": self.action_masks().view(np.int8)}


class UnoVectorEnv(VectorEnv[Vector, NDArray[np.int64], NDArray[Any]]):
    """All its games step in one call of the engine."""

    def __init__(
        self, num_envs: int = 1, opponents: str | Sequence[str] = "careful", **options: Any
    ) -> None:
        self._batch = _against(num_envs, opponents, options)
        self._step: Step | None = None
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.num_envs = num_envs
        self.single_observation_space = vector_space()
        self.single_action_space = spaces.Discrete(len(ACTIONS))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Vector, Info]:
        if options and "reset_mask" in options:
            raise EngineError("reset_mask is not supported: a game resets at its next step")
        super().reset(seed=seed)
        self._step = self._batch.reset(_seed(seed, self.np_random))
        return self._step.vectors, self._info()

    def step(
        self, actions: NDArray[np.int64]
    ) -> tuple[Vector, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        self._step = step = self._batch.step(actions)
        truncated = np.zeros(self.num_envs, np.bool_)
        return step.vectors, step.rewards[:, 0], step.over, truncated, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        return _latest(self._step).masks

    def _info(self) -> Info:
        every = np.ones(self.num_envs, np.bool_)
        return {"action_mask": self.action_masks().view(np.int8), "_action_mask": every}
