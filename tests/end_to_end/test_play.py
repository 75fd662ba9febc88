"""Tournaments between agents that behave."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from harness import (
    BUILD,
    SERVED,
    SINGLE,
    UNOREF,
    agents,
    background,
    code_blocks,
    faults,
    misfit,
    play,
    report,
    results,
    row,
    serving,
    unoref,
    words,
)

BUILTIN = agents("builtin:careful", "builtin:random")


def write_documented_bot():
    Path("mybot").mkdir()
    Path("mybot/bot.py").write_text(code_blocks("docs/protocol.md", "python")[0])
    Path("mybot/agent.toml").write_text(f'run = "{sys.executable} bot.py"')


@pytest.mark.parametrize("rules", ["classic", "party"])
def test_one_seed_gives_one_digest_in_process_and_over_grpc_at_any_concurrency(rules):
    names = ["careful", "random", "search"]
    contest = f"--rules {rules} --rule target=40 --seats 3 --matches 6"
    builtin = agents(*(f"builtin:{name}" for name in names))
    served = agents(*(f"cmd:unoref agent {name}" for name in names))
    expected = results(play(builtin, contest))
    ways = [
        [builtin, "--concurrency 1"],
        [served],
        [served, "--concurrency 2"],
        [served, "--strict"],
        [served[:2], builtin[2:]],
    ]
    for number, way in enumerate(ways):
        assert results(play(contest, *way, out=f"way{number}")) == expected


def test_the_documented_python_bot_plays_with_no_fault():
    write_documented_bot()
    assert len(Path("mybot/bot.py").read_text().splitlines()) <= 25
    field = agents("mybot", "builtin:random", SERVED)
    summary = play(field, "--seats 3 --rules party --matches 3 --rule target=100")
    assert faults(summary) == {"mybot": 0, "random-1": 0, "random-2": 0}
    assert row(summary, "mybot")["think_ms_median"] > 0


def test_a_cpp_bot_has_one_object_for_each_match():
    field = agents(f"cmd:{BUILD}/agents_sdk/cpp/counting_bot", "builtin:random")
    alone = play(field, "--matches 30 --concurrency 1", out="alone")
    assert results(play(field, "--matches 30")) == results(alone)
    assert faults(alone) == {"counting_bot": 0, "random": 0}
    assert "is hard to follow" in unoref("replay run --match 1").stdout


def test_agents_that_are_already_running_are_dialled_and_no_proxy_is_used(monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:9")
    socket = f"unix:{os.environ['TMPDIR']}/a b.sock"
    with serving("careful") as address, serving("random", socket):
        summary = play(agents(address, socket), "--matches 4")
    assert summary["digest"] == play(BUILTIN, "--matches 4", out="builtin")["digest"]


def test_an_agent_is_dialled_over_tls(monkeypatch):
    subprocess.run(
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
        " -keyout key.pem -out cert.pem",
        shell=True,
        check=True,
        capture_output=True,
    )
    for variable in ("http_proxy", "https_proxy", "grpc_proxy"):
        monkeypatch.delenv(variable, raising=False)
    with background([sys.executable, Path(__file__).with_name("misfit.py"), "tls"]) as server:
        field = agents(f"far=tls://localhost:{server.stdout.readline().strip()}", "builtin:random")
        assert "did not start" in unoref("run --start-time 1s", field, status=2).stderr
        monkeypatch.setenv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", "cert.pem")
        assert faults(play(field, SINGLE, "--matches 2"))["far"] == 0


def test_a_started_agent_may_serve_on_its_port_and_load_first():
    for habit in (["tcp"], ["loads", 1]):
        field = agents(misfit(*habit), "builtin:random")
        assert (
            faults(play(field, SINGLE, "--matches 2 --move-time 500ms", out=habit[0]))["misfit"]
            == 0
        )


def test_a_folder_is_built_and_run_in_itself_however_its_file_was_saved():
    Path("my bot").mkdir()
    text = '\ufeff\r\nBuild = "echo careful > choice"\r\nRUN = "unoref agent $(cat choice)"\r\n'
    Path("my bot/agent.toml").write_bytes(text.encode())
    summary = play(agents("my bot/", "builtin:random"), "--matches 4")
    assert summary["standings"][0]["agent"] == "my-bot"
    assert summary["digest"] == play(BUILTIN, "--matches 4", out="builtin")["digest"]


def test_a_bot_is_told_every_event_once_and_nothing_hidden():
    os.environ["UNOREF_TOKEN"] = "private"
    commitment = report("secret secret")["commitment"]
    field = agents(misfit("spy"), "builtin:random", "builtin:careful")
    unoref(
        "run --secret-file secret --out run --seats 3 --matches 1 --rules party",
        "--rule max_rounds=3 --concurrency 1",
        field,
    )
    del os.environ["UNOREF_TOKEN"]
    told = Path("heard.jsonl").read_text() + Path("environment.json").read_text()
    for private in (Path("secret").read_text().strip(), commitment, "private", "careful"):
        assert private not in told.replace(os.environ["PYTEST_CURRENT_TEST"], "")

    heard = [json.loads(line) for line in Path("heard.jsonl").read_text().splitlines()]
    assert sum(message.get("matchOver", False) for message in heard) == 3
    events = [e for m in heard if m["matchId"] == heard[0]["matchId"] for e in m.get("events", [])]
    seen = [s for s in report("replay run --match 1 --seat 0")["steps"] if s["kind"] != "decision"]
    assert [e["kind"] for e in events] == ["KIND_" + step["kind"].upper() for step in seen]
    public = ("KIND_PLAYED", "KIND_CUT", "KIND_TURNED_UP")
    for event in events:
        assert event["kind"] in public or event.get("seat", 0) == 0 or "cards" not in event


def test_the_deals_do_not_depend_on_the_bots():
    def deals(first, out):
        play(agents(first, "builtin:random"), "--matches 2", out=out)
        cases = unoref("replay", out, "--match 2 --cases").stdout.splitlines()
        return [json.loads(case)["deck"] for case in cases[:3]]

    assert deals("builtin:random", "a") == deals("builtin:careful", "b")


def test_a_hand_of_100_cards_and_a_match_of_200_rounds_fit():
    long = "--rule target=1000000 --matches 2"
    assert play(agents(SERVED, SERVED), long)["rounds"] == 400
    assert report("replay run --match 1")["rounds"] == 200
    summary = play(
        agents(misfit("illegal"), SERVED),
        SINGLE,
        "--rule hand_size=10 --matches 2",
        "--rule illegal_move_penalty=20 --fault-limit 1000",
        out="big",
    )
    steps = report("replay big --match 1")["steps"]
    assert max(len(step.get("hand", "").split()) for step in steps) >= 100
    assert faults(summary)["random"] == 0


def test_debug_has_no_clock_and_shows_the_agents_output():
    field = agents("cmd:echo a print; unoref agent random --delay 2ms", "builtin:random")
    done = unoref("run --debug --move-time 1us --matches 2 --json", SINGLE, field)
    assert "a print" in done.stderr
    assert sum(faults(json.loads(done.stdout)).values()) == 0


def on_a_terminal(*parts):
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    with background([UNOREF, *words(*parts)], stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        shown = b""
        try:
            while chunk := os.read(screen, 65536):
                shown += chunk
        except OSError:
            os.close(screen)
    return shown.decode()


def test_only_a_terminal_gets_the_progress_bar_and_colours():
    assert "] 100 of 100 matches" in on_a_terminal("run", BUILTIN)
    assert "\x1b[31mR" in on_a_terminal("replay runs/latest --match 1")
    assert " Elo +" in on_a_terminal("compare builtin:careful builtin:random")
    piped = unoref("run", BUILTIN), unoref("replay runs/latest --match 1")
    assert not any("\x1b" in done.stdout + done.stderr for done in piped)
    assert len(list(Path("runs").iterdir())) == 4
