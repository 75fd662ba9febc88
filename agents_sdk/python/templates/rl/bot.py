"""Plays the policy that train.py learned, for a whole batch of decisions at once."""

import sys
from pathlib import Path

import numpy as np
import policy
import unoref
from unoref import Action, Decision, learning

PATH = Path(__file__).with_name("weights.npz")
if not PATH.exists():
    sys.exit("There is no weights.npz yet. In the bot's folder: unoref sdk python run train.py")
WEIGHTS = dict(np.load(PATH))


def decide(decisions: list[Decision]) -> list[Action]:
    vectors = np.stack([learning.view_vector(decision) for decision in decisions])
    masks = np.stack([learning.legal_mask(decision) for decision in decisions])
    best = policy.best_actions(WEIGHTS, vectors, masks).tolist()
    return list(map(learning.legal_action, decisions, best))


if __name__ == "__main__":
    unoref.serve_batch(decide)
