"""Where a server keeps its data, and what it makes of another version's."""

import contextlib
import json
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import (
    BUILD,
    ROOT,
    SINGLE,
    UNOREF,
    agents,
    code_blocks,
    http,
    keeps,
    report,
    unoref,
    wait_for,
)
from hosting import bot_folder, hosting

SAMPLE = ROOT / "tests/formats/database-1"


@contextlib.contextmanager
def restored(change="", sample=SAMPLE):
    """Yields a server on the sample, whose tournaments are complete, cancelled and running."""
    with hosting("host", "--no-worker") as host:
        host.sql("CREATE DATABASE restored")
        host.sql((sample / "dump.sql").read_text(), "restored")
        host.sql(change, "restored")
        with hosting("guest", "--database", host.database_url("restored")) as guest:
            yield guest, host
        assert not Path("guest/postgres").exists()


@pytest.mark.parametrize("version", [1, 2, 3])
def test_each_format_of_the_database_opens_whole(version):
    sample = SAMPLE.with_name(f"database-{version}")
    token = (sample / "user.token").read_text().strip()
    shown = json.loads((sample / "routes.json").read_text())
    with restored(sample=sample) as (server, host):
        for route, old in shown.items():
            assert keeps(http(server.url + route), old), route
        first = shown["/api/tournaments/1"]
        assert server.verified("1")["seal"] == first["seal"]
        assert server.call("", "GetTournament", tournament="1").summary.seal == first["seal"]
        assert "passes the check" in server.unoref(token, "logs bot").stdout
        assert (
            host.sql("SELECT commitment FROM tournaments WHERE id = 1", "restored")
            == first["commitment"]
        )
        assert server.report(token, "submissions")["submissions"][-1]["agent"] == "bot@1"
        flags = ("--matches 4 --seed sample", SINGLE)
        again = server.report(token, "run", *flags, agents("bot@1", "builtin:random"))
        assert (again["tournament"], again["digest"]) == ("4", first["digest"])
        wait_for(lambda: http(server.url + "/api/tournaments/3")["complete"])
        local = report("run", *flags, agents("builtin:careful", "builtin:random"))
        assert server.verified("3", "resumed")["digest"] == local["digest"]


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE chunks SET frames = set_byte(frames, 30, 0) WHERE tournament = 3",
        "UPDATE tournaments SET run_file = set_byte(run_file, 30, 0) WHERE id = 3",
    ],
)
def test_a_tournament_whose_log_is_damaged_says_so_and_can_be_cancelled(change):
    with restored(change) as (server, _):
        for method in ("GetTournament", "WatchTournament"):
            assert server.code("", method, tournament="3") == "DATA_LOSS"
        assert server.report(server.admin, "cancel 3")["state"] == "cancelled"
        (notice,) = server.call("", "GetTournament", tournament="3").notices
        assert "the log of tournament 3 is damaged" in notice
        assert server.verified("1")["ok"]


def test_only_the_operator_hears_why_the_database_does_not_answer():
    with restored() as (server, host):
        host.sql("DROP DATABASE restored WITH (FORCE)")
        error = http(server.url + "/api/agents", 503)["error"]
        assert error == "the database does not answer"
        assert "restored" not in server.unoref("", "list", status=3).stderr
        wait_for(lambda: http(server.url + "/metrics").count("unoref_database_up 0"))
        assert "does not exist" in server.log.read_text()


def test_a_frozen_database_makes_the_health_bad_and_calls_end():
    with hosting("data") as server:
        listed = "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
        postmaster = Path("data/postgres/postmaster.pid").read_text().split()[0]
        processes = list(map(int, [postmaster, *server.sql(listed).split()]))
        try:
            for pid in processes:
                os.kill(pid, signal.SIGSTOP)
            assert server.code("", "ListAgents") == "UNAVAILABLE"
            wait_for(lambda: "database_down" in server.log.read_text())
            http(server.url + "/healthz", 503)
        finally:
            for pid in processes:
                os.kill(pid, signal.SIGCONT)
        assert server.report(server.admin, "run", agents("builtin:random") * 2)["complete"]
        wait_for(lambda: "database_up" in server.log.read_text())


def test_a_private_database_is_backed_up_and_restored_as_the_manual_says(monkeypatch):
    blocks = code_blocks("docs/hosting.md", "sh")
    back_up, restore = (block for block in blocks if "backup.sql" in block)
    monkeypatch.setenv("HOME", os.environ["TMPDIR"])
    data = Path.home() / "unoref-data"
    with hosting(data) as server:
        token = server.add_user("ada")
        played = server.report(token, "run --matches 2", agents("builtin:random") * 2)
        subprocess.run(back_up, shell=True, check=True)
    shutil.rmtree(data)
    with hosting(data):
        subprocess.run(restore, shell=True, check=True)
    with hosting(data) as server:
        assert server.verified("1")["seal"] == played["seal"]
        assert server.report(token, "run", agents("builtin:random") * 2)["tournament"] == "2"


def test_a_database_that_is_newer_or_away_is_refused():
    with hosting("host", "--no-worker") as host:
        host.sql("INSERT INTO migrations VALUES (999)")
        command = ("serve --data guest --database", host.database_url("postgres"))
        assert "use a newer one" in unoref(*command, status=2).stderr
    assert "--database: " in unoref(*command, status=3).stderr


def test_a_server_needs_no_root():
    user = os.geteuid() or pwd.getpwnam("nobody").pw_uid
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        os.chown(home, user, -1)
        shutil.copytree(BUILD / "share", Path(home, "share"), symlinks=True)
        options = {"program": shutil.copy(UNOREF, home), "user": user, "cwd": home}
        with hosting(Path(home, "my data"), **options) as server:
            server.unoref(server.admin, "submit", bot_folder("bot"))
            assert server.report(server.admin, "run --all --matches 2 --agent builtin:random")[
                "complete"
            ]
