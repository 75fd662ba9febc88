"""Trains the policy by actor-critic against a built-in bot, and writes weights.npz."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import policy
from policy import Array, Weights
from unoref import envs

GAMES = 1024  # At once.
STEPS = 16  # Of each game, between two updates.
RATE = 0.01
TRACE = 0.85  # How far a choice is judged by what really followed, rather than by the critic.


@dataclass
class Choices:
    """What the policy saw and did at one step, in the games where it had a choice."""

    games: Array
    values: Array  # For each of those games, the reward that the critic expected.
    chosen: Array  # For each, an index into the arrays below.
    rows: Array  # For each legal action, an index into `games`.
    inputs: Array
    hidden: Array
    outputs: Array
    chances: Array


def choose(weights: Weights, step: envs.Step, random: np.random.Generator) -> tuple[Array, Choices]:
    games = np.flatnonzero(step.masks.sum(axis=1) > 1)
    rows, legal = step.masks[games].nonzero()
    inputs = policy.features(step.vectors[games], rows, legal)
    hidden, outputs = policy.run(weights, inputs)
    odds = np.exp(outputs[:, 0].clip(-30, 30), dtype=np.float64)
    chances = odds / np.bincount(rows, odds)[rows]
    # Each game's chances add up to 1, so game n's are those from n to n + 1 of the running sum.
    draws = np.arange(len(games)) + random.uniform(1e-6, 1 - 1e-6, len(games))
    chosen = np.searchsorted(chances.cumsum(), draws)
    actions = step.masks.argmax(axis=1)
    actions[games] = legal[chosen]
    values = np.bincount(rows, chances * outputs[:, 1])
    return actions, Choices(games, values, chosen, rows, inputs, hidden, outputs, chances)


def gradient(weights: Weights, history: list[tuple[Choices, envs.Step]]) -> Weights:
    """Goes back through the steps, and carries each game's outcome to its earlier choices."""
    total = {name: np.zeros_like(array) for name, array in weights.items()}
    outcomes = np.full(GAMES, np.nan)  # Not known yet.
    for choices, after in reversed(history):
        outcomes[after.over] = after.rewards[after.over, 0]
        outcome = outcomes[choices.games]
        advantage = np.nan_to_num(outcome - choices.values)
        outcomes[choices.games] = choices.values + TRACE * advantage

        wanted = np.zeros_like(choices.outputs)
        wanted[:, 0] = -choices.chances * advantage[choices.rows]
        wanted[choices.chosen, 0] += advantage
        wanted[choices.chosen, 1] = np.nan_to_num(outcome - choices.outputs[choices.chosen, 1]) / 2
        total["output"] += choices.hidden.T @ wanted
        total["hidden"] += choices.inputs.T @ (wanted @ weights["output"].T * (choices.hidden > 0))
    return total


def train(batch: envs.Batch, updates: int, seed: int) -> Weights:
    random = np.random.default_rng(seed)
    weights = policy.new_weights(random)
    means = {name: np.zeros_like(array) for name, array in weights.items()}
    squares = {name: np.zeros_like(array) for name, array in weights.items()}
    step = batch.reset(f"training {seed}")
    rewards = []
    for update in range(1, updates + 1):
        history = []
        for _ in range(STEPS):
            actions, choices = choose(weights, step, random)
            step = batch.step(actions)
            history.append((choices, step))
            rewards += step.rewards[step.over, 0].tolist()

        rate = RATE * (1 - (update - 1) / updates)
        for name, slope in gradient(weights, history).items():  # Adam.
            means[name] += 0.1 * (slope - means[name])
            squares[name] += max(0.01, 1 / update) * (slope**2 - squares[name])
            weights[name] += rate * means[name] / (np.sqrt(squares[name]) + 1e-6)

        if rewards and (update % 100 == 0 or update == updates):
            ahead = (1 + np.mean(rewards)) / 2
            print(f"{update}/{updates}: ahead in {ahead:.1%} of {len(rewards):,} games", flush=True)
            rewards = []
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=1500)
    parser.add_argument("--rules", default="scoring=single_round")
    parser.add_argument("--seats", type=int, default=2)
    parser.add_argument("--opponent", default="careful")
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    try:
        batch = envs.Batch(GAMES, rules=flags.rules, seats=flags.seats, opponents=flags.opponent)
    except ValueError as error:
        parser.error(str(error))
    weights = train(batch, flags.updates, flags.seed)
    path = Path(__file__).with_name("weights.npz")
    np.savez(path, hidden=weights["hidden"], output=weights["output"])
    print(f"Wrote {path.name}. Next: unoref compare . builtin:{flags.opponent}")


if __name__ == "__main__":
    main()
