"""Plays the policy that train.py learned, with one matrix product for a whole batch."""

import numpy as np
import unoref
from unoref import learning

WEIGHTS = np.load("build/weights.npy")


def decide(decisions: list[unoref.Decision]) -> list[unoref.Action]:
    views = np.stack([learning.view_vector(decision) for decision in decisions])
    masks = np.stack([learning.legal_mask(decision) for decision in decisions])
    best = np.where(masks, views @ WEIGHTS, -np.inf).argmax(axis=1)
    return [learning.legal_action(d, n) for d, n in zip(decisions, best.tolist(), strict=True)]


if __name__ == "__main__":
    unoref.serve_batch(decide, name="learned")
