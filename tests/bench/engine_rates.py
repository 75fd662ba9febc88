"""Prints one of the engine's rates from Python, for a second of processor time."""

import sys
import time

import numpy as np
from unoref import engine, envs


def playouts() -> float:
    """The same work as engine_bench.cc."""
    decisions = [engine.Game(deal=deal).decision() for deal in range(1, 501)]
    began = time.process_time()
    count = sum(200 * len(engine.Sampler(decision).values(200)) for decision in decisions)
    return count / (time.process_time() - began)


def steps(kind: str) -> float:
    """With the time to choose each game's first legal action. A step that resets is not counted."""
    games, count = 1024, 0
    if kind == "self-play":
        batch = envs.Batch(games)
        step = batch.reset(1)
        began = time.process_time()
        for _ in range(2500):
            step = batch.step(step.masks.argmax(axis=1))
            count += games - int(np.count_nonzero(step.over))
    else:
        import gymnasium

        env = gymnasium.make_vec("unoref.envs:Uno-v0", games, opponents="random")
        _, info = env.reset(seed=1)
        began = time.process_time()
        for _ in range(2500):
            _, _, over, _, info = env.step(info["action_mask"].argmax(axis=1))
            count += games - int(np.count_nonzero(over))
    return count / (time.process_time() - began)


if __name__ == "__main__":
    print(playouts() if sys.argv[1] == "playouts" else steps(sys.argv[1]))
