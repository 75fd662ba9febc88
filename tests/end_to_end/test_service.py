"""Users, tournaments and the ladder on a server."""

import json
import signal
import subprocess
from pathlib import Path

import pytest
from harness import LANGUAGES, SINGLE, agents, http, play, report, results, unoref, wait_for
from hosting import bot_folder, call, hosting, make_certificate, rpcs

BUILTINS = agents("builtin:careful", "builtin:random")
ENDLESS = {"agents": ["builtin:search", "builtin:search"], "schedule": {"matches": 1000}}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with hosting(tmp_path_factory.mktemp("service") / "data") as running:
        yield running


def test_submitted_bots_play_to_the_digest_of_a_local_run(server):
    names = ["python", LANGUAGES[-2], "cpp"]
    for user in server.report(server.admin, "user add", names)["users"]:
        name = user["name"]
        unoref("new", name, name)
        assert server.report(user["token"], "submit", name, "--name", name)["agent"] == f"{name}@1"
    flags = ("--rules party --matches 4 --rule target=100", agents(*names))
    hosted = server.report(user["token"], "run --seed test --server", server.address, *flags)
    local = play(*flags)
    assert server.verified(hosted.pop("tournament"))["digest"] == local["digest"]
    assert {row.pop("spec") for row in hosted["standings"]} == {f"{n}@1" for n in names}
    assert results(hosted) == results(local)
    logs = server.unoref(user["token"], "logs cpp").stdout
    assert "cpp passes the check" in logs
    assert "is listening on" in logs


@pytest.mark.parametrize(
    "flags",
    [
        f"--matches 5000 {SINGLE}",
        "--format swiss --matches 6 --seats 3 --paired --rules party",
        "--format knockout --matches 10 --beacon é",
        f"--format knockout --matches 2 --paired {SINGLE}",
        "--format gauntlet --matches 7",
    ],
)
def test_every_format_has_the_results_of_a_local_run(server, flags):
    table = BUILTINS * 2 + agents("builtin:random")
    hosted = server.report(server.admin, "run --seed test", flags, table)
    local = play(flags, table)
    assert server.verified(hosted["tournament"])["seal"] == hosted["seal"]
    assert (hosted["digest"], hosted["decisions"]) == (local["digest"], local["decisions"])
    assert hosted.get("bracket") == local.get("bracket")
    listed = http(f"{server.url}/api/tournaments")["tournaments"][0]
    assert listed["size"] == listed["finished"] == local["matches"]
    route = f"{server.url}/api/tournaments/{hosted['tournament']}/matches"
    lost = report("matches run --agent careful-1 --lost")["matches"]
    assert http(f"{route}?agent=careful-1&lost=true&page_size=500")["matches"] == lost[:500]
    last = local["matches"]
    assert http(f"{route}/{last}")["scores"] == report(f"replay run --match {last}")["scores"]
    http(f"{route}/{last + 1}", 404)


def test_a_server_plays_no_common_deals_but_takes_their_log(server):
    token = server.add_user("experimenter")
    flags = ["--format gauntlet --common-deals --matches 4", BUILTINS]
    refused = unoref("run", *flags, env=server.environment(token), status=2)
    assert "not for a server" in refused.stderr
    local = play(*flags)
    imported = server.report(token, "import run")
    assert server.verified(imported["tournament"])["digest"] == local["digest"]


def test_an_imported_run_comes_back_with_its_digest_and_seal(server):
    token = server.add_user("importer")
    local = play("--matches 9000 --shard 1/2", SINGLE, BUILTINS)
    imported = server.report(token, "import run")
    again = server.verified(imported["tournament"])
    for key in ("digest", "seal"):
        assert local[key] == imported[key] == again[key]
    before = server.report("", "list")
    segment = Path("run/matches-00001.unolog")
    segment.write_bytes(segment.read_bytes()[:-50])
    assert "matches-00001.unolog" in server.unoref(token, "import run", status=2).stderr
    outside = {"name": "../admin.token", "data": b"x"}
    assert server.code(token, "ImportTournament", part=outside) == "INVALID_ARGUMENT"
    assert server.report("", "list") == before
    assert list((server.data / "server-scratch").iterdir()) == []


