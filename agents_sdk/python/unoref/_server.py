"""The gRPC server. Its threads only pass messages: the author's code runs on the caller's."""

import contextlib
import contextvars
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from functools import partial
from typing import Any, NoReturn

import grpc

from ._decision import decode_rules
from ._players import BatchPlayer, Bot, Decide, DecideBatch, Observe, Player, Roster
from ._stream import Stream
from ._wire import MESSAGES


def serve(
    decide: Decide, *, name: str = "bot", address: str = "", capacity: int = 1024
) -> NoReturn:
    """Serves a function from a decision to its answer, until the process is stopped.

    Do slow set-up, such as loading a model, before the call: no clock runs until then. `address` is
    HOST:PORT or unix:PATH, by default the referee's $UNOREF_ADDRESS. `capacity` is how many
    decisions the referee may have open at once.
    """
    if isinstance(decide, type):
        raise TypeError(f"serve takes a function; use serve_bots({decide.__name__})")
    _Service(partial(Player, decide), name, capacity).run(address)


def serve_bots(
    make_bot: Callable[[], Bot], *, name: str = "bot", address: str = "", capacity: int = 1024
) -> NoReturn:
    """Like `serve`, but calls `make_bot`, such as a subclass of `Bot`, for each match and seat."""
    _Service(partial(Roster, make_bot), name, capacity).run(address)


def serve_batch(
    decide: DecideBatch,
    *,
    observe: Observe | None = None,
    name: str = "bot",
    address: str = "",
    capacity: int = 256,
) -> NoReturn:
    """Serves a function from a list of decisions, of many matches, to their answers in order.

    A call has one move time for its whole list, which is never longer than `capacity` or 256.
    `observe` hears how each round ends, before any later decision with that `match_id`.
    """
    _Service(partial(BatchPlayer, decide, observe), name, capacity).run(address)


class _Threads(futures.ThreadPoolExecutor):
    """gRPC's threads. Once `serial`, calls run as jobs, which saves two changes of thread."""

    def __init__(self, jobs: queue.SimpleQueue[Callable[[], object]]) -> None:
        super().__init__(32)
        self._jobs = jobs
        self.serial = False

    def submit(self, call: Callable[..., Any], /, *args: Any, **named: Any) -> futures.Future[Any]:
        if not self.serial:
            return super().submit(call, *args, **named)
        future: futures.Future[Any] = futures.Future()
        self._jobs.put(lambda: future.set_result(call(*args, **named)))
        return future


class _Service:
    def __init__(self, make_player: Callable[[], Player], name: str, capacity: int) -> None:
        self._make_player = make_player
        self._unary_player = make_player()
        self._greeting = MESSAGES["GreetResponse"](name=name, streams=True, capacity=capacity)
        self._jobs: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._threads = _Threads(self._jobs)
        # Later versions of gRPC give each call an empty one, without the author's settings.
        self._context = contextvars.copy_context()

    def run(self, address: str) -> NoReturn:
        server = self._listen(address or os.environ.get("UNOREF_ADDRESS", ""))
        try:
            while True:
                self._jobs.get()()
        except KeyboardInterrupt:
            sys.exit(130)
        finally:
            server.stop(0)

    def _listen(self, address: str) -> Any:
        name = self._greeting.name
        if not address:
            _fail(
                2,
                f"{name}: no address to listen on; let `unoref run` start this program, "
                "or set UNOREF_ADDRESS, such as 127.0.0.1:50051",
            )
        # Two bots would otherwise share one port without a word.
        options = [("grpc.so_reuseport", 0)]
        # A window for any batch, in place of pings to find its size.
        options += [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 4 << 20)]
        server = grpc.server(self._threads, [self._handlers()], options=options)
        port = 0
        with contextlib.suppress(RuntimeError):
            port = server.add_insecure_port(address)
        if port == 0:
            _fail(
                3, f"{name}: cannot listen on {address}; it must be a free HOST:PORT or unix:PATH"
            )
        server.start()
        if not address.startswith("unix:"):
            address = f"{address.rpartition(':')[0]}:{port}"
        print(f"{name} is listening on {address}", file=sys.stderr)
        return server

    def _handlers(self) -> Any:
        unary = grpc.unary_unary_rpc_method_handler
        methods: dict[str, tuple[Any, Any]] = {
            "Greet": (unary, self._greet),
            "Decide": (unary, partial(self._in_turn, self._decide)),
            "Observe": (unary, partial(self._in_turn, self._observe)),
            "Play": (grpc.stream_stream_rpc_method_handler, self._play),
        }
        handlers = {
            name: kind(
                method,
                MESSAGES[name + "Request"].FromString,
                MESSAGES[name + "Response"].SerializeToString,
            )
            for name, (kind, method) in methods.items()
        }
        return grpc.method_handlers_generic_handler("unoref.agent.v1.AgentService", handlers)

    def _greet(self, request: Any, context: Any) -> Any:
        self._threads.serial |= request.serial
        return self._greeting

    def _in_turn(self, method: Callable[[Any], Any], request: Any, context: Any) -> Any:
        if self._threads.serial:
            return self._context.run(method, request)
        result: queue.SimpleQueue[Any] = queue.SimpleQueue()
        if not context.add_callback(partial(result.put, None)):
            return None
        self._jobs.put(lambda: result.put(method(request)))
        return result.get()

    def _decide(self, request: Any) -> Any:
        ((_, action, note),) = self._unary_player.answer([request], decode_rules(request.rules))
        return MESSAGES["DecideResponse"](id=request.id, action=action, note=note)

    def _observe(self, request: Any) -> Any:
        self._unary_player.observe(request)
        return MESSAGES["ObserveResponse"]()

    def _play(self, batches: Iterator[Any], context: Any) -> Iterator[Any]:
        stream = Stream(self._make_player())
        if self._threads.serial:
            return iter(partial(self._context.run, next, stream.play_serially(batches), None), None)

        def read() -> None:
            with contextlib.suppress(grpc.RpcError):
                for batch in batches:
                    self._jobs.put(partial(stream.play, batch))
            self._jobs.put(stream.close)

        context.add_callback(stream.close)
        threading.Thread(target=read, daemon=True).start()
        return stream.responses()


def _fail(status: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(status)
