"""`check`, `matches`, `replay --ask`, `dataset`, and when a bot is built."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from harness import SERVED, agents, decisions, misfit, play, report, row, serving, unoref


def test_the_check_has_every_prompt_under_every_preset_and_a_hand_of_100():
    checked = report("check", [misfit("spy")])
    assert (checked["ok"], checked["warnings"]) == (True, [])
    heard = [json.loads(line) for line in Path("heard.jsonl").read_text().splitlines()]
    asked = [request for request in heard if "prompt" in request]
    assert len(asked) == checked["decisions"]
    assert len({(str(r["rules"]), r["prompt"]) for r in asked}) == 3 * 5
    assert len({str(r["rules"]) for r in asked if len(r["view"]["hand"]) == 100}) == 3
    assert {r["matchId"] for r in asked} == {r["matchId"] for r in heard if r.get("matchOver")}


def test_the_check_takes_every_kind_of_spec():
    with serving("careful") as address:
        for spec in ("builtin:careful", SERVED, address):
            assert "passes the check" in unoref("check", [spec]).stdout


def test_the_check_says_what_was_asked_what_was_answered_and_why_that_is_wrong():
    text = unoref("check", [misfit("illegal")], status=1).stdout
    for line in ("Asked     turn: play or draw", "Answered  play W\n", "the card is not in the"):
        assert line in text
    assert max(map(len, text.splitlines())) <= 80
    problems = report("check", [misfit("illegal")], status=1)["problems"]
    assert all(p["answer"] == "play W" and p["answer"] not in p["legal"] for p in problems)
    assert len({p["reason"] for p in problems}) == len(problems) > 1


@pytest.mark.parametrize(
    ("habit", "text"),
    [
        (["raises"], "no such strategy"),
        (["dies"], "no answer came in time"),
        (["stream-hang", 15], "no answer came in time"),
        (["lazy", 1], "if it was loading a model"),
        (["stream-garbage", 5], "cannot be read"),
    ],
)
def test_the_check_fails_a_bot_that_does_not_answer(habit, text):
    assert text in unoref("check --move-time 500ms", [misfit(*habit)], status=1).stdout


def test_the_check_only_warns_of_a_missed_uno_or_of_answers_that_do_not_repeat():
    for habit, reason in (("silent-uno", "does not call UNO"), ("whims", "from run to run")):
        checked = report("check", [misfit(habit)])
        assert (checked["ok"], [reason in w["reason"] for w in checked["warnings"]]) == (
            True,
            [True],
        )


def test_the_check_fails_a_bot_whose_matches_share_memory():
    (problem,) = report("check", [misfit("confuses")], status=1)["problems"]
    assert "share memory" in problem["reason"]
    assert problem["answer"] != problem["earlier_answer"]


def test_matches_lists_what_the_summary_counts():
    summary = play("--matches 12", agents("builtin:careful", "builtin:random", misfit("illegal")))

    def listed(flags):
        return report("matches run", flags)["matches"]

    assert [match["match"] for match in listed("")] == list(range(1, summary["matches"] + 1))
    for agent in ("careful", "random", "misfit"):
        own = row(summary, agent)
        assert len(listed(f"--agent {agent}")) == own["matches"]
        assert len(listed(f"--agent {agent} --lost")) == own["matches"] - own["wins"]
    both = listed("--agent random --agent careful")
    assert both == [m for m in listed("") if "misfit" not in (s["agent"] for s in m["seats"])]
    assert 0 < len(both) < row(summary, "random")["matches"]
    assert listed("--agent misfit --agent careful --lost") == listed(
        "--agent careful --agent misfit"
    )
    assert listed("--agent random --agent careful --agent misfit") == []
    assert listed("--faults") == listed("--agent misfit")
    assert listed("--agent careful --faults") == []
    story = report("replay run --match 1")
    assert [seat["score"] for seat in listed("")[0]["seats"]] == story["scores"]
    assert "10 faults, forfeited" in unoref("matches run --faults").stdout
    assert "did you mean 'careful'" in unoref("matches run --agent carful", status=2).stderr


def test_asking_sends_what_the_seat_was_sent():
    def heard():
        lines = Path("heard.jsonl").read_text().splitlines()
        Path("heard.jsonl").unlink()
        return [json.loads(line) | {"id": 0, "matchId": 0} for line in lines]

    table = agents(misfit("spy"), "builtin:careful", "builtin:random")
    play("--rules party --seats 3 --matches 1 --concurrency 1", table)
    in_play = heard()
    seat = report("replay run --match 1")["agents"].index("misfit")
    asked = report(f"replay run --match 1 --seat {seat} --ask", [misfit("spy")])
    assert (asked["decisions"], asked["differences"]) == (len(decisions("run", 1, "misfit")), [])
    again = heard()
    assert again[-1]["matchOver"]
    assert again == in_play[: len(again)]


def test_asking_shows_where_a_bot_differs():
    play("--matches 2", agents("builtin:careful", "builtin:random"))
    ask = "replay run --match 1 --seat 0 --ask"
    assert "as recorded in all" in unoref(ask, "builtin:careful").stdout
    recorded = decisions("run", 1, "careful")
    differences = report(ask, [misfit("first")])["differences"]
    assert [(d["decision"], d["recorded"], d["answer"]) for d in differences] == [
        (number, step["answer"], step["legal"][0])
        for number, step in enumerate(recorded, 1)
        if step["answer"] != step["legal"][0]
    ]
    assert "Fault     the card" in unoref(ask, [misfit("illegal")]).stdout
    assert "stopped answering" in unoref(ask, [misfit("dies")], status=2).stderr


def test_replay_finds_an_agents_seat_and_shows_one_round():
    play("--matches 2", agents("builtin:careful", "builtin:random", "other=builtin:random"))
    match = "replay run --match 2"
    whole = report(match, "--seat 1")
    assert whole["agents"][1] == "careful"
    assert report(match, "--agent careful") == whole
    rounds = [report(match, "--agent careful --round", [n]) for n in range(1, whole["rounds"] + 1)]
    assert whole["steps"] == [step for each in rounds for step in each["steps"]]
    assert rounds[1] | {"steps": 0} == whole | {"steps": 0}

    text = unoref(match, "--round 2").stdout
    assert (text[:7], re.findall(r"^Round (\d+)", text, re.MULTILINE)) == ("Match 2", ["2"])
    cases = unoref(match, "--cases").stdout.splitlines()
    assert unoref(match, "--cases --round 2").stdout.splitlines() == cases[1:2]
    asked = report(match, "--agent careful --round 2 --ask", ["cmd:unoref agent careful"])
    assert asked["decisions"] == sum(step["kind"] == "decision" for step in rounds[1]["steps"])
    assert asked["differences"] == []

    assert f"from 1 to {whole['rounds']}" in unoref(match, "--round 999", status=2).stderr
    error = unoref(match, "--agent other", status=2).stderr
    assert "other is not in match 2, which has random, careful" in error
    assert "No space left on device" in unoref(match, "--html /dev/full", status=3).stderr


def test_a_dataset_has_each_decision_with_its_view_and_how_things_ended():
    table = agents("builtin:careful", misfit("illegal"), "builtin:random")
    summary = play("--rules party --seats 3 --matches 3", table)
    lines = [json.loads(line) for line in unoref("dataset run").stdout.splitlines()]
    assert len(lines) == summary["decisions"]
    assert Counter(line["agent"] for line in lines if line["faulted"]) == {
        "misfit": row(summary, "misfit")["illegal"]
    }
    own = [json.loads(line) for line in unoref("dataset run --agent careful").stdout.splitlines()]
    assert own == [line for line in lines if line["agent"] == "careful"]
    two = unoref("dataset run --agent random --agent careful").stdout.splitlines()
    assert list(map(json.loads, two)) == [line for line in lines if line["agent"] != "misfit"]
    first = [line for line in own if line["match"] == 1]
    assert [(x["prompt"], x["view"]["hand"], x["legal"], x["answer"]) for x in first] == [
        (s["prompt"], s["hand"], s["legal"], s["answer"]) for s in decisions("run", 1, "careful")
    ]
    story = report("replay run --match 1")
    assert first[0]["match_end"] == {"scores": story["scores"], "ranks": story["ranks"]}
    ends = {line["view"]["round"]: line["round_end"] for line in lines if line["match"] == 1}
    winners = [step["seat"] for step in story["steps"] if step["kind"] == "went_out"]
    assert [end["winner"] for end in ends.values()] == winners
    assert [sum(end["points"][s] for end in ends.values()) for s in range(3)] == story["scores"]


@pytest.mark.parametrize("command", ["matches", "dataset"])
def test_damage_is_an_error_not_a_shorter_list(command):
    play("--matches 4", agents("builtin:careful", "builtin:random"))
    segment = next(Path("run").glob("matches-*"))
    data = bytearray(segment.read_bytes())
    data[100] ^= 1
    segment.write_bytes(data)
    assert "fails its checksum" in unoref(command, "run", status=2).stderr


def test_a_bot_is_built_again_only_after_a_change_or_a_loss():
    Path("bot").mkdir()
    Path("bot/.gitignore").write_text("out/\n*.log\n")
    build = "mkdir -p out; touch out/program; test ! -e broken"
    Path("bot/agent.toml").write_text(f"build = '{build}'\nrun = 'unoref agent random'")

    def builds(status=0):
        flags = agents("bot", "builtin:random")
        return "Building bot" in unoref("run --matches 2", flags, status=status).stderr

    assert [builds(), builds()] == [True, False]
    Path("bot/debug.log").touch()
    assert not builds()
    for change in (Path("bot/source").touch, Path("bot/out/program").unlink):
        change()
        assert [builds(), builds()] == [True, False]
    shutil.rmtree("bot/out")
    Path("bot/broken").touch()
    assert [builds(status=2), builds(status=2)] == [True, True]
