"""Calls the author's code, in each of its three forms. No exception gets past."""

import abc
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ._actions import Action, Answer
from ._decision import Decision, Ending, Rules, decode_ending

Decide = Callable[[Decision], Action | Answer]
DecideBatch = Callable[[list[Decision]], Iterable[Action | Answer]]
Observe = Callable[[Ending], object]
Reply = tuple[int, bytes, str]  # An id, an encoded action and a note.


class Bot(abc.ABC):
    """A bot with memory.

    A process plays many matches at once, so `serve_bots` makes one object for each match and seat.
    After a restart or a resume, a new object joins in at the current round.
    """

    @abc.abstractmethod
    def decide(self, decision: Decision) -> Action | Answer: ...

    def observe(self, ending: Ending) -> None:  # noqa: B027 (it is optional)
        """Hears how each round ends, and the match."""


class Player:
    """A function, for one referee."""

    def __init__(self, decide: Decide) -> None:
        self._decide = decide

    def answer(self, requests: list[Any], rules: Rules) -> Iterator[Reply]:
        for request in requests:
            try:
                yield _reply(request, self._decide(Decision(request, rules)))
            except Exception as error:
                yield request.id, b"", _report("decide", error)

    def observe(self, request: Any) -> None:
        pass


class Roster(Player):
    """A class, with its objects for the matches in progress."""

    def __init__(self, make_bot: Callable[[], Bot]) -> None:
        super().__init__(lambda decision: self._bot(decision.match_id).decide(decision))
        self._make_bot = make_bot
        self._bots: dict[int, Bot] = {}

    def _bot(self, match_id: int) -> Bot:
        if match_id not in self._bots:
            self._bots[match_id] = self._make_bot()
        return self._bots[match_id]

    def observe(self, request: Any) -> None:
        try:
            if observe := getattr(self._bot(request.match_id), "observe", None):
                observe(decode_ending(request))
        except Exception as error:
            _report("observe", error)
        if request.match_over:
            self._bots.pop(request.match_id, None)


class BatchPlayer(Player):
    """A function over a batch."""

    def __init__(self, decide: DecideBatch, observe: Observe | None) -> None:
        super().__init__(lambda decision: self._decide_all([decision])[0])
        self._decide_batch = decide
        self._observe = observe

    def observe(self, request: Any) -> None:
        try:
            if self._observe:
                self._observe(decode_ending(request))
        except Exception as error:
            _report("observe", error)

    def _decide_all(self, decisions: list[Decision]) -> list[Action | Answer]:
        count = len(decisions)
        answers = list(self._decide_batch(decisions))
        if len(answers) != count:
            raise ValueError(f"there are {len(answers)} answers to {count} decisions")
        return answers

    def answer(self, requests: list[Any], rules: Rules) -> Iterator[Reply]:
        if len(requests) > 1:
            try:
                answers = self._decide_all([Decision(request, rules) for request in requests])
                return iter(list(map(_reply, requests, answers)))
            except Exception as error:
                _report("a batch", error)
        # One at a time, so that an exception costs only the decision that caused it.
        return super().answer(requests, rules)


def _reply(request: Any, answer: object) -> Reply:
    if isinstance(answer, Action):
        return request.id, answer._encoded, ""
    if isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[0], Action):
        return request.id, answer[0]._encoded, _clipped("" if answer[1] is None else str(answer[1]))
    raise TypeError(f"it returned {answer!r}, not an action such as decision.legal[0]")


def _clipped(note: str) -> str:
    return note[:256].encode(errors="replace")[:256].decode(errors="ignore")


def _report(what: str, error: Exception) -> str:
    """Prints the traceback, from the author's first frame, and returns its heading."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__package__") == __package__:
        frames = frames.tb_next
    summary = traceback.format_exception_only(error)[-1].strip()
    heading = f"{what} threw an exception: {summary}"
    lines = traceback.format_exception(type(error), error, frames)
    sys.stderr.write("".join([heading, "\n", *lines]))
    return _clipped(heading)
