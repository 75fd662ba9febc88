"""`./dev interop` runs this apart from the other tests, since Debian has no grpcurl."""

import json
import subprocess

from harness import code_blocks, serving


def test_grpcurl_lists_and_calls_a_served_bot_as_the_protocol_page_shows():
    command = next(block for block in code_blocks("docs/protocol.md", "sh") if "grpcurl" in block)
    with serving("careful") as address:
        listed = subprocess.check_output(["grpcurl", "-plaintext", address, "list"], text=True)
        answer = subprocess.check_output(command.replace("127.0.0.1:50051", address), shell=True)
    assert "unoref.agent.v1.AgentService" in listed
    assert json.loads(answer)["action"] == {
        "kind": "KIND_PLAY",
        "cards": ["CARD_RED_1"],
        "uno": True,
    }
