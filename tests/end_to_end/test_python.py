"""What only the Python SDK has, and the tutorial."""

import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from harness import (
    PATIENCE,
    ROOT,
    SINGLE,
    agents,
    code_blocks,
    decisions,
    faults,
    play,
    report,
    unoref,
)


def bot(source):
    Path("mybot").mkdir()
    Path("mybot/agent.toml").write_text('run = "unoref sdk python run bot.py"')
    Path("mybot/bot.py").write_text(source)
    return agents("mybot", "builtin:random")


def python(source, **options):
    return unoref("sdk python run -c", [source], **options).stdout


def test_the_tutorial_leads_to_a_bot_that_beats_random():
    page = (ROOT / "docs/tutorial.md").read_text()
    output = ""
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            Path("mybot/bot.py").write_text(code)
        else:
            options = {"stdout": subprocess.PIPE, "text": True, "timeout": PATIENCE}
            output += subprocess.run(["sh", "-ec", code], check=True, **options).stdout
    assert "mybot is better than random." in output
    assert "mybot is better than old." in output
    assert "Warning" not in output
    assert "mybot answers differently in" in output

    flags = re.search(r"unoref replay first (.*)", page)[1]
    story = report("replay first", flags)
    assert story["match"] == report("matches first --agent mybot --lost")["matches"][0]["match"]
    black = [step for step in story["steps"] if step.get("answer", "").startswith("play W")]
    assert any(re.search("play [RGBY]", str(step["legal"])) for step in black)
    named = [(step["answer"].split(":")[1][0], step["hand"].split()) for step in black]
    assert any(all(card[0] != colour for card in hand) for colour, hand in named)
    (goal,) = re.findall(r"Try to beat `(\S+)`", page)
    assert play("--matches 20", agents("mybot", goal))["standings"][1]["agent"] == "mybot"


def test_the_python_that_an_author_chose_is_used_or_named_and_never_passed_over(monkeypatch):
    monkeypatch.delenv("PYTHON", raising=False)
    bot("import only_here, unoref\nunoref.serve(lambda decision: decision.legal[-1])")
    venv.create("mybot/.venv", symlinks=True)
    (packages,) = {p.resolve() for p in Path("mybot/.venv").glob("lib/python*/site-packages")}
    (packages / "only_here.py").touch()
    error = unoref("check mybot", status=2).stderr
    assert ".venv/bin/python, in the bot's folder, lacks grpcio" in error
    assert f"'{Path.cwd()}/mybot/.venv/bin/python' -m pip install grpcio protobuf" in error
    assert "only_here" not in error
    for python, said in ((packages.parents[2] / "bin/python", "lacks"), ("py9", "cannot")):
        error = unoref("sdk python check", status=3, env=os.environ | {"PYTHON": python}).stderr
        assert error.startswith(f"{python}, which $PYTHON names, {said}")
    (packages / "grpc.pth").write_text("\n".join(sys.path))
    unoref("sdk python run -c", ["import only_here, unoref"], cwd="mybot")


def test_the_references_bots_pass_the_check():
    sources = [code for code in code_blocks("docs/sdks/python.md", "python") if "serve" in code]
    assert len(sources) == 2
    for source in sources:
        bot(source)
        assert report("check mybot")["warnings"] == []
        shutil.rmtree("mybot")


def test_a_function_may_make_the_bots_and_a_class_is_not_taken_for_a_function():
    source = """import unoref
class Nth(unoref.Bot):
    def __init__(self, index): self.index = index
    def decide(self, decision): return unoref.Answer(decision.legal[self.index], None)
"""
    table = bot(source + "unoref.serve_bots(lambda: Nth(0))")
    assert set(faults(play("--matches 2", table)).values()) == {0}
    assert not any("note" in step for step in decisions("run", 1, "mybot"))
    Path("mybot/bot.py").write_text(source + "unoref.serve(Nth)")
    assert "use serve_bots(Nth)" in unoref("check mybot", status=2).stderr


def test_the_learned_example_beats_random():
    shutil.copytree(ROOT / "agents_sdk/python/example", "learned")
    summary = report("compare learned builtin:random --seed test --elo1 40")
    assert (summary["verdict"], faults(summary)["learned"]) == ("better", 0)


def test_a_batch_holds_many_matches_and_an_exception_in_it_costs_one_decision():
    table = bot("""
import unoref
def decide(batch):
    if any(d.seed % 64 == 0 for d in batch):
        raise ValueError("unlucky")
    return [(d.legal[0], f"{len(batch)} {len({d.match_id for d in batch})}") for d in batch]
unoref.serve_batch(decide, capacity=8)
""")
    play("--matches 20 --fault-limit 999", table)
    steps = decisions("run", 1, "mybot")
    sizes = [tuple(map(int, s["note"].split())) for s in steps if s["answer"] != "illegal"]
    assert 0.9 * len(steps) < len(sizes) < len(steps)
    assert all(size == matches for size, matches in sizes)
    assert 1 < max(sizes)[0] <= 8


def test_an_exception_that_costs_no_decision_is_shown_too():
    table = bot("""
import unoref
class Bot(unoref.Bot):
    def decide(self, decision):
        return decision.legal[0]
    def observe(self, ending):
        ending.no_such_field
unoref.serve_bots(Bot)
""")
    assert 'bot.py", line 7' in unoref("run --matches 2", table).stderr
    assert 'bot.py", line 7' in unoref("check mybot").stdout


def test_a_bot_that_exits_shows_its_last_words():
    table = bot("import sys, unoref\nunoref.serve(lambda decision: sys.exit('out of ideas'))")
    assert "it is retired" in unoref("run --matches 2", table).stderr
    assert "out of ideas" in Path("runs/latest/agents/mybot.log").read_text()