def test_an_imported_comparison_keeps_its_verdict(server):
    local = report("compare builtin:careful builtin:random --out run")
    imported = server.report(server.admin, "import run")
    del imported["tournament"]
    assert imported == local
    assert imported["verdict"] == "better"


def test_lists_come_in_pages(server):
    tournament = server.report(server.admin, "run --matches 10", BUILTINS)["tournament"]

    def every(method, field, size, **fields):
        items, token = [], None
        while token != "":
            page = server.call(server.admin, method, page_size=size, page_token=token, **fields)
            assert len(getattr(page, field)) <= size
            items, token = items + list(getattr(page, field)), page.next_page_token
        return items

    for method, field in [("ListUsers", "users"), ("ListTournaments", "tournaments")]:
        assert every(method, field, 1) == every(method, field, 500)
    matches = every("ListMatches", "matches", 3, tournament=tournament)
    assert [match.match for match in matches] == list(range(1, 11))
    server.verified(tournament)
    steps = [step for step in report("replay exported --match 7")["steps"] if "event" in step]
    events = every("ListEvents", "events", 100, tournament=tournament, match=7)
    assert [e.Kind.Name(e.kind)[5:].lower() for e in events] == [s["kind"] for s in steps]
    assert server.code("", "ListTournaments", page_token="x") == "INVALID_ARGUMENT"


def test_a_repeated_request_makes_nothing_new(server):
    def twice(token, method, **fields):
        first, second = (server.call(token, method, request_id="a", **fields) for _ in range(2))
        return first, second

    first, second = twice(server.admin, "AddUsers", names=["repeater"])
    assert first == second
    token = first.users[0].token
    assert server.code(server.admin, "AddUsers", names=["other", "repeater"]) == "ALREADY_EXISTS"
    assert "other" not in server.unoref(server.admin, "user list").stdout
    first, second = twice(token, "CreateTournament", agents=["builtin:random"] * 2)
    assert (first.tournament.id, first.commitment) == (second.tournament.id, second.commitment)
    upload = subprocess.check_output(["tar", "c", bot_folder("bot")])
    assert {r.agent for r in twice(token, "SubmitAgent", name="twice", upload=upload)} == {
        "twice@1"
    }
    server.unoref(server.admin, "user revoke repeater")
    assert server.code(server.admin, "AddUsers", request_id="a", names=["repeater"]) != "OK"
    assert "twice@1" in server.unoref(server.add_user("repeater"), "logs twice").stdout
    assert server.sql(f"SELECT count(*) FROM users u WHERE u::text LIKE '%{token}%'") == "0"


def test_a_running_tournament_keeps_its_secret_until_it_is_cancelled_too(server):
    with server.started(server.admin, "run --matches 1000", agents(*ENDLESS["agents"])) as client:
        line = next(line for line in client.stderr if line.startswith("Tournament"))
        tournament = line.split()[1]
        assert "not complete" in server.unoref("", "export", tournament, status=2).stderr
        assert http(f"{server.url}/api/tournaments/{tournament}")["seal"] == ""
        assert server.report(server.admin, "cancel", tournament)["state"] == "cancelled"
        assert client.wait() == 130
    server.unoref("", "export", tournament, status=2)
    assert not Path("runs").exists()
    assert not server.call(server.admin, "CreateTournament", dry_run=True, **ENDLESS).header.secret


def test_a_client_that_expects_tls_is_told_that_there_is_none(server):
    assert "has no TLS" in unoref(f"list --server tls://{server.address}", status=3).stderr


