"""An agent with one bad habit: misfit.py HABIT [N]. Otherwise it takes the first legal answer.

A habit that begins with `stream-` uses Play, and shows itself once, at decision N.
"""

import collections
import itertools
import json
import os
import random
import sys
import threading
import time
from concurrent import futures
from pathlib import Path

import agent_pb2 as pb
import grpc
from google.protobuf import json_format

HABIT = sys.argv[1]
COUNT = itertools.count(1)
LAST = collections.deque(maxlen=2)


def first_time():
    """True once, even across restarts."""
    if next(COUNT) != int(sys.argv[2]) or Path("done").exists():
        return False
    Path("done").touch()
    return True


def record(message):
    with open("heard.jsonl", "a") as file:
        print(json.dumps(json_format.MessageToDict(message)), file=file)


def decide(request, context):
    answer = pb.DecideResponse(id=request.id, action=request.legal[0])
    if HABIT == "illegal":
        answer.action.CopyFrom(pb.Action(kind=pb.Action.KIND_PLAY, cards=[pb.CARD_WILD]))
    elif HABIT == "empty":
        return b""
    elif HABIT == "undecodable":
        return b"\xff" * 20
    elif HABIT == "raises":
        raise ValueError("no such strategy")
    elif HABIT == "silent-uno":
        answer.action.uno = False
    elif HABIT == "hoards":
        answer.action.CopyFrom(request.legal[-1])
    elif HABIT == "template":
        honest = [action for action in request.legal if not action.bluff]
        plays = [action for action in honest if action.kind == pb.Action.KIND_PLAY]
        answer.action.CopyFrom(plays[request.seed % len(plays)] if plays else honest[0])
    elif HABIT == "whims":
        answer.action.CopyFrom(random.choice(request.legal))
    elif HABIT == "confuses":
        # It remembers "the last turn", whichever match that was in.
        LAST.append(request.view.turns)
        answer.action.CopyFrom(request.legal[LAST[0] % len(request.legal)])
    elif HABIT == "notes":
        answer.note = "\x1b[2J\x9b<b>=1\n" + "é" * 300
    elif HABIT == "lazy" and next(COUNT) == 1:
        time.sleep(float(sys.argv[2]))
    elif HABIT == "dies":
        os._exit(7)
    elif HABIT == "spy":
        record(request)
    return answer.SerializeToString()


def observe(request, context):
    record(request)
    return b""


def misbehave(request, answer, context):
    habit = HABIT.removeprefix("stream-")
    if habit == "crash":
        os._exit(7)
    elif habit == "hang":
        threading.Event().wait()
    elif habit == "garbage":
        yield b"\xff" * 20
    elif habit == "huge":
        yield b"\x7a\xff\xff\xff\x7f" + bytes(int(sys.argv[3]) << 20)
    elif habit == "twice":
        yield answer
        yield pb.PlayResponse(answers=[{"id": request.id + 10**6}, {}]).SerializeToString()
    elif habit == "babble":
        while context.is_active():
            yield b""
            time.sleep(0.001)
    elif habit == "flood":
        while context.is_active():
            yield b"\x0a\x00" * 500_000
    yield answer


def play(batches, context):
    if HABIT == "stream-bomb":
        context.set_compression(grpc.Compression.Gzip)
        yield bytes(500 << 20)
    for batch in batches:
        for request in batch.decisions:
            answers = [{"id": request.id, "action": request.legal[0]}]
            answer = pb.PlayResponse(answers=answers).SerializeToString()
            yield from misbehave(request, answer, context) if first_time() else [answer]


def main():
    unary = grpc.unary_unary_rpc_method_handler
    methods = {"Decide": unary(decide, pb.DecideRequest.FromString)}
    if HABIT == "spy":
        methods["Observe"] = unary(observe, pb.ObserveRequest.FromString)
        Path("environment.json").write_text(json.dumps(dict(os.environ)))
    if HABIT.startswith("stream-"):
        greeting = pb.GreetResponse(streams=True, capacity=64).SerializeToString()
        methods["Greet"] = unary(lambda request, context: greeting)
        methods["Play"] = grpc.stream_stream_rpc_method_handler(play, pb.PlayRequest.FromString)
    if HABIT == "loads":
        time.sleep(float(sys.argv[2]))
    server = grpc.server(futures.ThreadPoolExecutor(2))
    service = grpc.method_handlers_generic_handler("unoref.agent.v1.AgentService", methods)
    server.add_generic_rpc_handlers([service])
    if HABIT == "tls":
        pair = Path("key.pem").read_bytes(), Path("cert.pem").read_bytes()
        print(
            server.add_secure_port("localhost:0", grpc.ssl_server_credentials([pair])), flush=True
        )
    elif HABIT == "tcp":
        server.add_insecure_port(f"127.0.0.1:{os.environ['UNOREF_PORT']}")
    else:
        server.add_insecure_port(os.environ["UNOREF_ADDRESS"])
    server.start()
    server.wait_for_termination()


main()
