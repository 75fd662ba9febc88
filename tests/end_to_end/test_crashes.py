"""Runs that are killed, paused, interrupted or starved of disk."""

import json
import os
import random
import re
import resource
import signal
import time
from pathlib import Path

import pytest
from harness import (
    PATIENCE,
    SERVED,
    SINGLE,
    agents,
    faults,
    kill_once_stored,
    log_size,
    play,
    report,
    results,
    started,
    unoref,
    wait_for,
)

# $DELAY slows the agents down without changing their SPECs, or their answers.
PACED = [
    f"{name}=cmd:unoref agent {bot} --delay $DELAY"
    for name, bot in [("a", "random"), ("b", "careful"), ("c", "random")]
]
RUN = ["run --seed test --out run", agents(*PACED)]


@pytest.fixture(autouse=True)
def _paced(monkeypatch):
    monkeypatch.setenv("DELAY", "200us")


def finish_and_compare(*flags):
    os.environ["DELAY"] = "0s"
    resumed = report("resume run")
    assert resumed["complete"]
    assert results(resumed) == results(play(agents(*PACED), *flags, out="unbroken"))
    assert report("verify run --seal", resumed["seal"])["complete"]


def test_a_run_killed_at_50_random_moments_ends_like_an_unbroken_one():
    moments = random.Random(1)
    flags = "--matches 400 --move-time 10s"
    kill_once_stored(*RUN, flags)
    for kill in range(50):
        resume = f"resume run --concurrency {moments.choice([1, 3, 50])}"
        if kill % 10 == 0:
            kill_once_stored(resume)
            continue
        with started(resume):
            time.sleep(moments.uniform(0, 0.4))
    partial = report("verify run")
    assert not partial["complete"]
    assert partial["matches"] > 0
    finish_and_compare(flags)


@pytest.mark.parametrize("shape", ["swiss", "knockout", "gauntlet"])
def test_every_format_resumes(shape):
    flags = f"--format {shape} --matches 20 --paired --rule target=200"
    kill_once_stored(*RUN, flags, "--concurrency 2")
    assert not report("standings run")["complete"]
    finish_and_compare(flags)


def test_resume_goes_on_in_mid_match_and_cuts_off_a_torn_tail():
    kill_once_stored(*RUN, "--matches 40")
    assert not report("replay run --match 1")["complete"]
    with open("run/matches-00000.unolog", "ab") as file:
        file.write(b"\x99\x01\x00")
    assert report("verify run")["ok"]
    with started("resume run") as referee:
        assert re.search("with [1-9][0-9]* in progress", referee.stderr.readline())
    finish_and_compare("--matches 40")


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_the_run_and_says_how_to_resume(interrupt):
    with started(*RUN, "--matches 60 --concurrency 2") as referee:
        wait_for(log_size)
        referee.send_signal(interrupt)
        output, errors = referee.communicate(timeout=PATIENCE)
    assert (referee.returncode, output) == (130, "")
    assert errors.endswith("to go on: unoref resume run\n")
    finish_and_compare("--matches 60")


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize("end", ["kill", "kill the group", "finish"])
def test_no_agent_or_child_of_one_outlives_the_referee(end):
    stubborn = "sh -c 'trap \"\" TERM; echo $$ >> pids; exec sleep 1000'"
    spec = f"cmd:{stubborn} & (setsid {stubborn} &); echo $$ >> pids; "
    spec += 'until [ "$(wc -l < pids)" = 3 ]; do :; done; exec unoref agent random'
    matches = 2 if end == "finish" else 1_000_000
    with started(
        f"run --out run --matches {matches}", agents(spec, SERVED), process_group=0
    ) as referee:
        wait_for(log_size)
        if end == "finish":
            assert referee.wait(PATIENCE) == 0
        elif end == "kill the group":
            os.killpg(referee.pid, signal.SIGKILL)
    pids = Path("pids").read_text().split()
    assert len(pids) == 3
    wait_for(lambda: not any(map(alive, pids)) and not os.listdir(os.environ["TMPDIR"]))


def test_a_pause_of_three_seconds_gives_nobody_a_timeout():
    with started(*RUN, "--json --matches 20 --concurrency 3 --move-time 200ms") as referee:
        wait_for(log_size)
        referee.send_signal(signal.SIGSTOP)
        assert not report("verify run")["complete"]
        time.sleep(3)
        referee.send_signal(signal.SIGCONT)
        summary = json.loads(referee.communicate(timeout=PATIENCE)[0])
    assert faults(summary) == {"a": 0, "b": 0, "c": 0}


def test_a_long_queue_behind_a_slow_bot_gives_no_timeout():
    # The queue is many move times long, and the SDK must not hold answers back.
    field = agents("slow=cmd:unoref agent random --delay 10ms", SERVED)
    quick = "--rule hand_size=1 --rule max_turns=2 --matches 200 --concurrency 200"
    summary = play(field, SINGLE, quick, "--move-time 300ms")
    assert faults(summary) == {"slow": 0, "random": 0}


def test_a_full_disk_stops_the_run_and_costs_no_bot_anything():
    os.environ["DELAY"] = "0s"

    def shrink_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    error = unoref(*RUN, "--matches 100", status=3, preexec_fn=shrink_disk).stderr
    assert "cannot write run/matches-00000.unolog" in error
    assert "unoref resume run" in error
    finish_and_compare("--matches 100")


def test_two_referees_cannot_share_a_folder():
    with started(*RUN, "--matches 1000"):
        wait_for(log_size)
        assert "another referee" in unoref("resume run", status=2).stderr
        assert "already holds a run" in unoref(*RUN, status=2).stderr
