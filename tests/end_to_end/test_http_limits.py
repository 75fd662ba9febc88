"""The limits of docs/routes.md, tried on the test's own server with bare sockets."""

import contextlib
import os
import re
import socket
from urllib.parse import urlsplit

import pytest
from harness import PATIENCE, http
from hosting import hosting

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n"
LAST = HEALTH + b"Connection: close\r\n\r\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with hosting(tmp_path_factory.mktemp("limits") / "data", "--no-worker") as running:
        yield running


def connect(server, sent):
    link = socket.create_connection(("127.0.0.1", urlsplit(server.url).port), PATIENCE)
    link.sendall(sent)
    return link


def statuses(link):
    """Of all that comes until the server closes the connection."""
    received = b""
    with link, contextlib.suppress(ConnectionResetError):
        while part := link.recv(1 << 16):
            received += part
    return [int(status) for status in re.findall(rb"HTTP/1\.1 (\d+) ", received)]


def head(method, length, token=""):
    framing = f"Content-Length: {length}" if length else "Transfer-Encoding: chunked"
    lines = [f"{method} /api/agents/bot HTTP/1.1", "Host: localhost", framing]
    return "\r\n".join([*lines, f"Authorization: Bearer {token}", "", ""]).encode()


def is_cut_off(link, part):
    """Whether the server stops taking the part, well before it has come for 200 MiB."""
    with link:
        try:
            for _ in range((200 << 20) // len(part)):
                link.sendall(part)
        except (BrokenPipeError, ConnectionResetError):
            return True
    return False


def test_a_head_has_a_limit_above_what_a_browser_sends(server):
    http(server.url + "/healthz", Cookie="a" * 30_000)
    assert statuses(connect(server, HEALTH + b"Cookie: " + b"a" * 70_000)) == [431]
    assert statuses(connect(server, b"GET /" + b"a" * 70_000)) == [414]
    assert is_cut_off(connect(server, HEALTH + b"Cookie: "), b"a" * 1000)
    assert is_cut_off(connect(server, HEALTH), b"Again: a\r\n" * 100)


@pytest.mark.parametrize(("method", "status"), [("PUT", 405), ("POST", 401), ("GET", 404)])
def test_a_body_that_nobody_wants_is_not_taken_for_a_request(server, method, status):
    body = b"GET /api/ladder HTTP/1.1\r\nHost: localhost\r\n\r\n"
    assert statuses(connect(server, head(method, len(body)) + body + LAST)) == [status, 200]


def test_a_huge_body_is_refused_before_it_is_sent(server):
    assert statuses(connect(server, head("POST", 1 << 40, server.admin))) == [400]


@pytest.mark.parametrize("method", ["POST", "PUT", "GET"])
def test_a_body_with_no_end_is_cut_off(server, method):
    link = connect(server, head(method, None, server.admin))
    assert is_cut_off(link, b"10000\r\n" + bytes(1 << 16) + b"\r\n")


def test_slow_and_idle_clients_hold_no_thread_and_are_dropped(server):
    def threads():
        return len(os.listdir(f"/proc/{server.process.pid}/task"))

    before = threads()
    beginnings = [b"", HEALTH, head("PUT", 100) + b"part"]
    links = [connect(server, sent) for sent in beginnings for _ in range(300)]
    http(server.url + "/healthz")
    assert threads() < before + 10
    # So the answer did not wait for them to go.
    for link in links:
        link.setblocking(False)
        with pytest.raises(BlockingIOError):
            link.recv(1)
        link.settimeout(PATIENCE)
    assert not any(map(statuses, links))


def test_a_path_does_not_end_at_an_escaped_nul(server):
    assert "there is no page" in http(server.url + "/healthz%00more", 404)["error"]
    http(server.url + "/api/tournaments?ladder=true%00more", 400)
