"""A bot's files change while its run is unfinished."""

import os
import subprocess
from pathlib import Path

import pytest
from harness import (
    PATIENCE,
    SINGLE,
    UNOREF,
    agents,
    faults,
    kill_once_stored,
    misfit,
    report,
    snapshot,
    unoref,
    words,
)
from hosting import bot_folder

CRASHES_ONCE = misfit("stream-crash", 30).partition("cmd:")[2]
RUN = f"run --out run --matches 4 --move-time 10s {SINGLE}"


@pytest.fixture(autouse=True)
def _paced(monkeypatch):
    monkeypatch.setenv("DELAY", "200us")


def crashing_bot(change):
    """It makes the change once it has started, and later crashes."""
    bot_folder("bot", "sh bot.sh")
    Path("bot/bot.sh").write_text(f"[ -e ../done ] || {change}; cd ..; exec {CRASHES_ONCE}")
    Path("bot/weights").write_text("old")
    return agents("bot", "builtin:random")


@pytest.mark.parametrize(
    ("change", "said"), [("echo new >weights", "edited: weights"), ("rm weights", "gone: weights")]
)
def test_a_changed_bot_is_not_started_again_until_it_is_put_back(change, said):
    error = unoref(RUN, crashing_bot(change), status=3).stderr
    assert f"has changed since the run began ({said})" in error
    assert error.endswith("to go on: unoref resume run\n")
    assert said in unoref("resume run", status=2).stderr
    Path("bot/weights").write_text("old")
    assert faults(report("resume run")) == {"bot": 1, "random": 0}


@pytest.mark.parametrize(
    ("change", "said"),
    [("touch core", "new: core"), ("echo weights >.gitignore", "so not compared: weights")],
)
def test_a_file_that_is_new_or_newly_ignored_at_a_restart_is_named_and_stops_nothing(change, said):
    assert f"{said})\n" in unoref(RUN, crashing_bot(change)).stderr


def test_the_referees_own_output_in_a_bots_folder_is_no_change():
    command = [UNOREF, *words(RUN, crashing_bot("true"))]
    with open("bot/log.txt", "w") as log:
        subprocess.run(command, stdout=log, stderr=log, timeout=PATIENCE, check=True)
    assert "changed" not in Path("bot/log.txt").read_text()


def test_a_commands_script_that_is_edited_before_a_restart_is_named():
    Path("bot.sh").write_text(f"[ -e done ] || touch bot.sh; exec {CRASHES_ONCE}")
    errors = unoref(RUN, agents("cmd:sh bot.sh", "builtin:random")).stderr
    assert errors.count("names files that have changed: bot.sh\n") == 1


@pytest.mark.parametrize("earlier", [None, "is kept", "is removed"])
def test_resume_names_what_a_bot_wrote_and_takes_its_own_advice(earlier):
    bot_folder("bot", "echo x >>notes/diary; exec unoref agent random --delay $DELAY")
    Path("bot/notes").mkdir()
    if earlier:
        Path("bot/notes/diary").touch()
    kill_once_stored("run --out run --matches 40", agents("bot", "builtin:random"))
    if earlier == "is removed":
        Path("bot/notes/diary").unlink()
    error = unoref("resume run", status=2).stderr
    assert ": notes/diary)" in error
    assert f"name it in {Path.cwd()}/bot/.gitignore" in error
    Path("bot/.gitignore").write_text("notes/")
    os.environ["DELAY"] = "0s"
    assert ("now names them: notes/diary" in unoref("resume run").stderr) == bool(earlier)


def test_a_run_without_its_list_of_files_still_knows_whether_they_changed():
    bot_folder("bot", "unoref agent random --delay $DELAY")
    kill_once_stored("run --out run --matches 40", agents("bot", "builtin:random"))
    Path("run/agents/bot.files").unlink()
    Path("bot/diary").touch()
    assert ".gitignore" not in unoref("resume run", status=2).stderr
    Path("bot/diary").unlink()
    os.environ["DELAY"] = "0s"
    assert report("resume run")["complete"]


def test_resume_refuses_a_changed_bot_or_option_but_not_ignored_files():
    files = {
        "agent.toml": 'run = "unoref agent random --delay $DELAY"',
        ".gitignore": "\ufeff# notes\r\n*.log\r\n!kept.log\r\n/cache/\r\ndocs/**/draft\r\n",
        "src/.gitignore": "*.o",
        "src/bot.c": "1",
    }

    def write(name, text):
        Path("bot", name).parent.mkdir(parents=True, exist_ok=True)
        Path("bot", name).write_text(text)

    for name, text in files.items():
        write(name, text)
    kill_once_stored("run --out run --matches 100", agents("bot", "builtin:random"))
    before = snapshot("run")
    for name in ["src/new.c", "kept.log", "src/cache/x", "bot.o", "draft"]:
        write(name, "new")
        error = unoref("resume run", status=2).stderr
        assert f"agent bot has changed since the run began (new: {name})" in error
        Path("bot", name).unlink()
    assert "unknown flag '--move-time'" in unoref("resume run --move-time 2s", status=2).stderr
    assert snapshot("run") == before

    for name in ["src/a.log", "cache/x", "src/bot.o", "docs/a/b/draft", "__pycache__/x", ".git/x"]:
        write(name, "ignored")
    os.environ["DELAY"] = "0s"
    os.chdir("run")
    assert report("resume .")["complete"]
