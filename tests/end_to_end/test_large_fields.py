"""More agents than may run at once, and more than one driver."""

import json
import signal
from pathlib import Path

import pytest
from harness import (
    SERVED,
    SINGLE,
    agents,
    faults,
    kill_once_stored,
    log_size,
    play,
    report,
    row,
    started,
    unoref,
    wait_for,
)

FIELD = agents(*[SERVED] * 8)

# Each notes that it has started, and how many were then running.
COUNTED = (
    "cmd:exec 9>lock.$$; flock 9; n=0; for f in lock.*; do flock -sn $f true || n=$((n+1)); done;"
    " echo $n >>running; exec unoref agent random"
)


def folder(name, toml=""):
    Path(name).mkdir()
    Path(name, "agent.toml").write_text(f'run = "echo started; exec unoref agent random"\n{toml}')
    return name


def starts(name):
    return Path(f"run/agents/{name}.log").read_text().count("started")


@pytest.mark.parametrize(
    ("schedule", "machine"),
    [
        ("--matches 14", "--max-agents 2"),
        ("--matches 14 --strict", "--memory 16 --drivers 2"),
        ("--matches 4 --format swiss --stages 2", "--max-agents 3 --drivers 3"),
        ("--matches 8 --seats 4 --rules party --paired", "--max-agents 6 --drivers 3"),
        ("--matches 14", "--max-agents 5 --sandbox"),
    ],
)
def test_neither_blocks_nor_drivers_change_a_result(schedule, machine):
    built_in = play(schedule, SINGLE, agents(*["builtin:random"] * 8), out="built-in")
    summary = play(schedule, SINGLE, machine, FIELD)
    assert summary["digest"] == built_in["digest"]
    assert set(faults(summary).values()) == {0}


def test_no_more_agents_run_than_are_allowed():
    done = unoref("run --matches 14 --max-agents 4", SINGLE, agents(*[COUNTED] * 8))
    assert "each runs only\nwhile it is needed" in done.stderr
    running = [int(line) for line in Path("running").read_text().split()]
    assert max(running) <= 4
    assert 8 < len(running) < 28


def test_a_bot_may_stay_up_and_the_others_keep_their_output():
    table = agents(folder("one"), folder("two"), folder("three"), folder("four"))
    learner = agents(folder("learner", "stay_up = true"))
    refused = unoref("run --max-agents 2 --out run", table, learner, status=2)
    assert "must be at least 3, for one table and 1 agent with stay_up" in refused.stderr
    play("--matches 8 --max-agents 3", SINGLE, table, learner)
    assert starts("learner") == 1
    assert sum(map(starts, ["one", "two", "three", "four"])) > 4
    wrong = unoref("check", folder("wrong", "stay_up = 'yes'"), status=2)
    assert "agent.toml:2: stay_up must be true or false" in wrong.stderr


def test_a_bot_that_is_stopped_first_hears_how_its_matches_ended():
    unoref("new python listener")
    Path("listener/bot.py").write_text(
        "import unoref\n"
        "class Bot(unoref.Bot):\n"
        "    def decide(self, decision): return decision.legal[0]\n"
        "    def observe(self, ending): print('over' * ending.match_over)\n"
        "unoref.serve_bots(Bot)"
    )
    summary = play("--matches 6 --max-agents 2", SINGLE, agents(*[SERVED] * 3, "listener"))
    output = Path("run/agents/listener.log").read_text()
    assert output.count("is listening") > 1
    assert output.count("over") == row(summary, "listener")["matches"]


def test_a_late_agent_that_does_not_start_stops_the_run_and_loses_nothing():
    late = agents("late=cmd:cat mended && exec unoref agent random")
    flags = f"--matches 16 --seed test --max-agents 2 {SINGLE}"
    stopped = unoref("run --out run", flags, FIELD, late, status=3).stderr
    assert "agent late did not start" in stopped
    assert "unoref resume run" in stopped
    partial = report("standings run")
    assert (row(partial, "late")["matches"], partial["unmet_pairs"] >= 8) == (0, True)
    assert "pairs of agents have not met yet" in unoref("standings run").stdout
    assert row(report("run --keep-going", flags, FIELD, late), "late")["retired"]
    Path("mended").touch()
    whole = play("--matches 16", SINGLE, agents(*["builtin:random"] * 9), out="whole")
    assert report("resume run --max-agents 4")["digest"] == whole["digest"]


def test_an_agent_that_does_not_start_a_second_time_stops_the_run_too():
    once = agents("once=cmd:mkdir taken && exec unoref agent random")
    flags = f"--matches 6 --max-agents 2 {SINGLE}"
    stopped = unoref("run --out run", flags, agents(*[SERVED] * 3), once, status=3)
    assert "agent once did not start" in stopped.stderr
    assert row(report("standings run"), "once")["forfeits"] == 0


def test_a_run_in_blocks_outlives_a_kill_and_an_interrupt():
    schedule = "--matches 28 --seed test"
    kill_once_stored("run --out run --max-agents 4 --drivers 2", schedule, FIELD)
    before = log_size()
    with started("resume run --max-agents 3 --drivers 3") as process:
        wait_for(lambda: log_size() > before)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    whole = report("run", schedule, agents(*["builtin:random"] * 8))
    assert report("resume run")["digest"] == whole["digest"]


def test_search_plays_the_same_on_threads_of_its_own():
    flags = f"--matches 3 --seats 3 --rule max_turns=20 {SINGLE}"
    search = agents("builtin:search", "builtin:search")
    alone = play(flags, search, agents("builtin:random"), out="alone")
    assert play(flags, search, agents(SERVED))["digest"] == alone["digest"]
    single = unoref("run --seed test --concurrency 1 --json", flags, search, agents(SERVED))
    assert json.loads(single.stdout)["digest"] == alone["digest"]
