"""The values that the referee gives a bot through its environment."""

import os
from typing import Any, TypeVar, cast

_Value = TypeVar("_Value", bool, int, float, str)
_BOOLEANS = {"true": True, "false": False}


def parameter(name: str, default: _Value) -> _Value:
    """Returns a parameter of the bot's agent.toml, as a value of the type of `default`.

    `default` is the value when no referee gives one, as when you run the bot yourself.
    A name that is not among the [parameters] of agent.toml is a LookupError.
    """
    text = os.environ.get(f"UNOREF_PARAMETER_{name.upper()}")
    if text is None:
        if declared := os.environ.get("UNOREF_PARAMETERS"):
            raise LookupError(f"agent.toml has no parameter {name!r}; it has {declared}")
        return default
    try:
        value: Any = _BOOLEANS[text] if isinstance(default, bool) else type(default)(text)
    except (KeyError, ValueError):
        kind = type(default).__name__
        raise ValueError(
            f"parameter {name} is {text!r}, but its default is of type {kind}"
        ) from None
    return cast(_Value, value)
