"""One call of Play: batches in, and answers out in few messages."""

import contextlib
import queue
import sys
from collections import deque
from collections.abc import Iterator
from typing import Any

from ._decision import Rules, decode_rules
from ._players import Player, Reply
from ._wire import MESSAGES


class Stream:
    """`play` runs on the main thread, and `responses` on one of gRPC's.

    Grouping answers is what makes the stream fast. But their clock runs while they wait, so
    `responses` also sends any that are kept waiting behind a slow decision.
    """

    def __init__(self, player: Player) -> None:
        self._player = player
        self._rules: Rules | None = None
        self._patience = 0.0
        self._ready: deque[Reply] = deque()
        # Each says: send what is ready, and look again after this many seconds, or not at all.
        self._signals: queue.SimpleQueue[float | None] = queue.SimpleQueue()
        self._closed = False

    def _open(self, batch: Any) -> Rules:
        if self._rules is None:
            self._rules = decode_rules(batch.rules)
            move_time = self._rules.move_time_micros / 1e6 or 1
            self._patience = min(max(move_time / 20, 0.0005), 0.005)
            # A send takes the interpreter from a busy bot several times, and waits this long each.
            sys.setswitchinterval(self._patience / 2)
        for ending in batch.endings:
            self._player.observe(ending)
        return self._rules

    def play_serially(self, batches: Iterator[Any]) -> Iterator[Any]:
        """All on the caller's thread, for batches of at most one decision."""
        for batch in batches:
            rules = self._open(batch)
            self._ready.extend(self._player.answer(batch.decisions[:], rules))
            if self._ready:
                yield self._take_ready()

    def play(self, batch: Any) -> None:
        rules = self._open(batch)
        requests = batch.decisions[:]
        if self._closed or not requests:
            return
        if len(requests) > 1:
            self._signals.put(self._patience)
        for reply in self._player.answer(requests, rules):
            self._ready.append(reply)
            if self._closed:
                break
        self._signals.put(None)

    def close(self) -> None:
        self._closed = True
        self._signals.put(None)

    def responses(self) -> Iterator[Any]:
        wait = None
        while self._ready or not self._closed:
            with contextlib.suppress(queue.Empty):
                wait = self._signals.get(timeout=wait)
            if self._ready:
                yield self._take_ready()

    def _take_ready(self) -> Any:
        response = MESSAGES["PlayResponse"]()
        add = response.answers.add
        for _ in range(len(self._ready)):
            number, action, note = self._ready.popleft()
            add(id=number, action=action, note=note)
        return response
