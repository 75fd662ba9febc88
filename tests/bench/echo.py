"""The baseline for the Python SDK: echo.cc's server, in Python with generated messages."""

import sys
from collections.abc import Iterator
from concurrent import futures
from typing import Any

import agent_pb2 as pb
import grpc


def play(batches: Iterator[Any], context: Any) -> Iterator[Any]:
    for batch in batches:
        response = pb.PlayResponse()
        for decision in batch.decisions:
            response.answers.add(id=decision.id, action=decision.legal[0])
        yield response


method = grpc.stream_stream_rpc_method_handler(
    play, pb.PlayRequest.FromString, pb.PlayResponse.SerializeToString
)
service = grpc.method_handlers_generic_handler("unoref.agent.v1.AgentService", {"Play": method})
server = grpc.server(futures.ThreadPoolExecutor(1), [service])
server.add_insecure_port(sys.argv[1])
server.start()
server.wait_for_termination()
