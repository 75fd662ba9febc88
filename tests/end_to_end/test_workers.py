"""Workers, and a server, a worker and a database that die."""

import contextlib
import os
import shutil
import signal
import struct
from pathlib import Path

import grpc
from harness import agents, faults, http, play, unoref, wait_for
from hosting import bot_folder, hosting


def frames_of(folder):
    """Each match's frames."""
    data, matches = Path(folder, "matches-00000.unolog").read_bytes(), {}
    while data:
        size, match = struct.unpack_from("<Ii", data)
        matches[match], data = matches.get(match, b"") + data[: size + 21], data[size + 21 :]
    return matches


def test_every_match_is_stored_once_though_each_server_and_worker_is_killed():
    flags = "--matches 700 --rule scoring=single_round"
    slow = bot_folder("slow", "unoref agent careful --delay 1ms")
    local = play(flags, agents("builtin:careful", "builtin:random"))
    with contextlib.ExitStack() as stack:
        # The first has the PostgreSQL, which goes down with it.
        servers = [stack.enter_context(hosting("one", "--no-worker"))]
        shared = ["--database", servers[0].database_url()]
        Path("two").mkdir()
        shutil.copy("one/admin.token", "two")
        servers.append(stack.enter_context(hosting("two", "--no-worker", shared)))
        admin = servers[0].admin
        servers[1].unoref(admin, "submit", slow)
        token = servers[0].add_user("machine", "--worker")

        def work(number):
            return stack.enter_context(servers[number].started(token, f"worker --data w{number}"))

        def restart(number, *flags):
            old = servers[number]
            old.process.kill()
            old.process.wait()
            again = f"--listen {old.address} --http {old.url.removeprefix('http://')}"
            servers[number] = stack.enter_context(hosting(old.data, "--no-worker", again, *flags))

        def finished():
            with contextlib.suppress(grpc.RpcError):
                return servers[1].call("", "GetTournament", tournament="1").tournament.finished
            return 0

        def see_progress():
            wait_for(finished)
            before = finished()
            wait_for(lambda: finished() > before)
            assert finished() < 700

        workers = [work(0), work(1)]
        table = agents("slow@1", "builtin:random")
        client = stack.enter_context(servers[0].started(admin, "run --seed test", flags, table))
        see_progress()
        os.kill(int(Path("one/postgres/postmaster.pid").read_text().split()[0]), signal.SIGKILL)
        wait_for(lambda: "recovery" in Path("one/postgres.log").read_text())
        see_progress()
        restart(1, shared)
        restart(0)
        for number in (0, 1):
            see_progress()
            workers[number].kill()
            workers[number].wait()
            work(number)
        assert client.wait() == 0, client.stderr.read()

        assert local["digest"] in client.stdout.read()
        assert servers[1].verified("1")["digest"] == local["digest"]
        assert servers[0].sql("SELECT sum(last_match - first_match + 1) FROM chunks") == "700"
        assert set(faults(http(servers[0].url + "/api/tournaments/1")).values()) == {0}
        assert all("constraint" not in server.log.read_text() for server in servers)
        servers[1].process.kill()
        servers[1].process.wait()


def test_a_report_is_verified_and_stored_once():
    table = ["builtin:careful", "builtin:random"]
    Path("key").write_text("00" * 32)
    unoref("run --out honest --secret-file key --matches 8", agents(*table))
    unoref("run --out forged --seed other --matches 8", agents(*table))
    honest, forged = frames_of("honest"), frames_of("forged")
    with hosting("data", "--no-worker") as server:
        request = {"agents": table, "secret": bytes(32), "schedule": {"matches": 8}}
        server.call(server.admin, "CreateTournament", **request)

        def lease():
            return server.call(server.admin, "LeaseMatches").lease

        def send(held, *frames, **fields):
            fields |= {"lease": held.id, "frames": b"".join(frames)}
            return server.code(server.admin, "ReportMatches", **fields)

        first = lease()
        assert [fixture.match for fixture in first.fixtures] == list(range(1, 9))
        for wrong in (forged[1], honest[2], honest[1][:-1], b"junk" * 9):
            assert send(first, wrong) == "DATA_LOSS"
        assert [send(first, honest[1], honest[2]) for _ in range(2)] == ["OK", "OK"]
        assert send(first, release=True) == "OK"
        second = lease()
        assert second.fixtures[0].match == 3
        assert send(first, honest[3]) == "ABORTED"
        assert send(second, *(honest[match] for match in range(3, 9))) == "OK"
        wait_for(lambda: http(server.url + "/api/tournaments/1")["complete"])
        assert send(second, honest[8]) == "ABORTED"
        assert server.verified("1")["matches"] == 8
        assert frames_of("exported") == honest
