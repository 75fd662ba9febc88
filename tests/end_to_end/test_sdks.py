"""What every SDK does alike."""

import os
import shutil
import socket
import subprocess
import tomllib
from pathlib import Path

import pytest
from harness import (
    LANGUAGES,
    PATIENCE,
    ROOT,
    agents,
    decisions,
    faults,
    misfit,
    play,
    report,
    row,
    unoref,
    without_conda,
)

FILES = {
    "python": "bot.py",
    "typescript": "bot.ts",
    "go": "bot.go",
    "java": "MyBot.java",
    "cpp": "bot.cc",
}
PARTY = "--rules party --seats 3 --matches 12"
OPPONENTS = agents("builtin:careful", "builtin:random")

every_language = pytest.mark.parametrize("language", LANGUAGES)
# C++ has no tracebacks, and tests/agents_sdk/sdk_test.cc tries the rest on it.
probed_languages = pytest.mark.parametrize("language", LANGUAGES[:-1])


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """The folder of a language's template or probe, which is made and built only once."""
    home = tmp_path_factory.mktemp("bots é 's")

    def folder(language, probe=False):
        path = home / f"{language}-{probe}" / "mybot"
        if not path.exists():
            assert unoref("new", language, [path]).stderr == ""
            if probe:
                shutil.copy(ROOT / "tests/agents_sdk/probes" / FILES[language], path)
        return path

    return folder


def edited(made, language, old, new):
    shutil.copytree(made(language), "mybot", symlinks=True)
    source = Path("mybot", FILES[language])
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new, 1))


@every_language
def test_a_new_bot_passes_the_check_and_is_built_once(made, language):
    checked = report("check", [made(language)])
    assert (checked["ok"], checked["problems"], checked["warnings"]) == (True, [], [])
    assert "Building" not in unoref("run --matches 2", agents(made(language)), OPPONENTS).stderr


@every_language
def test_the_same_strategy_gives_the_same_digest_with_no_fault(made, language):
    summary = play(PARTY, agents(made(language)), OPPONENTS)
    assert set(faults(summary).values()) == {0}
    assert row(summary, "mybot")["think_ms_median"] > 0
    no_sdk = play(PARTY, agents(misfit("template")), OPPONENTS, out="no-sdk")
    assert summary["digest"] == no_sdk["digest"]


@probed_languages
def test_each_match_has_its_own_object_and_reads_cards_as_replays_do(made, language):
    summary = play(PARTY, "--rule hand_size=9", agents(made(language, probe=True)), OPPONENTS)
    for match in (1, 2, summary["matches"]):
        for count, step in enumerate(decisions("run", match, "mybot"), 1):
            points = sum(
                50 if card[0] == "W" else int(card[1]) if card[1].isdigit() else 20
                for card in step["hand"].split()
            )
            assert step["note"] == f"{count}|{step['answer']}|{step['hand']}|{points}|9"
    assert Path("run/agents/mybot.log").read_text().count("match over\n") >= summary["matches"] - 1


@probed_languages
def test_an_exception_costs_one_decision_and_reaches_the_terminal(made, language, monkeypatch):
    monkeypatch.setenv("PROBE", "throw")
    bot = made(language, probe=True)
    run = unoref("run --out run --matches 2 --fault-limit 9999", agents(bot, "builtin:random"))
    steps = decisions("run", 1, "mybot")
    failed = [step for step in steps if step["answer"] == "illegal"]
    assert 0 < len(failed) < len(steps) / 4
    assert all("probe failed on purpose" in step["note"] for step in failed)
    for terminal in (run.stderr, unoref("check", [bot], status=1).stdout):
        for text in ("probe failed on purpose", "explode", FILES[language]):
            assert text in terminal
        assert "UNKNOWN" not in terminal


@probed_languages
def test_returning_nothing_is_explained(made, language, monkeypatch):
    monkeypatch.setenv("PROBE", "nothing")
    (problem,) = report("check", [made(language, probe=True)], status=1)["problems"]
    assert problem["note"].startswith("decide threw an exception")


