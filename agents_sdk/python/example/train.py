"""Learns to imitate the dataset on standard input: a linear softmax over the legal actions."""

import sys

import numpy as np
from unoref import learning

EPOCHS = 4
BATCH = 128
RATE = 0.03


def main() -> None:
    rows = [
        (learning.view_vector(e), learning.legal_mask(e), learning.action_number(e.answer))
        for e in learning.read_dataset(sys.stdin)
        if e.answer and len(e.legal) > 1
    ]
    views, masks, answers = map(np.array, zip(*rows, strict=True))
    scale = np.maximum(views.std(axis=0), 1) + views.mean(axis=0)
    views /= scale

    weights = np.zeros((learning.VECTOR_SIZE, len(learning.ACTIONS)), np.float32)
    squares = np.zeros_like(weights)
    random = np.random.default_rng(0)
    for _ in range(EPOCHS):
        for batch in np.array_split(random.permutation(len(rows)), len(rows) // BATCH + 1):
            scores = np.where(masks[batch], views[batch] @ weights, -np.inf)
            error = np.exp(scores - scores.max(axis=1, keepdims=True))
            error /= error.sum(axis=1, keepdims=True)
            error[np.arange(len(batch)), answers[batch]] -= 1
            gradient = views[batch].T @ error
            squares = 0.99 * squares + 0.01 * gradient**2  # RMSProp.
            weights -= RATE * gradient / (np.sqrt(squares) + 1e-3)

    agrees = np.where(masks, views @ weights, -np.inf).argmax(axis=1) == answers
    print(f"It agrees with {agrees.mean():.0%} of {len(rows):,} choices.")
    np.save(sys.argv[1], weights / scale[:, None])


if __name__ == "__main__":
    main()
