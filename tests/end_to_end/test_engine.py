"""The engine from Python, and the templates that use it."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ROOT, agents, code_blocks, faults, play, report, row, unoref

LIBRARY = BUILD / "lib/unoref/libunoref_engine.so"


def python(source, **options):
    return unoref("sdk python run -c", [source], **options).stdout


def test_the_library_shows_only_its_c_interface_and_needs_no_protobuf():
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", "-j", LIBRARY], text=True)
    header = (ROOT / "agents_sdk/cpp/include/unoref/engine_c.h").read_text()
    assert "unoref_game_new" in symbols.split()
    assert all(f" {symbol}(" in header for symbol in symbols.split())
    needs = subprocess.check_output(["readelf", "-d", LIBRARY], text=True)
    assert "libsodium" in needs
    assert "protobuf" not in needs


def test_a_bot_is_told_at_home_what_it_is_told_in_a_tournament():
    told = """
import sys, unoref
def tell(thing):
    if isinstance(thing, unoref.Decision):
        thing = thing, thing.seed, thing.first_event, thing.events, thing.rules.cut
    else:
        thing.match_id = 0
    print("told", thing, flush=True)
def decide(decision):
    tell(decision)
    return decision.legal[0]
"""
    unoref("new python mybot")
    serve = "unoref.serve_batch(lambda batch: map(decide, batch), observe=tell)"
    Path("mybot/bot.py").write_text(told + serve)
    rules = "--rules party --rule max_rounds=2 --rule hand_size=3"
    play("--matches 2 --concurrency 1", rules, agents("mybot", "builtin:random"))
    seat = report("replay run --match 1")["agents"].index("mybot")
    at_home = f"""
from unoref import engine
game = engine.Game("party, max_rounds=2, hand_size=3", seed="test")
while True:
    while game.due is not None:
        game.apply(decide(game.decision()) if game.due == {seat} else game.ask("random"))
    tell(game.ending({seat}))
    if game.over:
        break
    game.deal()
"""
    expected = python(told + at_home).splitlines()
    log = Path("run/agents/mybot.log").read_text().splitlines()
    assert sum("Ending(" in line for line in expected) == 2
    assert [line for line in log if line.startswith("told")][: len(expected)] == expected


def test_a_batch_has_the_arrays_of_unoref_learning():
    python("""
import numpy as np
from unoref import engine, envs, learning
random, used = np.random.default_rng(0), set()
for rules, seats in (("party, target=90", 4), ("classic, max_rounds=2, max_turns=30", 2)):
    batch = envs.Batch(24, rules=rules, seats=seats)
    step = batch.reset("arrays")
    games = {row: engine.Game(rules, seats, seed="arrays", deal=row + 1) for row in range(24)}
    while games:
        actions = (step.masks * random.random(step.masks.shape)).argmax(axis=1)
        for row, game in list(games.items()):
            assert step.over[row] == game.over
            if game.over:
                ranks = np.array(games.pop(row).ranks)
                lead = np.sign(ranks - ranks[:, None]).sum(axis=1) / (seats - 1)
                assert np.allclose(step.rewards[row], lead)
                continue
            decision = game.decision()
            assert step.due[row] == game.due and not step.rewards[row].any()
            assert (step.vectors[row] == learning.view_vector(decision)).all()
            assert (step.masks[row] == learning.legal_mask(decision)).all()
            if step.masks[row, 64] and random.random() < 0.8:
                actions[row] = step.masks[row].argmax()
            used.add(int(actions[row]))
            assert game.apply(learning.legal_action(decision, actions[row])) == ""
            if game.due is None and not game.over:
                game.deal()
        step = batch.step(actions)
assert used >= {*range(60), 64, 65, 66, 67, 69}, used
""")


def test_values_cover_plays_of_several_cards_and_leave_other_threads_to_run():
    python("""
import threading
from unoref import engine
game = engine.Game("party", seed=1)
while len(game.legal()) == len(game.decision().legal):
    game.apply(game.ask("random"))
sampler = engine.Sampler(game.decision(), game.events(game.due))
assert sampler.informed and list(sampler.values(1)) == game.legal()
assert sampler.values(50, seed=1) == sampler.values(50, seed=1) != sampler.values(50, seed=2)

