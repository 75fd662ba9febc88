"""Agents that do not behave."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest
from harness import (
    SERVED,
    SINGLE,
    agents,
    faults,
    misfit,
    play,
    report,
    row,
    started,
    unoref,
    wait_for,
)

# Each differs from the others, so that a hand shows which was applied.
PENALTIES = "--rule illegal_move_penalty=3 --rule timeout_penalty=4 --rule missed_uno_penalty=5"


def growth(match, seat, prompt):
    """For each of a seat's answers to `prompt`: the step, and what its hand next gained.

    The hands come from `judge`, given the round up to just before and just after.
    """
    for line in unoref("replay run --cases --match", [match]).stdout.splitlines():
        case = json.loads(line) | {"expect": {}}
        moves = case["moves"]
        prefixes = (json.dumps(case | {"moves": moves[:n]}) for n in range(len(moves) + 1))
        states = unoref("judge -", input="\n".join(prefixes)).stdout.splitlines()
        states = [json.loads(state) for state in states]
        for move, before, after in zip(moves, states, states[1:], strict=False):
            if before["prompt"] == prompt and move.startswith(f"{seat} "):
                sizes = [[len(hand.split()) for hand in s["hands"]] for s in (before, after)]
                yield move[2:], [b - a for a, b in zip(*sizes, strict=True)], after


@pytest.mark.parametrize(
    ("habit", "reason"),
    [
        ("illegal", "the card is not in the hand"),
        ("empty", "empty or cannot be read"),
        ("undecodable", "cannot be decoded"),
        ("raises", "no such strategy"),
    ],
)
def test_an_illegal_answer_draws_its_penalty_and_loses_the_turn(habit, reason):
    field = agents(misfit(habit), "builtin:random")
    shown = unoref("run --seed test --out run --matches 2 --fault-limit 3", PENALTIES, field).stdout
    bot = row(report("standings run"), "misfit")
    assert (bot["illegal"], bot["timeouts"], bot["forfeits"], bot["wins"]) == (6, 0, 2, 0)
    turns = list(growth(1, 0, "turn"))
    assert turns
    assert all(gain == [3, 0] and after["asked"] == [1] for _, gain, after in turns)
    suggested = shlex.split(shown.splitlines()[-1])
    assert reason in unoref(suggested[1:]).stdout


def test_a_slow_answer_draws_the_timeout_penalty_and_is_never_played():
    field = agents("slow=cmd:unoref agent random --delay 400ms", "builtin:random")
    summary = play(field, PENALTIES, "--matches 2 --fault-limit 2 --move-time 50ms")
    assert (row(summary, "slow")["timeouts"], row(summary, "slow")["illegal"]) == (4, 0)
    turns = [turn[:2] for seat in (0, 1) for turn in growth(seat + 1, seat, "turn")]
    assert turns == [("timeout", [4, 0])] + [("timeout", [0, 4])] * 2
    fault = next(s for s in report("replay run --match 1")["steps"] if s["kind"] == "faulted")
    assert fault["fault"] == "timeout"
    assert fault["think_ms"] >= 50


def test_a_missed_uno_is_caught_and_draws_its_penalty():
    field = agents(misfit("silent-uno"), "builtin:careful")
    summary = play(field, PENALTIES, "--matches 2 --rule max_rounds=4")
    catches = [*growth(1, 1, "window")]
    assert catches
    assert all(answer == "catch" and gain[0] == 5 for answer, gain, _ in catches)
    assert row(summary, "misfit")["missed_uno"] == len(catches) + len([*growth(2, 0, "window")])
    assert faults(summary)["misfit"] == 0


def test_the_referee_plays_a_forfeited_seat_and_ranks_it_last():
    field = agents(misfit("empty"), "builtin:random", "builtin:careful")
    play(field, "--seats 3 --matches 1 --fault-limit 1")
    match = report("replay run --match 1")
    assert match["ranks"][0] == 3
    assert {step["seat"] for step in match["steps"] if step.get("by_referee")} == {0}


@pytest.mark.parametrize(
    ("habit", "illegal", "timeouts"),
    [
        ("crash", 0, 1),
        ("hang", 0, 1),
        ("babble", 0, 1),
        ("flood", 1, 0),
        ("garbage", 1, 0),
        ("twice", 0, 0),
    ],
)
def test_one_mishap_on_the_stream_costs_at_most_one_fault(habit, illegal, timeouts):
    field = agents(misfit(f"stream-{habit}", 30), SERVED)
    summary = play(field, SINGLE, "--matches 10 --move-time 400ms")
    bot = row(summary, "misfit")
    assert (bot["illegal"], bot["timeouts"], bot["forfeits"]) == (illegal, timeouts, 0)
    assert faults(summary)["random"] == 0


def test_a_bot_that_loads_in_its_first_decision_has_one_timeout():
    field = agents(misfit("lazy", 3), "builtin:random")
    bot = row(play(field, SINGLE, "--matches 2 --move-time 200ms"), "misfit")
    assert (bot["timeouts"], bot["retired"]) == (1, False)


def test_dropped_answers_are_counted():
    done = unoref("run --matches 4", SINGLE, agents(misfit("stream-twice", 3), SERVED))
    assert "Dropped 3 answers from misfit" in done.stderr


@pytest.mark.parametrize("habit", [("huge", 3, 2), ("huge", 3, 500), ("bomb", 0)])
def test_a_huge_message_is_a_fault_and_is_never_held_whole(habit, monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "quarantine_size_mb=16")
    field = agents(misfit(f"stream-{habit[0]}", *habit[1:]), "builtin:random")
    peaks = []

    def is_over():
        status = Path(f"/proc/{referee.pid}/status").read_text()
        peaks.extend(map(int, re.findall(r"VmHWM:\s*(\d+) kB", status)))
        return referee.poll() is not None

    with started("run --json --matches 2 --move-time 30s", SINGLE, field) as referee:
        wait_for(is_over)
        assert faults(json.loads(referee.stdout.read()))["misfit"] >= 1
    assert max(peaks) < 300_000


def test_a_bot_that_keeps_dying_is_retired_and_moves_no_rating_afterwards():
    others = ["builtin:careful", "builtin:random"]
    done = unoref(
        "run --seed test --json --matches 40 --concurrency 1", agents(*others, misfit("dies"))
    )
    assert "it is retired" in done.stderr
    summary = json.loads(done.stdout)
    bot = row(summary, "misfit")
    assert (bot["retired"], bot["timeouts"], bot["forfeits"]) == (True, 4, 40)
    # It began only one match, so its interval is as wide as after one.
    assert bot["rating_high"] - bot["rating_low"] > 500


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        (
            "echo first; printf 'last\\033[2J' >&2; exit 7",
            ["status 7", "| first\n  | last\\x1b[2J"],
        ),
        (f"{sys.executable} -c 'import no_such_module'", ["status 1", "ModuleNotFoundError"]),
        ("kill -SEGV $$", ["SIGSEGV"]),
    ],
)
def test_an_agent_that_exits_stops_the_run_at_once_with_its_last_words(command, shown):
    field = agents(SERVED, f"bad=cmd:{command}")
    error = unoref("run --start-time 1h", field, status=2).stderr
    assert all(text in error for text in ["agent bad did not start", *shown])
    assert os.listdir() == []


def test_an_agent_that_never_serves_stops_the_run_or_is_retired():
    field = agents("builtin:careful", "builtin:random", "idle=cmd:echo loading; sleep 1000")
    error = unoref("run --start-time 1s --out run", field, status=2).stderr
    assert "was not serving after 1s" in error
    assert "| loading" in error
    summary = play(field, "--start-time 300ms --keep-going --matches 20")
    assert summary["standings"][2]["agent"] == "idle"
    assert (row(summary, "idle")["retired"], row(summary, "idle")["forfeits"]) == (True, 20)


def test_a_failed_build_shows_its_output_and_writes_nothing():
    Path("bot").mkdir()
    Path("bot/agent.toml").write_text('build = "echo syntax error; exit 3"\nrun = "true"')
    error = unoref("run", agents("bot", SERVED), status=2).stderr
    assert "status 3\n  | syntax error" in error
    assert os.listdir() == ["bot"]


def test_endless_output_neither_blocks_the_bot_nor_fills_the_disk():
    spec = "loud=cmd:echo first; yes | head -c 50000000; yes & unoref agent random"
    assert faults(play(agents(spec, SERVED), "--matches 4"))["loud"] == 0
    output = Path("run/agents/loud.log").read_bytes()
    assert output.startswith(b"first\ny\n")
    assert b"left out some output" in output
    assert len(output) < 600_000


def test_a_note_is_cut_to_256_bytes_and_stays_text():
    play(agents(misfit("notes"), "builtin:random"), SINGLE, "--matches 2")
    note = next(s["note"] for s in report("replay run --match 1")["steps"] if "note" in s)
    assert note == "\x1b[2J\x9b<b>=1\n" + "é" * 122
    assert "note: \\x1b[2J\\xc2\\x9b<b>=1\\x0aé" in unoref("replay run --match 1").stdout
    assert "note" not in unoref("replay run --match 1 --seat 1").stdout


def test_an_agents_unoref_is_the_running_one_and_its_other_programs_are_the_users():
    for folder, name in (("first", "tool"), ("second", "unoref"), ("second", "tool")):
        Path(folder).mkdir(exist_ok=True)
        Path(folder, name).write_text(f"#!/bin/sh\necho {folder} {name}")
        Path(folder, name).chmod(0o755)
    path = f"{Path.cwd()}/first:{Path.cwd()}/second:{os.environ['PATH']}"
    bot = "bot=cmd:tool; unoref agent random"
    unoref("run --out run", agents(bot, "builtin:random"), env=os.environ | {"PATH": path})
    assert Path("run/agents/bot.log").read_text().startswith("first tool\n")


def test_an_agent_inherits_none_of_the_referees_files():
    with open("open", "w") as file:
        inherited = os.dup2(file.fileno(), 99)
    bot = "bot=cmd:ls /proc/self/fd; unoref agent random"
    unoref("run --out run --matches 2", agents(bot, "builtin:random"), pass_fds=[inherited])
    os.close(inherited)
    assert Path("run/agents/bot.log").read_text().split()[:5] == ["0", "1", "2", "3", "random"]
