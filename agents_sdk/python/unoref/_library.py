"""The engine's shared library. The C header unoref/engine_c.h has each call's contract."""

import ctypes
import operator
import weakref
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from ._decision import Rules

VERSION = 1
MAX_SEATS = 10


class EngineError(ValueError):
    """The engine refused a call, and changed nothing."""


class Status(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int32) for name in ("seats", "due", "round", "winner", "over")),
        *((name, ctypes.c_int32 * MAX_SEATS) for name in ("scores", "ranks")),
    )


class Arrays(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int64) for name in ("games", "seats")),
        *((name, ctypes.c_void_p) for name in ("due", "vectors", "masks", "over", "rewards")),
    )


# ctypes would cut a large number short, and a text at a NUL, without a word.


def _number(value: Any) -> ctypes.c_int64:
    if not -(2**63) <= operator.index(value) < 2**63:
        raise EngineError(f"{value} is out of range")
    return ctypes.c_int64(value)


def _seed(value: Any) -> ctypes.c_uint64:
    if not 0 <= operator.index(value) < 2**64:
        raise EngineError(f"the seed {value} is not from 0 to 2**64 - 1")
    return ctypes.c_uint64(value)


def _text(value: Any) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"{value!r} is not a string")
    if "\0" in value:
        raise EngineError(f"{value!r} has a NUL")
    return value.encode()


def _pointer(value: Any) -> Any:
    return ctypes.c_void_p(value) if isinstance(value, int) else value


_CONVERTERS = {"n": _number, "s": _seed, "t": _text, "p": _pointer}
_PARAMETERS = {
    "free": "n",
    "game_new": "tntn",
    "game_copy": "n",
    "game_status": "np",
    "game_decision": "np",
    "game_legal": "np",
    "game_view": "nnp",
    "game_ending": "nnp",
    "game_events": "nnp",
    "game_ask": "ntp",
    "game_apply": "npn",
    "game_deal": "n",
    "game_play_out": "ntn",
    "sampler_new": "pnn",
    "sampler_informed": "n",
    "sampler_sample": "ns",
    "sampler_values": "npntnspn",
    "batch_new": "ttnn",
    "batch_reset": "ntp",
    "batch_step": "npp",
    "batch_vector": "nnnpn",
}


def _load() -> ctypes.CDLL:
    """A wheel has the library in this package, and an installation under its prefix."""
    name = "libunoref_engine.so"
    here = Path(__file__).resolve().parent
    installed = here.match("share/unoref/sdk/python/unoref")
    path = here.parents[4] / "lib/unoref" / name if installed else here / name
    try:
        library = ctypes.CDLL(str(path))  # It releases the GIL in every call.
    except OSError as error:
        raise ImportError(
            f"unoref's engine cannot be loaded ({error}). Start your script with "
            "`unoref sdk python run SCRIPT`, or install a wheel that was made on this kind of Linux"
        ) from None
    library.unoref_version.restype = ctypes.c_int64
    library.unoref_error.restype = ctypes.c_char_p
    if library.unoref_version() < VERSION:
        raise ImportError(f"{path} is older than this SDK")
    return library


_LIBRARY = _load()


@cache
def _function(name: str) -> tuple[Any, list[Any]]:
    function = _LIBRARY["unoref_" + name]
    function.restype = ctypes.c_int64
    return function, [_CONVERTERS[letter] for letter in _PARAMETERS[name]]


def call(name: str, *arguments: Any) -> int:
    function, converters = _function(name)
    result: int = function(*map(operator.call, converters, arguments))
    if result < 0:
        raise EngineError(_LIBRARY.unoref_error().decode(errors="replace"))
    return result


def receive(name: str, *arguments: Any) -> bytes:
    message = ctypes.c_void_p()
    size = call(name, *arguments, ctypes.byref(message))
    return ctypes.string_at(message, size)


class Owner:
    """Has a handle, which is freed with it."""

    def _own(self, handle: int) -> None:
        self._handle = handle
        weakref.finalize(self, call, "free", handle)

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} cannot be pickled; make it where it is used")


def rules_text(rules: str | Rules) -> str:
    if not isinstance(rules, Rules):
        return rules
    options = asdict(rules).items()
    return ",".join(f"{key}={value}" for key, value in options if not key.endswith("_micros"))
