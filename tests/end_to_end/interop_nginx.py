"""A server behind a real nginx, with deploy/nginx.conf."""

import contextlib
import io
import json
import os
import re
import tarfile
from pathlib import Path

import pytest
from harness import ROOT, SERVED, agents, daemon, free_ports, http, play, report, words
from hosting import bot_folder, hosting, make_certificate

SITE = (ROOT / "deploy/nginx.conf").read_text()
FOLDERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextlib.contextmanager
def behind(site, monkeypatch):
    """Yields a server whose address and URL are nginx's."""
    make_certificate(monkeypatch)
    (port,) = free_ports(1)
    with hosting("data") as server:
        for theirs, ours in {
            "443": f"127.0.0.1:{port}",
            "/etc/ssl/unoref/fullchain.pem": "cert.pem",
            "/etc/ssl/unoref/privkey.pem": "key.pem",
            "127.0.0.1:8107": server.address,
            "http://127.0.0.1:8108": server.url,
        }.items():
            site = site.replace(f" {theirs}", f" {ours}")
        paths = "".join(f"{name}_temp_path {name};" for name in FOLDERS)
        Path("nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}"
            f"http {{ access_log off; {paths}\n{site} }}"
        )
        with daemon(words("/usr/sbin/nginx -e stderr -c nginx.conf -p", [Path.cwd()]), port):
            server.address, server.url = f"tls://127.0.0.1:{port}", f"https://127.0.0.1:{port}"
            yield server


def heavy_bot(name, mebibytes):
    Path(bot_folder(name), "weights").write_bytes(os.urandom(mebibytes << 20))
    return name


def test_every_kind_of_call_and_the_pages_pass_through_one_port(monkeypatch):
    with behind(SITE, monkeypatch) as server:
        token = server.add_user("author")
        assert server.report(token, "submit", heavy_bot("sent", 30))["agent"] == "sent@1"
        upload = io.BytesIO()
        with tarfile.open(fileobj=upload, mode="w") as archive:
            archive.add(heavy_bot("posted", 30))
        header = {"Authorization": f"Bearer {token}"}
        route = server.url + "/api/agents/posted"
        assert http(route, data=upload.getvalue(), **header)["agent"] == "posted@1"
        assert "32 MiB" in http(route, 400, data=bytes(33 << 20), **header)["error"]

        with server.started(token, "connect --json --name lent", [SERVED]) as lender:
            lent = json.loads(lender.stdout.readline())["agent"]
            flags = ("run --matches 10 --server", server.address, agents("sent", lent))
            hosted = server.report(token, *flags)
        assert server.verified(hosted["tournament"])["digest"] == hosted["digest"]
        assert http(f"{server.url}/api/tournaments/{hosted['tournament']}")["complete"]
        assert "<script" in http(server.url)

        play("--matches 3000", agents("builtin:careful", "builtin:random"))
        imported = server.report(token, "import run")["tournament"]
        assert server.verified(imported, "again")["digest"] == report("verify run")["digest"]


@pytest.mark.parametrize("mebibytes", [2, 30])
def test_a_proxy_that_limits_a_call_is_named(monkeypatch, mebibytes):
    with behind(re.sub("client_max_body_size.*", "", SITE), monkeypatch) as server:
        refused = server.unoref(server.admin, "submit", heavy_bot("bot", mebibytes), status=3)
        assert "proxy" in refused.stderr
        assert "deploy/nginx.conf" in refused.stderr
