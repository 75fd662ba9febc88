"""A server with many users, whose bots are slow, broken, large or greedy."""

import os
import queue
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import grpc
import pytest
from harness import SINGLE, agents, faults, http, play, row, unoref, wait_for
from hosting import bot_folder, hosting

BUILTINS = agents("builtin:careful", "builtin:random")

# It takes seconds a move, but only where the move time is 5 s, and so not in its check.
SNAIL = """import time, unoref
def decide(decision):
    if decision.rules.move_time_micros == 5_000_000:
        print("thinking", decision.rules.match_time_micros)
        time.sleep(4)
    return next(action for action in decision.legal if not action.bluff)
unoref.serve(decide)"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with tempfile.TemporaryDirectory(dir="/var/tmp") as runtime:
        Path(runtime, "bin").mkdir()
        Path(runtime, "bin/special").write_text("#!/bin/sh\nexec unoref agent random")
        for path in (runtime, f"{runtime}/bin", f"{runtime}/bin/special"):
            os.chmod(path, 0o755)
        flags = f"--cores 1 --bot-memory 100 --bot-size 2 --runtime extra={runtime}"
        with hosting(tmp_path_factory.mktemp("crowd") / "data", flags) as running:
            running.runtime = runtime
            yield running


def test_a_slow_bot_holds_up_neither_other_users_nor_other_tables(server):
    owner, other = map(server.add_user, ["patient", "hasty"])
    unoref("new python snail")
    Path("snail/bot.py").write_text(SNAIL)
    server.unoref(owner, "submit snail")
    table = ["snail", "builtin:careful", "builtin:random"]
    request = {"agents": table, "move_time_micros": 5_000_000, "schedule": {"matches": 200}}
    slow = server.call(owner, "CreateTournament", **request).tournament.id
    route = f"{server.url}/api/tournaments/{slow}"
    wait_for(lambda: "thinking 1800000000" in server.unoref(owner, "logs snail").stdout)

    server.unoref(other, "submit", bot_folder("quick", "unoref agent careful"))
    flags = ("--matches 2", agents("quick", "builtin:random"))
    small = server.report(other, "run --seed test --server", server.address, *flags)
    assert small["digest"] == play("--matches 2", BUILTINS)["digest"]
    wait_for(lambda: http(route)["finished"] == 100)
    listed = http(route + "/matches?page_size=500")["matches"]
    assert {seat["agent"] for match in listed for seat in match["seats"]} == {"careful", "random"}
    server.unoref(owner, "cancel", slow)

    flags = ("--matches 1 --move-time 5s --match-time 1s", agents("snail", "builtin:random"))
    assert (
        row(server.report(owner, "run --server", server.address, *flags), "snail")["forfeits"] == 2
    )


def test_a_match_time_is_kept_locally_too():
    summary = play(
        "--matches 2 --match-time 50ms",
        agents("cmd:unoref agent random --delay 20ms", "builtin:careful"),
    )
    slow = row(summary, "random")
    assert (slow["forfeits"], slow["timeouts"], slow["retired"]) == (2, 20, False)


def test_streams_that_send_nothing_are_counted_ended_and_logged(server):
    token = server.add_user("silent")
    silence = queue.Queue()
    with server.channel() as channel:
        connect = channel.stream_stream("/unoref.service.v1.RefereeService/ConnectAgent")
        metadata = [("authorization", f"Bearer {token}")]
        streams = [connect(iter(silence.get, None), metadata=metadata) for _ in range(40)]
        wait_for(lambda: sum(stream.done() for stream in streams) >= 24)
        assert server.code(server.admin, "ListUsers") == "OK"
        codes = [stream.code() for stream in streams]
        for _ in streams:
            silence.put(None)
    assert codes.count(grpc.StatusCode.RESOURCE_EXHAUSTED) == 24
    wait_for(lambda: server.log.read_text().count("the caller fell silent") == 16)


def test_a_bot_gets_the_runtime_that_it_asks_for_here_and_at_home(server):
    assert http(server.url + "/api/server") == {
        "bot_size_mib": 2,
        "bot_memory_mib": 100,
        "bot_cores": 1,
        "runtimes": ["extra"],
    }
    bot_folder("equipped", "special", build=f"! touch {server.runtime}/bin/x")
    Path("equipped/requirements.txt").write_text("torch")
    lacking = server.unoref(server.admin, "submit equipped", status=2).stderr
    assert "requirements.txt is not installed" in lacking
    toml = Path("equipped/agent.toml")
    toml.write_text(toml.read_text() + "\nruntime = 'exrta'")
    assert "offers only extra" in server.unoref(server.admin, "submit equipped", status=2).stderr
    toml.write_text(toml.read_text().replace("exrta", "extra"))
    server.unoref(server.admin, "submit equipped")
    flags = ("--matches 2", agents("equipped", "builtin:random"))
    hosted = server.report(server.admin, "run --seed test --server", server.address, *flags)
    assert "--runtime NAME=DIR" in unoref("run --sandbox", *flags, status=2).stderr
    assert play(f"--sandbox --runtime extra={server.runtime}", *flags)["digest"] == hosted["digest"]


def test_the_operator_chooses_a_bots_memory_and_size(server):
    bot_folder("greedy", "head -c 200M /dev/zero | tail | sleep 60")
    for command in ("submit greedy", "check --sandbox --bot-memory 100 greedy"):
        assert "cap of 100 MiB" in server.unoref(server.admin, command, status=2).stderr
    Path("greedy/weights").write_bytes(os.urandom(3 << 20))
    assert "into 2 MiB" in server.unoref(server.admin, "submit greedy", status=2).stderr


def test_a_request_is_a_repeat_only_with_the_same_upload_and_a_stray_file_is_named(server):
    def submit(bot):
        with zipfile.ZipFile("bot.zip", "w") as archive:
            archive.writestr(zipfile.ZipInfo("bot/agent.toml"), f"run = 'unoref agent {bot}'")
            archive.writestr(zipfile.ZipInfo("notes.txt"), "")
        upload = Path("bot.zip").read_bytes()
        return server.call(
            server.admin, "SubmitAgent", name="zipped", request_id="a", upload=upload
        )

    first, again, changed = map(submit, ["random", "random", "careful"])
    assert [each.agent for each in (first, again, changed)] == ["zipped@1", "zipped@1", "zipped@2"]
    assert "not in it: notes.txt" in first.output


def test_each_tournament_keeps_its_own_output_and_a_deletion_spares_shared_results(server):
    leaver, rival = map(server.add_user, ["leaver", "rival"])
    server.unoref(leaver, "submit", bot_folder("chatty", "date +%s%N; exec unoref agent random"))
    server.unoref(rival, "submit", bot_folder("stayer"))

    def run(token, *specs):
        flags = ("--matches 2 --server", server.address, SINGLE, agents(*specs))
        return server.report(token, "run", *flags)["tournament"]

    own, shared = run(leaver, "chatty", "builtin:random"), run(leaver, "chatty", "stayer")
    rivals = run(rival, "chatty", "stayer")
    outputs = [server.report(leaver, "logs chatty --tournament", t) for t in (own, shared, rivals)]
    assert len({logs["run_output"] for logs in outputs}) == 3
    assert server.report(leaver, "logs chatty") == outputs[-1]

    assert "other users" in server.unoref(leaver, "delete tournament", shared, status=2).stderr
    server.unoref(rival, "delete tournament", own, status=2)
    server.unoref(leaver, "delete user leaver", status=2)
    before = server.report("", "list")
    planned = server.report(server.admin, "delete user leaver --dry-run")
    assert server.report("", "list") == before
    assert server.report(server.admin, "delete user leaver") == planned
    assert (planned["tournaments"], planned["kept_tournaments"]) == ([own], [shared])
    assert planned["versions"] == ["chatty@1"]
    http(f"{server.url}/api/tournaments/{own}", 404)
    assert server.code(leaver, "ListSubmissions") == "UNAUTHENTICATED"
    assert server.report(rival, "delete version stayer@1")["versions"] == ["stayer@1"]
    assert all(server.verified(t, t)["ok"] for t in (shared, rivals))


def test_waiting_work_shows_its_place_and_outlasts_a_restart():
    with hosting("data", "--no-worker") as server:
        tokens = [server.add_user(name) for name in ("ada", "ben")]
        request = {"agents": ["builtin:random"] * 2}
        for _ in range(2):
            server.call(tokens[0], "CreateTournament", **request)
        with server.started(tokens[1], "run", BUILTINS) as client:
            assert any("number 2 in the queue" in line for line in client.stderr)
        bot_folder("bot", build="sleep 1")
        stored = server.report(tokens[0], "submit bot --no-wait")["submission"]
        assert stored["state"] in ("waiting", "building")
        server.unoref(tokens[1], "submit bot", status=2)
    with hosting("data") as server:
        wait_for(lambda: "Accepted as bot@1" in server.unoref(tokens[0], "submissions").stdout)
        assert "passes the check" in server.unoref(tokens[0], "submissions", stored["id"]).stdout
        wait_for(lambda: http(server.url + "/api/tournaments/3")["complete"])


def test_a_bot_that_no_longer_builds_stops_neither_a_run_nor_the_ladder():
    with hosting("data") as server:
        server.unoref(server.admin, "submit", bot_folder("sound"))
        server.unoref(server.admin, "submit", bot_folder("rotten"))
    with hosting("data", "--no-worker") as server:
        # As if the machine had lost a tool.
        broken = subprocess.check_output(["tar", "c", bot_folder("x", build="echo lost; false")])
        server.call(server.admin, "SubmitAgent", name="x", upload=broken)
        server.sql(
            f"UPDATE versions SET upload = '\\x{broken.hex()}', upload_hash = "
            "(SELECT upload_hash FROM submissions WHERE name = 'x') WHERE agent = 'rotten'"
        )
    shutil.rmtree("data/built-agents")
    ladder = "--ladder --ladder-seats 3 --ladder-rules party --ladder-rule scoring=single_round"
    with hosting("data", ladder, "--memory 16") as server:
        summary = server.report(server.admin, "run --all --matches 4", SINGLE, BUILTINS)
        assert [each["agent"] for each in summary["standings"] if each["retired"]] == ["rotten"]
        assert set(faults(summary).values()) == {0}
        assert "lost" in server.unoref(server.admin, "logs rotten").stdout
        assert "No worker could build it" in server.unoref("", "list").stdout

        def rated():
            standings = server.report("", "ladder")["standings"]
            return {rung["agent"] for rung in standings if rung["matches"]}

        wait_for(lambda: rated() == {"careful", "random", "sound"})
        shown = server.report("", "ladder")
        assert (shown["rules"], shown["seats"]) == ("party, scoring=single_round", 3)


def test_an_upload_is_not_blamed_for_a_workers_disk():
    with hosting("data") as server:
        cache = Path("data/built-agents")
        shutil.rmtree(cache, ignore_errors=True)
        cache.touch()
        server.unoref(server.admin, "submit --no-wait", bot_folder("bot"))
        wait_for(lambda: "will be tried again" in server.unoref(server.admin, "submissions").stdout)
        cache.unlink()
        wait_for(lambda: "Accepted as bot@1" in server.unoref(server.admin, "submissions").stdout)
