"""One game of self-play, with PettingZoo's AEC interface. It needs Gymnasium's spaces.

Where PettingZoo is installed, `UnoAEC` is one of its `AECEnv`s, which its wrappers require.
"""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .._decision import Rules
from .._library import EngineError
from ..learning import ACTIONS
from ._batch import SINGLE_ROUND, Batch, Step
from ._gymnasium import vector_space

if not TYPE_CHECKING and find_spec("pettingzoo"):
    from pettingzoo import AECEnv
else:
    AECEnv = object

__all__ = ["UnoAEC"]

Observation = dict[str, NDArray[Any]]


class UnoAEC(AECEnv):
    """The agents are "seat_0", "seat_1"... Each sees an "observation" and an "action_mask"."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "uno_v0",
        "render_modes": [],
        "is_parallelizable": False,
    }
    render_mode = None
    agent_selection: str
    terminations: dict[str, bool]
    _cumulative_rewards: dict[str, float]

    def __init__(self, *, rules: str | Rules = SINGLE_ROUND, seats: int = 2) -> None:
        self._batch = Batch(1, rules=rules, seats=seats)
        self._random = np.random.default_rng()
        self.possible_agents = [f"seat_{seat}" for seat in range(seats)]
        self.agents: list[str] = []
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(len(ACTIONS)) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=vector_space(), action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is None:
            seed = int(self._random.integers(2**63))
        self._random = np.random.default_rng(seed)
        self.agents = self.possible_agents[:]
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._take(self._batch.reset(seed))

    def step(self, action: int | None) -> None:
        """When the match is over, each agent steps None, and leaves."""
        if not self.agents:
            raise EngineError("reset the environment first")
        if not self.terminations[self.agent_selection]:
            self._take(self._batch.step(np.array([action])))
            return
        if action is not None:
            raise EngineError("the match is over, so the only action is None")
        agent = self.agents.pop(0)
        del self.terminations[agent], self.truncations[agent], self.infos[agent]
        del self._cumulative_rewards[agent]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self.agent_selection = self.agents[0] if self.agents else agent

    def _take(self, step: Step) -> None:
        self._step = step
        self.agent_selection = self.possible_agents[step.due[0]]
        self.terminations = dict.fromkeys(self.agents, bool(step.over[0]))
        self.rewards = dict(zip(self.agents, step.rewards[0].tolist(), strict=True))
        # The only reward is at the end, so it is all that an agent has had since it last acted.
        self._cumulative_rewards = dict(self.rewards)

    def observe(self, agent: str) -> Observation:
        """The mask of an agent that is not due allows nothing."""
        seat = self.possible_agents.index(agent)
        vector = self._batch.vector(0, seat)
        due = seat == self._step.due[0] and not self._step.over[0]
        return {"observation": vector, "action_mask": (self._step.masks[0] & due).view(np.int8)}

    def last(
        self, observe: bool = True
    ) -> tuple[Observation | None, float, bool, bool, dict[str, Any]]:
        agent = self.agent_selection
        seen = self.observe(agent) if observe else None
        reward = self._cumulative_rewards[agent]
        return seen, reward, self.terminations[agent], False, self.infos[agent]

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        while self.agents and max_iter > 0:
            max_iter -= 1
            yield self.agent_selection

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    @property
    def unwrapped(self) -> Self:
        return self

    def close(self) -> None:
        """There is nothing to release before the object goes."""