def test_only_the_administrator_gives_an_address_and_nobody_a_command(server):
    token = server.add_user("curious")
    run = f"run --server {server.address} --agent builtin:random --agent"
    for who, spec, message in [
        (token, "unix:/nowhere", "only the administrator"),
        (server.admin, "cmd:true", "runs no command"),
        (server.admin, "./folder", "runs no command or folder"),
        (token, "absent@2", "there is no agent 'absent@2'"),
    ]:
        assert message in server.unoref(who, run, spec, status=2).stderr


def test_a_tournament_keeps_the_version_that_it_began_with(server):
    token = server.add_user("improver")
    server.unoref(token, "submit", bot_folder("old", "unoref agent random"), "--name improver")
    request = {"agents": ["improver", "builtin:careful"], "secret": bytes(32)}
    first = server.call(token, "CreateTournament", schedule={"matches": 10}, **request)
    server.unoref(token, "submit", bot_folder("new", "unoref agent careful"), "--name improver")
    both = server.report(token, "run --matches 20", agents("improver@1", "improver"))
    assert [row["spec"] for row in both["standings"]] == ["improver@2", "improver@1"]
    text = server.call("", "GetTournament", tournament=both["tournament"]).text
    assert "improver-1 (improver@1)" in text
    route = f"{server.url}/api/tournaments/{first.tournament.id}"
    wait_for(lambda: http(route)["complete"])
    assert [row["spec"] for row in http(route)["standings"]] == ["builtin:careful", "improver@1"]
    assert len(http(f"{server.url}/api/tournaments?agent=improver")["tournaments"]) == 2


def test_a_connected_bot_plays_while_it_is_lent(server):
    token = server.add_user("lender")
    flags = ("run --seed test --matches 4", agents("lent", "builtin:random"))
    with server.started(token, "connect builtin:careful --name lent --json") as lending:
        assert json.loads(lending.stdout.readline()) == {"agent": "lent@1"}
        assert server.report(token, *flags)["digest"] == play("--matches 4", BUILTINS)["digest"]
        second = server.unoref(token, "connect builtin:random --name lent", status=2)
        assert "connected already" in second.stderr
        server.unoref(server.admin, "user revoke lender")
        assert lending.wait() == 2
    assert "is not connected" in server.unoref(server.admin, *flags, status=2).stderr


def test_it_tells_its_health_its_metrics_and_its_calls(server):
    server.report(server.admin, "run --matches 2", BUILTINS)
    assert http(server.url + "/healthz") == {"ok": True}
    metrics = http(server.url + "/metrics")
    assert 'unoref_calls_total{code="OK",method="CreateTournament"}' in metrics
    assert "unoref_database_up 1" in metrics
    with server.channel() as channel:
        assert channel.unary_unary("/grpc.health.v1.Health/Check")(b"") == b"\x08\x01"
        reflect = channel.stream_stream(
            "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
        )
        assert b"unoref.service.v1.RefereeService" in next(reflect(iter([b"\x3a\x00"])))
    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    assert any(line.get("method") == "CreateTournament" for line in lines)
    assert server.admin not in server.log.read_text()


