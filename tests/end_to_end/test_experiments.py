"""Revisions, parameters, larger comparisons, common deals and tuning."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import (
    ROOT,
    SINGLE,
    agents,
    code_blocks,
    keeps,
    kill_once_stored,
    play,
    report,
    results,
    row,
    started,
    unoref,
    wait_for,
)

DECLARED = """
[parameters]
bot = "random"
hold = { default = 0.5, min = 0, max = 1 }
depth = { default = 3, min = 1, max = 8 }
loud = false
"""
# It starts in a moment, and plays well only with `hold` from 0.1 to 0.4.
QUICK = """
run = "case $UNOREF_PARAMETER_HOLD in 0.[123]*) b=careful;; *) b=random;; esac; unoref agent $b"
[parameters]
hold = { default = 0.9, min = 0, max = 1 }
"""


def folder(manifest, path="bot"):
    Path(path).mkdir(parents=True, exist_ok=True)
    Path(path, "agent.toml").write_text(manifest)


def git(*words):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    done = subprocess.run(["git", "-C", "repo", *identity, *words], check=True, capture_output=True)
    return done.stdout.decode().strip()


def commit(run, path="repo/bots/mine"):
    folder(f'build = "echo >>built"\nrun = "{run}"\n{DECLARED}', path)
    Path(path, ".gitignore").write_text("built\n")
    git("init", "-q")
    git("add", "-A")
    git("commit", "-qm", run)
    return git("rev-parse", "HEAD")


def copies():
    return list(Path("cache/unoref/revisions").glob("*/files"))


@pytest.mark.parametrize(("path", "flags"), [("repo", ""), ("repo/bots/my bot", "--sandbox")])
def test_a_folder_is_compared_with_its_last_revision(path, flags, monkeypatch):
    old = commit("unoref agent random", path)
    commit("unoref agent careful", path)
    monkeypatch.chdir(path)
    summary = report("compare . .@HEAD~1 --seed test --elo1 60", flags)
    name = Path(path).name.replace(" ", "-")
    assert summary["verdict"] == "better"
    assert [(each["agent"], each["commit"]) for each in summary["standings"]] == [
        (name, ""),
        (f"{name}-{old[:7]}", old),
    ]
    assert not subprocess.check_output(["git", "status", "--porcelain", "--untracked-files=no"])


def test_a_revision_resumes_as_its_commit_after_the_branch_has_moved_and_the_cache_is_gone():
    first = commit("unoref agent careful --delay 200us")
    field = [*agents("old=repo/bots/mine@HEAD", "builtin:random"), "--matches", "100"]
    whole = play(field, SINGLE, out="whole")
    kill_once_stored("run --seed test --out run --concurrency 1", field, SINGLE)
    assert not report("standings run")["complete"]
    commit("unoref agent random")
    shutil.rmtree("cache")
    resumed = report("resume run")
    assert results(resumed) == results(whole)
    assert row(resumed, "old")["commit"] == first


def test_a_revision_is_built_once_and_its_files_are_put_back():
    Path("repo/bots/mine").mkdir(parents=True)
    Path("repo/bots/mine/which").write_text("careful")
    Path("repo/.gitattributes").write_text("which export-ignore\n")
    commit("unoref agent $(cat which)")
    field = agents("repo/bots/mine@HEAD", "repo/bots/mine@HEAD,depth=4")
    digest = play(field, "--matches 2", out="first")["digest"]
    (copy,) = copies()
    (copy / "which").write_text("random")
    assert play(field, "--matches 2", out="second")["digest"] == digest
    assert (copy / "built").read_text() == "\n"

    os.utime(copy.parent, (0, 0))
    commit("unoref agent random")
    unoref("run --dry-run", field)
    assert len(copies()) == 1
    assert not copy.exists()


def test_a_revision_that_cannot_be_had_says_why(tmp_path):
    def refusal(spec, status=2, **environment):
        command = ["run --dry-run", agents(spec, "builtin:random")]
        return unoref(*command, status=status, env=os.environ | environment).stderr

    folder('run = "unoref agent random"')
    assert "is in no git repository" in refusal("bot@HEAD")
    commit("unoref agent random")
    folder('run = "unoref agent random"', "repo/new")
    assert "has no agent.toml in" in refusal("repo/new@HEAD")
    for revision in ("HEAD~1", "--all", "", "^HEAD", "HEAD; touch oops"):
        assert "has no revision" in refusal(f"repo/bots/mine@{revision}")
    assert not list(tmp_path.rglob("oops"))
    assert "needs git" in refusal("repo/bots/mine@HEAD", status=3, PATH=str(tmp_path))
    assert "for a server's agent add --server" in refusal("bot@3")
    git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},bots/mine/library")
    git("commit", "-qm", "A submodule")
    assert "has a submodule" in refusal("repo/bots/mine@HEAD")


def test_with_a_server_set_only_a_version_number_is_the_servers():
    commit("unoref agent random", "repo")
    environment = os.environ | {"UNOREF_SERVER": "no address"}
    for spec in ("repo@HEAD", "repo,depth=2"):
        unoref("run --dry-run", agents(spec, "builtin:random"), env=environment)
    done = unoref("run --dry-run", agents("repo@3", "builtin:random"), env=environment, status=2)
    assert "no address" in done.stderr


def test_a_folders_own_name_may_look_like_a_revision_or_a_parameter():
    for path in ("bot", "bot@HEAD", "bot,v2"):
        folder(QUICK, path)
    plan = report("run --dry-run", agents("bot@HEAD", "bot,v2", "bot,v2,hold=0.25"))
    assert plan["agents"] == ["bot-HEAD", "bot-v2", "bot-v2-hold-0.25"]


@pytest.mark.parametrize("flags", ["", "--sandbox"])
def test_parameters_reach_the_bot_but_not_its_one_build_and_the_log_records_them(flags):
    folder(
        "build = 'echo \"[$UNOREF_PARAMETERS]\" >>built'\n"
        "run = 'env | grep ^UNOREF_PARAMETER | sort; unoref agent $UNOREF_PARAMETER_BOT'" + DECLARED
    )
    given = "given=bot,Bot=careful, hold = 0.1234567890,LOUD=True"
    summary = play(agents("bot", "bot,depth=8", given), "--matches 2", flags)
    assert {each["agent"]: each["parameters"] for each in summary["standings"]} == {
        "bot": "bot=random,hold=0.5,depth=3,loud=false",
        "bot-depth-8": "bot=random,hold=0.5,depth=8,loud=false",
        "given": "bot=careful,hold=0.123456789,depth=3,loud=true",
    }
    assert set(Path("run/agents/given.log").read_text().split()) >= {
        "UNOREF_PARAMETERS=bot,hold,depth,loud",
        "UNOREF_PARAMETER_BOT=careful",
        "UNOREF_PARAMETER_DEPTH=3",
        "UNOREF_PARAMETER_HOLD=0.123456789",
        "UNOREF_PARAMETER_LOUD=true",
    }
    assert Path("bot/built").read_text() == "[]\n"
    failed = unoref("check bot,bot=nobody", flags, status=2)
    assert "UNOREF_PARAMETER_BOT=nobody" in failed.stderr


@pytest.mark.parametrize(
    ("declared", "spec", "message"),
    [
        (DECLARED, "bot,hodl=1", "unknown parameter 'hodl'; did you mean 'hold'?"),
        (DECLARED, "bot,hold=2", "parameter hold: '2' is not from 0 to 1"),
        (DECLARED, "bot,hold=nan", "'nan' is not a number"),
        (DECLARED, "bot,hold=0,5", "'5' is not NAME=VALUE"),
        (DECLARED, "bot,depth=2.5", "'2.5' is not a whole number"),
        (DECLARED, "bot,depth=2,depth=3", "depth is given twice"),
        (DECLARED, "bot,loud=very", "neither true nor false"),
        (DECLARED, "bto,hold=1", "there is no folder 'bto'"),
        ("", "bot,hold=1", "declares no [parameters]"),
        ("parameters = 3", "bot", "agent.toml:2: parameters must be a table"),
        ("[parameters]\n'a b' = 1", "bot", "agent.toml:3: parameter 'a b': a parameter's name"),
        ("[parameters]\na = 1\nA = 2", "bot", "'A' is declared twice"),
        ("[parameters]\na = [0, 1]", "bot", "or a range such as"),
        ("[parameters]\na = { min = 0, max = 1 }", "bot", "it needs all three"),
        ("[parameters]\na = { defualt = 0 }", "bot", "did you mean 'default'?"),
        ("[parameters]\na = { default = 1, min = 1, max = 1 }", "bot", "min must be less"),
        ("[parameters]\na = { default = 3, min = 0, max = 1 }", "bot", "'3' is not from 0 to 1"),
    ],
)
def test_a_wrong_parameter_is_refused_with_its_cause(declared, spec, message):
    folder(f'run = "unoref agent random"\n{declared}')
    assert message in unoref("compare builtin:random", [spec], status=2).stderr


def test_python_reads_a_parameter_as_its_defaults_type():
    def read(call, status=0, **variables):
        Path("read.py").write_text(f"import unoref\nprint(repr(unoref.parameter({call})))")
        done = unoref("sdk python run read.py", status=status, env=os.environ | variables)
        return (done.stdout + done.stderr).strip()

    assert read("'hold', 0.5") == "0.5"
    assert read("'hold', 0.5", UNOREF_PARAMETER_HOLD="1") == "1.0"
    assert read("'loud', True", UNOREF_PARAMETER_LOUD="false") == "False"
    assert "of type int" in read("'hold', 1", status=1, UNOREF_PARAMETER_HOLD="0.5")
    assert "it has hold" in read("'hodl', 0.5", status=1, UNOREF_PARAMETERS="hold")


def test_a_comparison_takes_any_number_of_seats():
    better = report("compare builtin:careful builtin:random --seats 4 --seed test --elo1 40")
    assert better["verdict"] == "better"
    names = {each["agent"] for each in better["standings"]}
    assert names == {"careful", "random", "other-1", "other-2"}
    assert report("verify runs/latest")["digest"] == better["digest"]
    same = report(
        "compare builtin:careful builtin:careful --seats 10 --others builtin:random", SINGLE
    )
    assert (same["verdict"], same["pairs"], same["lead"]) == ("not_better", 102, 0)


@pytest.mark.parametrize("seats", [2, 3])
def test_with_common_deals_equal_candidates_get_equal_results_and_shards_merge(seats):
    field = agents(*["builtin:random"] * (seats - 1), "a=builtin:careful", "b=builtin:careful")
    flags = [*field, *f"--format gauntlet --common-deals --seats {seats} --matches 60".split()]
    summary = play(flags)
    a, b = row(summary, "a"), row(summary, "b")
    assert a["matches"] == 60
    assert a | {"agent": "b"} == b
    for index in range(2):
        play(flags, f"--shard {index}/2", out=f"part{index}")
    assert report("merge part0 part1 --out whole")["digest"] == summary["digest"]


def without_time(result):
    return result | {"seconds": None}


def test_tune_finds_the_good_values_and_an_interruption_changes_nothing(monkeypatch):
    folder(QUICK)
    monkeypatch.chdir("bot")
    command = "tune . --seed test --matches 6000 --rule target=200"
    whole = report(command, "--out ../whole")
    assert 0.1 <= whole["parameters"]["hold"] < 0.4
    assert whole["verdict"] == "better"
    assert 0 < whole["gain_low"] < whole["gain"] < whole["gain_high"]
    assert whole["spec"] == f".,hold={whole['parameters']['hold']}"
    assert report("verify ../whole/confirmation")["digest"] == whole["confirmation"]["digest"]
    runs = [report("standings", [log.parent]) for log in Path("../whole").glob("*/run.unolog")]
    assert len({run["commitment"] for run in runs}) == whole["steps"] + 1 == 4
    assert sum(run["matches"] for run in runs) == whole["matches"]

    with started(command, "--out part") as tuning:
        wait_for(Path("part/step-02").exists)
        tuning.send_signal(signal.SIGINT)
        assert tuning.wait() == 130
        assert tuning.stderr.read().endswith("to go on: unoref resume part\n")
    with started("resume part"):
        wait_for(Path("part/step-03/matches-00000.unolog").exists)
    folder(QUICK + "# Edited", ".")
    assert "edited: agent.toml" in unoref("resume part", status=2).stderr
    folder(QUICK, ".")
    assert without_time(report("resume part")) == without_time(whole)
    assert "The tuned values are better than the defaults." in unoref("resume part").stdout
    assert "this is a tuning" in unoref("standings part", status=2).stderr


def test_tune_keeps_given_parameters_still_and_finds_no_gain_where_there_is_none():
    folder(f'run = "unoref agent $UNOREF_PARAMETER_BOT"\n{DECLARED}')
    result = report("tune bot,hold=0.25 --matches 1 --seats 3 --against builtin:random", SINGLE)
    assert list(result["parameters"]) == ["depth"]
    assert result["parameters"]["depth"] in range(1, 9)
    assert (result["verdict"], result["gain"]) == ("undecided", 0)
    assert "hold=0.25," in row(report("standings runs/latest/step-01"), "candidate-1")["parameters"]


def test_a_tuning_that_cannot_begin_says_why_and_leaves_nothing():
    folder(f'run = "exit 7"\n{DECLARED}')
    assert "hold=0." in unoref("tune bot", status=2).stderr
    for spec in ("bot,hold=1,depth=1", "builtin:random"):
        assert "nothing to tune" in unoref("tune", spec, status=2).stderr
    assert os.listdir() == ["bot"]


def test_the_manuals_bot_takes_its_parameters():
    folder(code_blocks("docs/experiments.md", "toml")[0], "mybot")
    Path("mybot/bot.py").write_text(code_blocks("docs/experiments.md", "python")[0])
    summary = play(agents("mybot,hold=0", "mybot,hold=1"), "--matches 2")
    assert [each["illegal"] + each["forfeits"] for each in summary["standings"]] == [0, 0]


@pytest.mark.parametrize("sample", ["tuning-1", "comparison-four-seats"])
def test_stored_experiments_open_whole(sample):
    shutil.copytree(ROOT / "tests/formats" / sample, "run")
    assert keeps(report("resume run"), json.loads(Path("run/standings.json").read_text()))