# Its playouts would take hours.
import os, sys
sys.setswitchinterval(1e3)
threading.Thread(target=sampler.values, args=[10**7], kwargs={"bot": "search"}).start()
os._exit(0)
""")


MISTAKES = {
    "engine.Game(seats=2**32 + 2)": "seats is 4294967298, not from 2 to 10",
    "engine.Game(seats=2**64 + 2)": "out of range",
    "engine.Game('party\\0x')": "has a NUL",
    "engine.Game(7)": "7 is not a string",
    "engine.Game('party, targt=5')": "did you mean 'target'",
    "game.view(2)": "seat is 2, not from 0 to 1",
    "game.view('0')": "cannot be interpreted as an integer",
    "game.apply(3)": "3 is not an Action",
    "game.ask(None)": "None is not a string",
    "pickle.dumps(game)": "cannot be pickled",
    "engine.Sampler(game)": "is not a Decision",
    "sampler.sample(-1)": "the seed -1 is not from 0",
    "sampler.values(0)": "playouts is 0",
    "sampler.values(1, answers=[])": "no answers",
    "envs.Batch(-1)": "games is -1",
    "envs.Batch(1, seats=3, opponents=['random'])": "a list of 2 opponents",
    "batch.step([64, 64])": "reset the batch first",
    "batch.reset(); batch.step([64])": "in the shape (2,), not int64 in the shape (1,)",
    "batch.step([0.5, 1])": "not float64",
    "batch.step([64, -1])": "game 1: the action is -1",
    "batch.games = 1; batch.step([64])": "games is 1, not 2",
}


def test_each_mistake_is_an_error_that_names_its_cause():
    script = """
import json, pickle, sys
from unoref import engine, envs
game, batch = engine.Game(), envs.Batch(2)
sampler = engine.Sampler(game.decision())
for code in json.load(sys.stdin):
    try:
        exec(code)
        print("no error")
    except (engine.EngineError, TypeError) as error:
        print(error)
"""
    errors = python(script, input=json.dumps(list(MISTAKES))).splitlines()
    for (code, cause), error in zip(MISTAKES.items(), errors, strict=True):
        assert cause in error, code


def test_the_rest_of_the_sdk_works_without_the_library():
    shutil.copytree(BUILD / "share/unoref/sdk/python/unoref", "unoref")
    assert python("import unoref.learning; print(unoref.__file__)").startswith(str(Path.cwd()))
    error = unoref("sdk python run -c", ["import unoref.engine"], status=1).stderr
    assert "ImportError: unoref's engine cannot be loaded" in error


def test_the_manuals_examples_run():
    search = code_blocks("docs/search.md", "python")
    batch = [c for c in code_blocks("docs/reinforcement-learning.md", "python") if "Batch" in c]
    assert (len(search), len(batch)) == (2, 1)
    python("\n".join(search + batch))
    Path("count.c").write_text(*code_blocks("docs/sdks/c.md", "c"))
    flags = f"-std=c99 -Wall -Werror -I{BUILD}/include -Wl,-rpath,{LIBRARY.parent}".split()
    subprocess.run(["cc", "count.c", LIBRARY, *flags], check=True)
    assert subprocess.check_output("./a.out", text=True).startswith("Seat ")


def test_a_template_that_a_language_lacks_is_refused_before_anything_is_made():
    error = unoref("new cpp mybot --template rl", status=2).stderr
    assert "--template: unknown cpp template 'rl'; choose from: basic, search" in error
    assert not Path("mybot").exists()


def beats_random(bot, flags):
    summary = play("--move-time 30s", flags, agents(bot, "builtin:random"))
    assert row(summary, bot)["wins"] >= 2 * row(summary, "random")["wins"]
    assert faults(summary)[bot] == 0


@pytest.mark.parametrize("language", ["python", "cpp"])
def test_the_search_template_beats_random_in_the_sandbox(language):
    unoref("new", language, "searcher --template search")
    (source,) = Path("searcher").glob("bot.*")
    source.write_text(source.read_text().replace(" = 1500", " = 200"))  # Playouts.
    beats_random("searcher", "--sandbox --matches 16 --rule target=200")


def test_the_rl_template_asks_to_be_trained_and_soon_beats_random():
    assert "run train.py" in unoref("new python learner --template rl").stdout
    assert "run train.py" in unoref("check learner", status=2).stderr
    unoref("sdk python run train.py --updates 50", cwd="learner")
    beats_random("learner", "--matches 40")


def test_a_short_training_already_beats_careful_and_writes_every_table():
    trainer = [BUILD / "referee/train_expert", ".", "6000"]
    progress = subprocess.run(trainer, capture_output=True, text=True, check=True).stderr
    assert float(re.findall(r"wins (\S+)%", progress)[-1]) > 51
    for table in (ROOT / "referee/game/bots").glob("*.inc"):
        assert Path(table.name).read_text().count(",") == table.read_text().count(",")
