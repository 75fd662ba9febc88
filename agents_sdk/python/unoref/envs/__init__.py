"""Environments for reinforcement learning, with the arrays of `unoref.learning`.

`Batch` needs only NumPy. `gymnasium.make("unoref.envs:Uno-v0")`, `gymnasium.make_vec` and
`unoref.envs.aec` also need Gymnasium.
"""

from importlib.util import find_spec

from ._batch import Batch, Step

__all__ = ["Batch", "Step"]

if find_spec("gymnasium"):
    import gymnasium

    # The version rises whenever the same seed and actions would give other arrays.
    gymnasium.register(
        "Uno-v0",
        entry_point="unoref.envs._gymnasium:UnoEnv",
        vector_entry_point="unoref.envs._gymnasium:UnoVectorEnv",
    )