@probed_languages
def test_a_long_note_is_cut_between_characters(made, language, monkeypatch):
    monkeypatch.setenv("PROBE", "note")
    play("--matches 2", agents(made(language, probe=True), "builtin:random"))
    assert {step["note"] for step in decisions("run", 1, "mybot")} == {"x" + "é" * 127}


@probed_languages
def test_a_slow_decision_holds_back_no_other_answer(made, language, monkeypatch):
    monkeypatch.setenv("PROBE", "stall")
    flags = "--matches 200 --concurrency 200 --move-time 400ms"
    summary = play(flags, agents(made(language, probe=True), "builtin:random"))
    assert faults(summary)["mybot"] == 1
    (match,) = report("matches run --faults")["matches"]
    (late,) = (s for s in decisions("run", match["match"], "mybot") if s["answer"] == "timeout")
    assert f"stalling on {late['hand']}\n" in Path("run/agents/mybot.log").read_text()


MISTAKES = [
    ("python", "if not plays:", "if not plays", "SyntaxError"),
    ("python", "import unoref", "import absent", "No module named 'absent'"),
    ("typescript", "const honest", "const honest honest", "error TS1005"),
    ("typescript", '"unoref"', '"absent"', "Cannot find module 'absent'"),
    ("go", "func main()", "func main(", "syntax error"),
    ("go", '"unoref"', '"absent"', "absent"),
    ("java", "class MyBot", "clas MyBot", "error: class"),
    ("java", "import unoref.sdk.Answer", "import absent.Answer", "absent does not exist"),
    ("cpp", "return *honest[0];", "return *honest[0]", "error: expected"),
    ("cpp", "<vector>", "<absent>", "absent: No such file"),
]


@pytest.mark.parametrize(
    ("language", "old", "new", "message"), [each for each in MISTAKES if each[0] in LANGUAGES]
)
def test_a_bot_that_cannot_start_shows_its_own_error(made, language, old, new, message):
    edited(made, language, old, new)
    for command in ("check mybot", "run --agent mybot --agent builtin:random"):
        error = unoref(command, status=2).stderr
        assert message in error
        assert FILES[language] in error


@every_language
def test_a_bot_says_why_it_cannot_listen(made, language):
    unoref("run --matches 2", agents(made(language), "builtin:random"))
    command = tomllib.loads((made(language) / "agent.toml").read_text())["run"]

    def start(**more):
        options = {"cwd": made(language), "capture_output": True, "text": True, "timeout": PATIENCE}
        done = subprocess.run(command, shell=True, env=os.environ | more, **options)
        return done.returncode, done.stderr

    status, error = start()
    assert (status, "UNOREF_ADDRESS" in error) == (2, True)
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        status, error = start(UNOREF_ADDRESS=f"127.0.0.1:{taken.getsockname()[1]}")
    assert (status, "cannot listen" in error) == (3, True)


@pytest.mark.parametrize(
    ("language", "package"),
    [
        ("python", "python3-grpcio"),
        ("typescript", "nodejs"),
        ("go", "golang-go"),
        ("java", "default-jdk-headless"),
        ("cpp", "g++"),
    ],
)
def test_a_missing_toolchain_is_named(language, package):
    Path("bin").mkdir()
    Path("bin/dirname").symlink_to(shutil.which("dirname"))
    # Every Python imports this first, and then has no packages.
    Path("sitecustomize.py").write_text("import sys\nsys.path[:] = sys.path[:4]\n")
    bare = {"PATH": str(Path("bin").resolve()), "PYTHONPATH": os.getcwd()}
    program = without_conda("prefix")
    error = unoref("new", language, "mybot", program=program, env=bare).stderr
    assert f"sudo apt install {package}" in error
    assert Path("mybot", FILES[language]).exists()
    assert package in unoref("check mybot", program=program, env=bare, status=2).stderr
