"""Formats, files, shards and comparisons."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import (
    ROOT,
    SERVED,
    SINGLE,
    agents,
    code_blocks,
    faults,
    misfit,
    play,
    report,
    results,
    row,
    started,
    unoref,
)

BUILTIN = agents("builtin:careful", "builtin:random", "builtin:random")


@pytest.mark.parametrize("shape", ["round-robin", "gauntlet", "swiss", "knockout"])
@pytest.mark.parametrize(("seats", "count"), [(2, 7), (10, 1000)])
def test_every_format_plays_what_the_dry_run_says(shape, seats, count):
    field = agents("builtin:careful", *["builtin:random"] * (count - 1))
    flags = f"--format {shape} --seats {seats} --matches 10 --rule target=150 --rule max_rounds=4"
    foretold = report("run --dry-run", flags, field)
    assert os.listdir() == []
    summary = play(flags, field)
    tie_breaks = sum(tie["tie_breaks"] for tie in summary.get("bracket", {}).get("ties", []))
    assert summary["matches"] == foretold["matches"] + seats * tie_breaks
    ratings = [row["rating"] for row in summary["standings"]]
    assert abs(sum(ratings)) < 0.01 * count
    assert shape == "knockout" or ratings == sorted(ratings, reverse=True)


def test_a_drawn_final_goes_to_tie_breaks_then_to_a_lot_and_the_summary_says_so():
    flags = "--format knockout --paired --matches 10"
    pair = ["ann=builtin:careful", "zed=builtin:careful"]
    summary = play(flags, agents(*pair))
    champion, other = (row["agent"] for row in summary["standings"])
    tie = {"stage": 1, "winners": [champion], "losers": [other], "tie_breaks": 10}
    assert summary["bracket"]["ties"] == [tie | {"decided_by": "lot"}]
    assert summary["matches"] == 30
    assert play(flags, agents(*reversed(pair)), out="turned")["bracket"] == summary["bracket"]
    said = f"The final was drawn: {champion} beat {other} by lot, after 10 tie-breaks.\n"
    assert said in unoref("standings run").stdout
    assert report("replay run --match 30")["complete"]


def test_the_table_marks_neighbours_that_cannot_be_told_apart():
    table = unoref("run --seed test", BUILTIN).stdout
    assert [line.split()[0] for line in table.splitlines()[2:5]] == ["1", "2", "~3"]
    assert "more matches would part\n  random-" in table


def test_paired_matches_share_their_cards():
    play(BUILTIN, SINGLE, "--seats 3 --paired --matches 9")
    decks = [
        json.loads(unoref("replay run --cases --match", [n]).stdout)["deck"] for n in (1, 2, 3, 4)
    ]
    assert decks[0] == decks[1] == decks[2] != decks[3]


@pytest.mark.parametrize(("new", "old"), [("careful", "random"), ("search", "careful")])
def test_each_built_in_bot_is_better_than_the_one_before(new, old):
    summary = report(f"compare builtin:{new} builtin:{old} --seed test --elo1 40")
    assert summary["verdict"] == "better"
    assert f"{new} is better than {old}." in unoref("standings runs/latest").stdout


def test_a_bot_against_itself_is_not_better_at_pair_102_and_later_pairs_are_left_out():
    summary = report("compare builtin:random", [SERVED])
    assert (summary["verdict"], summary["matches"], summary["complete"]) == (
        "not_better",
        204,
        True,
    )
    assert report("verify runs/latest --seal", summary["seal"])["digest"] == summary["digest"]
    assert "no match 205" in unoref("replay runs/latest --match 205", status=2).stderr


def test_a_comparisons_json_has_the_figures_of_its_text():
    summary = report("compare builtin:careful builtin:random --seed test")
    text = unoref("standings runs/latest").stdout
    lead, margin, pairs = re.search(r"lead is (\S+) \+/- (\S+) Elo after (\d+)", text).groups()
    shown = [float(lead) + side * float(margin) for side in (0, -1, 1)]
    assert [summary[key] for key in ("lead", "lead_low", "lead_high")] == pytest.approx(
        shown, abs=0.11
    )
    assert summary["pairs"] == int(pairs) == summary["matches"] // 2


def test_a_verdict_that_counts_a_retired_bots_forfeits_says_so():
    assert "But misfit was retired" in unoref("compare builtin:random", [misfit("dies")]).stdout


def test_a_long_comparison_reports_its_progress_to_a_file():
    slow = "cmd:unoref agent random --delay 100ms"
    with started("compare builtin:random", [slow]) as referee:
        line = next(line for line in referee.stderr if line.startswith("So far"))
    assert re.fullmatch(r"So far +\S+ of 2.94  Elo .* pairs?\n", line)


def test_a_comparison_that_runs_out_of_matches_is_undecided():
    summary = report("compare builtin:careful builtin:random --matches 10")
    assert (summary["verdict"], summary["matches"]) == ("undecided", 10)


def play_shards(*flags):
    for index in range(3):
        play(BUILTIN, f"--shard {index}/3", *flags, out=f"s{index}")


@pytest.mark.parametrize(
    "flags",
    [f"--matches 6000 {SINGLE}", "--paired --seats 3", "--format gauntlet --paired --matches 2"],
)
def test_three_merged_shards_are_the_whole_run_and_a_repeat_counts_once(flags):
    play_shards(flags)
    merged = report("merge s2 s0 s1 s0 --out merged")
    assert results(merged) == results(play(BUILTIN, flags))
    assert report("verify merged --seal", merged["seal"])["complete"]


def test_merge_refuses_missing_foreign_and_unfinished_shards():
    play_shards()
    assert "missing shards: 0/3, 2/3" in unoref("merge s1 --out m", status=2).stderr
    play(BUILTIN, "--shard 2/3 --rules party", out="party")
    assert "they differ in rules" in unoref("merge s0 s1 party --out m", status=2).stderr
    os.truncate("s2/run.unolog", Path("s2/run.unolog").stat().st_size - 1)
    assert "unoref resume s2" in unoref("merge s0 s1 s2 --out m", status=2).stderr
    assert not Path("m").exists()


def test_a_file_saved_on_windows_equals_its_flags_and_a_flag_wins():
    Path("contest/bot").mkdir(parents=True)
    Path("contest/bot/agent.toml").write_text("run = 'unoref agent careful'")
    text = """\ufeff
        Agent = ["bot", "builtin:Random"]
        format = "Round_Robin"
        rules = "PARTY"
        move_time = "2 S"
        paired = True
        matches = 1000
        seed = 42
        out = "here"
        [Rule]
        Stacking = "Draw-Two"
        target = 1
        """
    Path("contest/t.toml").write_bytes(text.replace("\n", "\r\n").encode())
    summary = report("run contest/t.toml --matches 4 --rule target=100")
    flags = (
        "--rules party --rule stacking=draw_two --rule target=100 --paired --matches 4 --seed 42"
    )
    assert summary["digest"] == report("run", flags, BUILTIN[:4])["digest"]
    assert report("verify contest/here")["complete"]


@pytest.mark.parametrize("name", ["class-contest", "party"])
def test_the_example_files_run(name):
    shutil.copytree(ROOT / "docs/examples", "examples")
    unoref("secret examples/contest.secret")
    summary = report(f"run examples/{name}.toml --matches 4 --rule max_rounds=1")
    assert summary["complete"]
    assert not any(faults(summary).values())


def test_csv_has_the_summarys_rows_and_no_name_becomes_a_formula():
    summary = play(["--agent=-1-A1=builtin:careful", "--agent=Žofia=builtin:random"])
    text = unoref("standings run --csv").stdout
    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    assert text.startswith("\ufeff")
    assert [r["agent"] for r in rows] == ["'-1-A1", "Žofia"]
    assert float(rows[1]["rating_low"]) == row(summary, "Žofia")["rating_low"]
    assert list(rows[0]) == list(summary["standings"][0])


def test_the_commands_of_the_auditing_page_work():
    script = "\n".join(code_blocks("docs/auditing.md", "sh"))
    shutil.copytree(ROOT / "docs/examples", "docs/examples")
    output = subprocess.check_output(["sh", "-e", "-c", script], text=True)
    assert "Verified " in output