def test_every_call_and_route_says_what_each_token_gets(server):
    owner, other, revoked = map(server.add_user, ["owner", "stranger", "gone"])
    server.unoref(server.admin, "user revoke gone")
    submitted = server.report(owner, "submit", bot_folder("guarded"))["submission"]["id"]
    done = server.report(owner, "run --matches 2", BUILTINS)["tournament"]
    public, denied = "OK", "PERMISSION_DENIED"
    # For each call: its request, and what another user gets if it needs a token.
    calls = {
        "AddUsers": ({"names": ["x"]}, denied),
        "RevokeUser": ({"name": "owner"}, denied),
        "ListUsers": ({}, denied),
        "SubmitAgent": ({"name": "guarded"}, denied),
        "ConnectAgent": ({"name": "guarded"}, denied),
        "GetLogs": ({"agent": "guarded"}, denied),
        "DownloadAgent": ({"agent": "guarded"}, denied),
        "CancelTournament": ({"tournament": done}, denied),
        "LeaseMatches": ({}, denied),
        "ReportMatches": ({}, denied),
        "CreateTournament": ({"agents": ["guarded", "builtin:random"], "dry_run": True}, "OK"),
        "ImportTournament": ({}, "INVALID_ARGUMENT"),
        "GetSubmission": ({"submission": submitted}, denied),
        "ListSubmissions": ({}, "OK"),
        "Delete": ({"version": "guarded@1"}, denied),
        "GetServer": ({}, None),
        "ListAgents": ({}, None),
        "ListVersions": ({"name": "guarded"}, None),
        "ListTournaments": ({}, None),
        "GetTournament": ({"tournament": done}, None),
        "WatchTournament": ({"tournament": done}, None),
        "ListMatches": ({"tournament": done}, None),
        "ListEvents": ({"tournament": done, "match": 1}, None),
        "GetLadder": ({}, None),
        "ExportTournament": ({"tournament": done}, None),
    }
    # test_contest.py has the rest.
    assert set(calls) == {name for name, (_, service) in rpcs().items() if "Contest" not in service}
    for method, (fields, as_other) in calls.items():
        expected = ["UNAUTHENTICATED"] * 3 + [as_other] if as_other else [public] * 4
        codes = [server.code(token, method, **fields) for token in ("", "made-up", revoked, other)]
        assert codes == expected, method
    worker = server.add_user("machine", "--worker")
    for method, as_worker in [("DownloadAgent", "OK"), ("GetLogs", denied), ("ListUsers", denied)]:
        assert server.code(worker, method, **calls[method][0]) == as_worker
    assert server.code(owner, "DownloadAgent", agent="guarded") == "OK"
    assert server.code(other, "DownloadAgent", submission=submitted) == denied
    assert "--worker" in server.unoref(other, "worker", status=2).stderr

    match = f"tournaments/{done}/matches"
    open_routes = ["site", "server", "agents", "agents/guarded", "ladder", "tournaments", match]
    open_routes += [f"tournaments/{done}", f"{match}/1", f"{match}/1/moments"]
    for token, status in [("", 401), (revoked, 401), (other, 403)]:
        header = {"Authorization": f"Bearer {token}"} if token else {}
        for route in ["", "healthz", "metrics", *(f"api/{route}" for route in open_routes)]:
            http(f"{server.url}/{route}", **header)
        http(f"{server.url}/api/agents/guarded/logs", status, **header)
        http(f"{server.url}/api/submissions/{submitted}", status, **header)
        http(f"{server.url}/api/agents/guarded", status, data=b"x" * 100_000, **header)
    logs = http(f"{server.url}/api/agents/guarded@1/logs", Authorization=f"Bearer {owner}")
    assert "passes the check" in logs["build_output"]


def test_a_user_has_limits_and_the_administrator_none():
    with hosting("data", "--no-worker --max-uploads 2 --max-stored 1 --max-queued 150") as server:
        token = server.add_user("eager")
        assert "no agent on this server" in server.unoref(token, "run --all", status=2).stderr
        request = {"agents": ["builtin:random"] * 2}
        first = server.call(token, "CreateTournament", **request)
        assert "150 queued matches" in server.unoref(token, "run", BUILTINS, status=2).stderr
        server.unoref(token, "cancel", first.tournament.id)
        assert server.code(token, "CreateTournament", **request) == "OK"
        big = {"name": "big", "upload": bytes(2 << 20)}
        assert server.code(token, "SubmitAgent", **big) == "RESOURCE_EXHAUSTED"
        play("--matches 1000", BUILTINS)
        assert "1 MiB of stored" in server.unoref(token, "import run", status=2).stderr
        codes = [server.code(token, "SubmitAgent", name="junk", upload=b"x") for _ in range(2)]
        assert codes == ["OK", "RESOURCE_EXHAUSTED"]
        assert "over 5s" in server.unoref(token, "run --move-time 6s", BUILTINS, status=2).stderr
        assert "over 30" in server.unoref(token, "run --match-time 1h", BUILTINS, status=2).stderr
        assert server.code(server.admin, "ConnectAgent", name="lent") == "INVALID_ARGUMENT"
        assert server.code(server.admin, "SubmitAgent", **big) == "OK"


