"""`unoref.envs` under Gymnasium, which only conda-forge has."""

import os

from harness import ROOT, code_blocks, unoref


def python(source):
    environment = os.environ | {"PYTHON": str(ROOT / "build/tools/bin/python")}
    return unoref("sdk python run -W error -c", [source], env=environment).stdout


def test_gymnasiums_checker_passes_without_a_warning():
    python("""
import gymnasium
from gymnasium.utils.env_checker import check_env
party = {"rules": "party", "seats": 3, "opponents": ["random", "careful"]}
for options in ({}, party):
    check_env(gymnasium.make("unoref.envs:Uno-v0", **options).unwrapped)
""")


def test_an_illegal_action_gets_the_referees_penalty_and_at_the_limit_forfeits():
    python("""
import gymnasium
env = gymnasium.make("unoref.envs:Uno-v0", rules="illegal_move_penalty=9, fault_limit=2")
before, info = env.reset(seed=1)
assert not info["action_mask"][68] and (env.unwrapped.action_masks() == info["action_mask"]).all()
after, reward, terminated, *_ = env.step(68)
assert after[171] >= before[171] + 9 and (reward, terminated) == (0, False)
assert env.step(68)[1:4] == (-1, True, False)
""")


def test_the_native_vector_env_steps_as_gymnasiums_own_does():
    python("""
import gymnasium, numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics
native = gymnasium.make_vec("unoref.envs:Uno-v0", 1, seats=3)
plain = gymnasium.make_vec("unoref.envs:Uno-v0", 1, "sync", seats=3)
assert type(native).__name__ == "UnoVectorEnv"
assert native.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
assert native.observation_space == plain.observation_space
assert native.action_space == plain.action_space
for seed in range(5):
    ours, theirs, over = native.reset(seed=seed), plain.reset(seed=seed), False
    while not over:
        actions = native.action_masks().argmax(axis=1)
        ours, theirs = native.step(actions), plain.step(actions)
        np.testing.assert_equal(ours, theirs)
        over = ours[2][0]
    vectors, rewards, over, *_ = native.step([70])
    assert (rewards[0], over[0]) == (0, False) and vectors[0, 54:108].sum() < 9

many = RecordEpisodeStatistics(gymnasium.make_vec("unoref.envs:Uno-v0", 64, threads=2))
many.action_space.seed(0)
_, info = many.reset(seed=0)
for _ in range(100):
    vectors, *_, info = many.step(info["action_mask"].argmax(axis=1))
    assert vectors in many.observation_space
assert set(many.return_queue) == {-1, 1}
""")


def test_the_aec_adapter_gives_each_agent_its_reward_once_and_then_lets_it_go():
    python("""
from unoref import engine, learning
from unoref.envs.aec import UnoAEC
rules = "party, scoring=single_round"
env, game = UnoAEC(rules=rules, seats=3), engine.Game(rules, 3, seed=4)
env.reset(seed=4)
rewards = {}
for agent in env.agent_iter():
    seen, reward, terminated, truncated, _ = env.last()
    assert seen in env.observation_space(agent) and terminated == game.over and not truncated
    if terminated:
        rewards[agent] = reward
        env.step(None)
        continue
    assert (agent, reward) == (f"seat_{game.due}", 0)
    assert [other for other in env.agents if env.observe(other)["action_mask"].any()] == [agent]
    assert (seen["observation"] == learning.view_vector(game.decision())).all()
    number = seen["action_mask"].argmax()
    game.apply(learning.legal_action(game.decision(), number))
    env.step(number)
assert rewards == {f"seat_{seat}": 2 - rank for seat, rank in enumerate(game.ranks)}
assert env.agents == [] and env.rewards == env.terminations == {}
""")


def test_the_manuals_examples_run():
    page = "docs/reinforcement-learning.md"
    sources = [code for code in code_blocks(page, "python") if "gymnasium" in code or "AEC" in code]
    assert len(sources) == 3
    for source in sources:
        python(source)