def test_a_breakpoint_stops_at_the_terminal_under_debug():
    table = bot("""
import unoref
stops = [1]
def decide(decision):
    if stops and stops.pop():
        breakpoint()
    return decision.legal[0]
unoref.serve(decide)
""")
    done = unoref("run --debug --matches 2", table, input="p len(decision.view.hand) * 111\nc\n")
    assert re.search(r"\(Pdb\) (777|888|999)", done.stderr)


def test_a_dataset_gives_the_same_arrays_as_play():
    fingerprint = """
import sys, zlib, unoref
from unoref import learning
def fingerprint(d):
    arrays = learning.view_vector(d).tobytes() + learning.legal_mask(d).tobytes()
    return str(zlib.crc32(arrays + repr((d.view, d.legal, [a.bluff for a in d.legal])).encode()))
"""
    table = bot(fingerprint + "unoref.serve(lambda d: (d.legal[d.seed % 2 - 1], fingerprint(d)))")
    play(
        "--rules party --seats 3 --matches 1 --rule max_turns=200 --rule max_rounds=9",
        table,
        agents("builtin:careful"),
    )
    lines = "\ufeff" + unoref("dataset run --agent mybot").stdout.replace("\n", "\r\n\r\n")
    script = fingerprint + "for e in learning.read_dataset(sys.stdin): print(fingerprint(e))"
    notes = [step["note"] for match in (1, 2, 3) for step in decisions("run", match, "mybot")]
    assert python(script, input=lines).split() == notes
    error = unoref("sdk python run -c", [script], input=lines[:-9], status=1).stderr
    assert f"line {2 * len(notes) - 1} is not from `unoref dataset`" in error


def test_the_numbering_and_the_vector_are_as_documented():
    script = """
import sys
from unoref import Action
from unoref.learning import *
assert all(action_number(Action.parse(str(a))) == n for n, a in enumerate(ACTIONS))
print([ACTIONS[n] for n in (0, 12, 13, 51, 52, 59, 60, *range(63, len(ACTIONS)))])
(e,) = read_dataset(sys.stdin)
print({n: int(value) for n, value in enumerate(view_vector(e)) if value})
print(legal_mask(e).nonzero()[0].tolist(), legal_action(e, 5))
"""
    line = """{"match": 1, "agent": "a", "prompt": "turn", "view": {"seat": 1, "hand": "R5 R5",
        "hand_sizes": [4, 2, 9], "discards": "G0 W", "colour": "R", "direction": -1, "pending": 0,
        "draw_pile_size": 91, "drawn": "", "turn": 1, "player": 2, "previous_colour": "G",
        "scores": [10, 20, 30], "round": 2, "turns": 5, "idle_turns": 0, "catchable": false,
        "challengeable": false, "forfeited": []}, "legal": ["play R5 uno", "draw"], "bluff": false,
        "answer": "draw", "faulted": false,  "round_end": {"winner": 0, "points": [7, 0, 0]},
        "match_end": {"scores": [500, 20, 30], "ranks": [1, 3, 2]}}"""
    assert python(script, input=line.replace("\n", "")).splitlines() == [
        "[play R0, play R+2, play G0, play Y+2, play W:R, play W+4:Y, colour R, colour Y, "
        "draw, pass, accept, challenge, catch, cut, catch cut]",
        "{5: 2, 67: 1, 106: 1, 160: 1, 162: 1, 167: 1, 171: 2, 172: 4, 173: 9, "
        "181: 20, 182: 10, 183: 30, 191: 3, 193: 91}",
        "[5, 64] play R5 uno",
    ]


def test_decide_and_observe_work_without_the_stream():
    bot("""
import unoref
class Bot(unoref.Bot):
    heard = 0
    def decide(self, decision):
        return decision.legal[-1], f"{self.heard} {decision.rules.stacking} {decision.events}"
    def observe(self, ending):
        self.heard += 1
unoref.serve_bots(Bot, address="127.0.0.1:0")
""")
    script = """
import subprocess, sys, grpc
from unoref._wire import MESSAGES as M
with subprocess.Popen([sys.executable, "mybot/bot.py"], stderr=subprocess.PIPE, text=True) as bot:
    channel = grpc.insecure_channel(bot.stderr.readline().split()[-1])
    def call(name, **fields):
        method = channel.unary_unary("/unoref.agent.v1.AgentService/" + name)
        request = M[name + "Request"](**fields).SerializeToString()
        return M[name + "Response"].FromString(method(request))
    try:
        call("Observe", match_id=7)
        draw, drew = M["Action"](kind=2), M["Event"](kind=7, seat=1, number=2, reason=4)
        answer = call("Decide", id=3, match_id=7, rules={"stacking": 2},
                      legal=[draw.SerializeToString()], events=[drew.SerializeToString()])
        print(answer.id, answer.action == draw.SerializeToString(), answer.note)
    finally:
        bot.kill()
"""
    assert python(script) == (
        "3 True 1 draw_two [Event(kind='drew', seat=1, cards=(), number=2, colour=None, "
        "reason='missed_uno', fault='')]\n"
    )


@pytest.mark.parametrize("flags", ["", "--strict"])
def test_a_python_bot_decides_on_its_main_thread_with_the_settings_that_it_made(flags):
    unoref("new python settled")
    Path("settled/bot.py").write_text(
        "import decimal, threading, unoref\n"
        "decimal.getcontext().prec = 7\n"
        "def decide(decision):\n"
        "    assert threading.current_thread() is threading.main_thread()\n"
        "    assert decimal.getcontext().prec == 7\n"
        "    return decision.legal[0]\n"
        "unoref.serve(decide)"
    )
    summary = play("--matches 2", SINGLE, flags, agents("settled", "builtin:random"))
    assert faults(summary)["settled"] == 0