def test_watchers_cannot_take_all_of_a_servers_threads():
    with hosting("data", "--no-worker") as server, server.channel() as channel:
        tournament = server.call(server.admin, "CreateTournament", **ENDLESS).tournament.id
        watching = [call(channel, "", "WatchTournament", tournament=tournament) for _ in range(256)]
        assert {next(news).tournament.id for news in watching} == {tournament}
        assert server.code("", "WatchTournament", tournament=tournament) == "UNAVAILABLE"
        assert server.code(server.add_user("ada"), "WatchTournament", tournament=tournament) == "OK"
        assert server.code(server.admin, "CancelTournament", tournament=tournament) == "OK"


def test_a_public_notice_leaves_out_a_bots_own_words(server):
    unoref("new python blabber")
    Path("blabber/bot.py").write_text(
        "import unoref\n"
        "def decide(decision):\n"
        "    assert decision.rules.target != 77, f'I hold {decision.view.hand}'\n"
        "    return decision.legal[0]\n"
        "unoref.serve(decide)"
    )
    server.unoref(server.admin, "submit blabber")
    flags = ("run --matches 2 --rule target=77", agents("blabber@1", "builtin:random"))
    tournament = server.report(server.admin, *flags)["tournament"]
    result = server.call("", "GetTournament", tournament=tournament)
    assert result.notices == ["Agent blabber gave no action"]


def test_a_tournament_whose_log_outgrows_the_limit_is_cancelled():
    with hosting("data", "--max-stored 1") as server:
        run = server.unoref(server.add_user("eager"), "run --matches 90000", BUILTINS, status=130)
        assert "past the limit of 1 MiB" in run.stderr


def test_the_ladder_rates_the_latest_versions():
    def rungs():
        return {rung["spec"]: rung for rung in server.report("", "ladder")["standings"]}

    with hosting("data", "--ladder") as server:
        for version in (1, 2):
            server.unoref(server.admin, "submit", bot_folder(f"v{version}"), "--name climber")
            name = f"climber@{version}"
            wait_for(lambda name=name: rungs().get(name, {}).get("matches", 0) >= 32)
        ladder = rungs()
        assert set(ladder) == {"builtin:careful", "builtin:random", "climber@2"}
        assert ladder["builtin:careful"]["rating_low"] > ladder["climber@2"]["rating"]
        assert 2 * sum(r["wins"] for r in ladder.values()) == sum(
            r["matches"] for r in ladder.values()
        )
        assert server.report("", "list")["tournaments"] == []
        route = server.url + "/api/tournaments?agent=climber"
        assert http(route)["tournaments"] == []
        assert {t["origin"] for t in http(route + "&ladder=true")["tournaments"]} == {"ladder"}
        assert server.report(server.admin, "run --all --matches 2", BUILTINS)["complete"]


def test_tls_covers_the_calls_and_the_pages(monkeypatch):
    make_certificate(monkeypatch)
    with hosting("data", "--tls-cert cert.pem --tls-key key.pem") as server:
        assert server.url.startswith("https://")
        assert http(server.url + "/healthz") == {"ok": True}
        assert server.report("", f"list --server tls://{server.address}")["agents"] == []
        assert server.code("", "ListAgents") == "UNAVAILABLE"
        assert "if it has TLS, use tls://" in server.unoref("", "list", status=3).stderr
        monkeypatch.delenv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH")
        doubter = server.unoref("", f"list --server tls://{server.address}", status=3)
        assert "certificate is not trusted" in doubter.stderr
        assert "in use by another" in unoref("serve --data data", status=2).stderr
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 130
    assert "nothing listens there" in server.unoref("", "list", status=3).stderr
    assert "database system is shut down" in Path("data/postgres.log").read_text()
