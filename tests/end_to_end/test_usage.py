"""Wrong input gets exit 2 and one clear message, before anything is written."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from harness import BUILD, ROOT, agents, background, code_blocks, http, misfit, report, unoref

TWO = "run --agent builtin:random --agent builtin:careful"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("runn", "did you mean 'run'?"),
        ("run", "needs at least 2 agents, not 0"),
        (f"{TWO} --seats 3", "needs at least 3 agents, not 2"),
        (f"{TWO} --seats 11", "--seats: '11' is not a whole number from 2 to 10"),
        (f"{TWO} --seats", "--seats needs a value"),
        (f"{TWO} -matches 5", "did you mean '--matches'?"),
        (f"{TWO} --matchs 5", "did you mean '--matches'?"),
        (f"{TWO} --move_time 1s", "did you mean '--move-time'?"),
        (f"{TWO} --matches 0", "--matches: '0'"),
        (f"{TWO} --matches 99999999999", "--matches: '99999999999'"),
        (f"{TWO} --agent builtin:random --matches 100000000", "the limit is 100,000,000"),
        (f"{TWO} --move-time 5", "--move-time: '5' is not a duration; give a number with a unit"),
        (f"{TWO} --move-time 0s", "too short"),
        (f"{TWO} --start-time inf", "longer than the limit"),
        (f"{TWO} --rules crazy", "choose from: classic, official, party"),
        (f"{TWO} --rule stackin=off", "did you mean 'stacking'?"),
        (f"{TWO} --rule hand_size=11", "--rule: hand_size: '11'"),
        (f"{TWO} --rule cut", "not KEY=VALUE"),
        (f"{TWO} --format league", "--format: unknown format"),
        (f"{TWO} --stages 3", "only for --format swiss"),
        (f"{TWO} --shard 0/2", "add --seed or --secret-file"),
        (f"{TWO} --shard 2/2 --seed x", "--shard: '2' is not a whole number from 0 to 1"),
        (f"{TWO} --shard 0/2 --seed x --format swiss", "cannot split swiss"),
        (f"{TWO} --seed x --secret-file y", "give only one"),
        (f"{TWO} --secret-file y", "cannot read y: No such file or directory; make one with"),
        (f"{TWO} --agent a/b=builtin:random", "its NAME may not have"),
        (f"{TWO} --secret-file /dev/zero", "larger than the limit"),
        (f"{TWO} --concurrency 0", "--concurrency"),
        (f"{TWO} --out ..", "not an empty folder"),
        (f"{TWO} a.toml b.toml", "unexpected argument 'b.toml'"),
        (f"{TWO} --agent builtin:carful", "did you mean 'careful'?"),
        (f"{TWO} --agent random", "did you mean 'builtin:random'?"),
        (f"{TWO} --agent nowhere", "or for a server's agent add --server"),
        (f"{TWO} --agent .", "agent.toml"),
        (f"{TWO} --agent cmd:", "needs a command"),
        (f"{TWO} --agent localhost:70000", "the port"),
        (f"{TWO} --agent http://localhost:1", "is not HOST:PORT"),
        (f"{TWO} --agent unix:/{'x' * 200}", "1 to 107 bytes"),
        (f"{TWO} --agent unix:a --agent unix:./a", "one process may not hold two seats"),
        (f"{TWO} --agent <b>\x1b=builtin:random", "'<b>\\x1b' cannot be an agent's name"),
        (f"{TWO} --agent {'é' * 33}=builtin:random", "up to 32"),
        (f"{TWO} --agent a=builtin:random --agent a=builtin:random", "two agents are named 'a'"),
        ("compare builtin:random", "OLD is required"),
        ("compare builtin:random builtin:random --others builtin:random", "leaves 0 seats"),
        (f"{TWO} --common-deals", "only for --format gauntlet"),
        ("agent random --listen 127.0.0.1:0 --delay -1s", "--delay: '-1s' is not a duration"),
        ("compare builtin:random builtin:random --elo0 10", "--elo0 must be less than --elo1"),
        ("compare builtin:random builtin:random --elo1 nan", "--elo1: 'nan'"),
        ("verify nowhere", "cannot open the run folder nowhere"),
        ("verify . --seal 12", "--seal: expected 64 hexadecimal digits"),
        ("replay .", "--match is required"),
        ("replay . --match 1 --ask builtin:random", "--ask needs --seat"),
        ("replay . --match 1 --debug", "only with --ask"),
        ("replay . --match 1 --start-time 1s", "only with --ask"),
        ("replay . --match 1 --seat 0 --agent a", "only one of --seat and --agent"),
        ("replay . --match 1 --cases --agent a", "--cases shows every card"),
        ("replay . --match 1 --html x --round 1", "--html saves the whole match"),
        ("compare builtin:random nowhere", "is no folder, and no other SPEC"),
        ("replay . --match 1 --html x --cases", "only one of"),
        ("view .", "not a run folder"),
        ("view . --http nowhere", "--http: 'nowhere' is not HOST:PORT"),
        ("matches . --lost", "--lost needs --agent"),
        ("matches .", "not a run folder"),
        ("dataset .", "not a run folder"),
        ("serve", "--data DIR is required"),
        ("serve --data d --tls-cert c", "go together"),
        ("list", "give --server HOST:PORT, or set UNOREF_SERVER"),
        ("list --server http://localhost:1", "--server: 'http://localhost:1' is not HOST:PORT"),
        ("user remove x", "unknown verb 'remove'"),
        ("new pyton bot", "did you mean 'python'?"),
        ("new python ..", "not an empty folder"),
        ("check nowhere", "is no folder, and no other SPEC"),
        ("sdk rust build", "choose from: python, typescript, go, java, cpp"),
        ("judge nowhere", "cannot read nowhere"),
        ("agent random", "--listen"),
        ("agent genius --listen 127.0.0.1:0", "choose from: random, careful, search, expert"),
    ],
)
def test_a_wrong_command_line_gets_one_message_and_writes_nothing(command, message):
    done = unoref(command, status=2)
    assert message in done.stderr
    assert (done.stderr.count("\n"), done.stdout, os.listdir()) == (1, "", [])
    advice = done.stderr.partition("; ")[2]
    named = re.search(r"unoref (\w+)", advice)
    if flags := re.findall(r"--[a-z-]+\d?", advice):
        assert set(flags) <= flags_of(named[1] if named else command.split()[0])


def flags_of(command):
    text = unoref(command, "--help").stdout
    return set(re.findall(r"^  (?:-h,)?(--[\w-]+)", text, re.MULTILINE))


@pytest.mark.parametrize(
    ("command", "said", "status"),
    [
        (f"{TWO} --dry-run --matches 2 --matches 8", "twice; '8' replaces '2'", 0),
        (f"{TWO} --dry-run --paired --paired=no", "twice; 'false' replaces 'true'", 0),
        (f"{TWO} --dry-run --rule cut=true --rule Cut=false", "replaces 'cut=true'", 0),
        ("compare builtin:random builtin:random --dry-run --paired=false", "always paired", 0),
        ("replay . --match 1 --match 2", "--match is given twice", 2),
        ("user list ada", "The names have no effect", 2),
        ("user revoke ada --worker", "--worker has no effect", 2),
    ],
)
def test_no_flag_and_no_repeat_of_one_is_dropped_without_a_word(command, said, status):
    assert said in unoref(command, status=status).stderr


def test_the_later_of_two_values_counts_and_the_same_value_twice_needs_no_word():
    assert report(TWO, "--dry-run --matches 2 --matches 8")["matches"] == 8
    assert unoref(TWO, "--dry-run --matches 8 --matches 8").stderr == ""


def test_a_flag_that_another_overrules_is_named_but_a_files_key_is_not():
    Path("t.toml").write_text("start-time = '5s'")

    def named(*parts):
        return re.findall(r"(\S+) has no effect", unoref(TWO, "t.toml --dry-run", *parts).stderr)

    flags = "--debug --move-time 1s --concurrency 2 --strict"
    assert named(flags, "--agent cmd:bot") == ["--move-time", "--concurrency"]
    assert named("--move-time 1s --strict") == ["--move-time", "--strict"]


def test_every_command_in_the_programs_messages_has_the_flags_that_go_with_it():
    sources = [*ROOT.glob("referee/**/*.cc"), *ROOT.glob("replay/**/*.cc")]
    statements = [s for source in sources for s in source.read_text().split(";\n")]
    commands = re.findall(r"^  (\w+)  +[A-Z]", unoref("--help").stdout, re.MULTILINE)
    checked = 0
    for statement in statements:
        text = " ".join(re.findall(r'"((?:[^"\\]|\\.)*)"', statement))
        pattern = r"unoref ((?:contest +)?\w+)((?:(?!unoref|[`;,]|  [A-Z]).)*)"
        for command, rest in re.findall(pattern, text):
            if command.split()[0] in commands and (flags := re.findall(r"--[a-z-]+", rest)):
                assert set(flags) <= flags_of(command), text
                checked += 1
    assert checked >= 5


def test_the_commands_that_messages_suggest_work_as_they_stand():
    def follow(*parts, status=0):
        done = unoref(*parts, status=status)
        advice = re.findall(r"(?::|^ ) unoref (\w+ .*)", done.stdout + done.stderr, re.MULTILINE)
        assert advice
        for line in advice:
            unoref(shlex.split(line))

    follow(TWO, "--secret-file", ["my secret"], status=2)
    follow("new python", ["my bot"])
    field = agents(misfit("illegal"), "builtin:random")
    follow("run --matches 2 --secret-file", ["my secret", "--out", "my run"], field)
    follow("matches", ["my run"], "--agent misfit --lost")
    os.truncate("my run/run.unolog", Path("my run/run.unolog").stat().st_size - 1)
    shutil.copytree("my run", "again")
    follow("standings", ["my run"])
    follow(TWO, "--out again", status=2)


def test_agents_are_named_after_their_specs_and_numbered_if_that_repeats():
    specs = [
        "builtin:random",
        "random-1=builtin:careful",
        "BUILTIN:Random",
        "बॉट_二=builtin:random",
    ]
    specs += ["cmd:X=1 unoref agent careful --delay 0.1us"]
    names = {row["agent"] for row in report("run --matches 1", agents(*specs))["standings"]}
    assert names == {"random-1", "random-2", "random-3", "बॉट_二", "careful"}


def test_every_command_has_help_that_fits_a_terminal():
    listing = unoref("--help").stdout
    commands = re.findall(r"^  (\w+)  +[A-Z]", listing, re.MULTILINE)
    assert len(commands) == 35
    verbs = re.findall(r"^  (\w+)  +[A-Z]", unoref("contest --help").stdout, re.MULTILINE)
    assert len(verbs) == 17
    commands += [f"contest {verb}" for verb in verbs]
    for text in [listing] + [unoref(command, "--help").stdout for command in commands]:
        assert "Usage: unoref " in text
        assert max(map(len, text.splitlines())) <= 80
    assert unoref("help run").stdout == unoref("run --help").stdout


def test_every_released_command_keeps_its_flags():
    for line in (ROOT / "tests/formats/flags.txt").read_text().splitlines():
        command, *flags = line.split()
        assert set(flags) <= flags_of(command), command


def test_the_version_is_that_of_every_sdk():
    version = re.fullmatch(
        r"unoref (\S+) \(protocol 1, log 1, rules 1\)\n", unoref("--version").stdout
    )[1]
    for manifest in ("python/pyproject.toml", "typescript/package.json", "java/pom.xml"):
        assert version in (ROOT / "agents_sdk" / manifest).read_text()


def test_the_commands_of_the_readme_work():
    Path("build").symlink_to(BUILD)
    lines = [
        line.split("#")[0]
        for block in code_blocks("README.md", "sh")
        for line in block.splitlines()
    ]
    commands = [line.split() for line in lines if line.startswith("build/unoref")]
    assert [command[1] for command in commands] == ["new", "run", "verify", "view", "play"]
    for command in commands[:-2]:
        unoref(command[1:])
    with background([*commands[-2], "--http", "0"]) as view:
        assert http(view.stdout.readline().strip() + "/api/tournaments/local")["complete"]
    with background([*commands[-1], "--http", "0", "--json"]) as table:
        assert "token=" in json.loads(table.stdout.readline())["links"][0]


def test_judge_goes_on_after_a_bad_case_and_its_status_is_the_worst():
    good = '{"hands": ["R5 G7", "B1"], "discards": "R9", "expect": {"top": "R9"}}'
    wrong = good.replace('"top": "R9"', '"top": "R5"')
    Path("cases").write_bytes(f"\ufeff{good}\r\n\r\n{wrong}\r\n".encode())
    assert 'line 3: top is "R9"' in unoref("judge cases", status=1).stderr
    lines = unoref(
        "judge -", input=f"{wrong}\nnonsense\n{'x' * 9_000_000}\n{good}", status=2
    ).stdout
    states = [json.loads(line) for line in lines.splitlines()]
    assert [state.get("error", "")[:7] for state in states] == ["", "line 2:", "line 3:", ""]
    Path("wide").write_bytes(good.encode("utf-16"))
    assert "save it as UTF-8" in unoref("judge wide", status=2).stderr
    unoref("judge", [ROOT / "tests/rules/cases/named.jsonl"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("move-tim = '1s'", "unknown key 'move-tim'; did you mean 'move-time'?"),
        ("move-time = 5", "move-time: '5' is not a duration; give a number with a unit"),
        ("move-time = 1s", "with text and durations in quotes"),
        ("matches = '10'", "matches must be a number, without quotes"),
        ("matches = 1.5", "'1.5' is not a whole number"),
        ("paired = 'yes'", "paired must be true or false"),
        ("Agent = []", "agent is set twice"),
        ("[rules]", "the table of options is [rule]"),
        ("rule = { cutt = true }", "did you mean 'cut'?"),
        ("a" + ".a" * 100_000 + " = 1", "dots in one line"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_tournament_file_names_the_line_and_the_fix(line, message):
    Path("t.toml").write_text(f"agent = ['builtin:random', 'builtin:random']\n\n{line}\n")
    error = unoref("run t.toml", status=2).stderr
    assert error.startswith("unoref: t.toml:3: ")
    assert message in error
    assert os.listdir() == ["t.toml"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("re", "replay resume review"),
        ("run --mo", "--move-time"),
        ("run --paired --rules ", "classic official party"),
        ("run --seed --rules ", ""),
        ("run --agent ", ""),
        ("new ", "cpp go java python typescript"),
        ("new go ", ""),
        ("user --server HOST r", "revoke"),
        ("nothing --", ""),
    ],
)
def test_a_shell_is_offered_commands_flags_and_choices(typed, offered):
    lines = unoref("__complete", typed.split(" ")).stdout.splitlines()
    assert [line.split("\t")[0] for line in lines] == offered.split()
