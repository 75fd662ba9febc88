"""`unoref review`, and results with the luck taken out."""

import csv
import shlex

import pytest
from harness import SINGLE, agents, play, report, results, row, unoref

TRIO = agents("builtin:random", "builtin:careful", "builtin:expert")
DUEL = agents("builtin:random", "builtin:careful")


def test_random_careful_and_expert_come_out_in_that_order():
    play("--matches 90", SINGLE, TRIO)
    random, careful, expert = (
        report("review run --agent", name) for name in ("random", "careful", "expert")
    )
    assert random["loss_per_100_low"] > careful["loss_per_100_high"]
    assert careful["loss_per_100_low"] > expert["loss_per_100_high"]
    costs = [mistake["cost"] for mistake in random["mistakes"]]
    assert costs == sorted(costs, reverse=True)
    assert all(one["cost"] > 3 * one["error"] for one in random["mistakes"])


def test_a_mistake_is_a_decision_of_the_log_that_can_be_put_to_a_bot():
    play("--matches 12", SINGLE, DUEL)
    review = report("review run --agent random --worst 3")
    assert len(review["mistakes"]) == 3 <= review["mistake_count"]
    text = unoref("review run --agent random").stdout
    for mistake in review["mistakes"]:
        assert mistake["link"] in text
        ask = shlex.split(mistake["ask"])[1:]
        shown = unoref(ask, "builtin:careful").stdout
        assert f"Recorded  {mistake['played']}\n" in shown
        assert mistake["better"] in shown.partition("Legal")[2]
        assert report(ask, "builtin:careful")["decisions"] == 1
    worst = review["mistakes"][0]
    alone = report(f"review run --agent random --match {worst['match']}")
    assert (alone["matches"], alone["mistakes"][0]) == (1, worst)


def test_what_is_within_the_noise_is_listed_only_as_a_doubt():
    play("--matches 12", SINGLE, DUEL)
    review = report("review run --agent random --worst 1000")
    assert len(review["mistakes"]) == review["mistake_count"]
    sureness = [[one["cost"] / one["error"] for one in review[k]] for k in ("doubts", "mistakes")]
    assert 1.6 < min(sureness[0]) <= max(sureness[0]) < min(sureness[1])


def test_a_review_that_ran_out_of_time_says_how_to_repeat_it():
    play("--matches 12", SINGLE, DUEL)
    hurried = unoref("review run --agent random --time 0s")
    assert "after 1 of 12 matches" in hurried.stderr
    assert "--matches 1." in hurried.stderr
    assert hurried.stdout == unoref("review run --agent random --matches 1").stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("review run", "--agent is required; the run has random, careful"),
        ("review run --agent nobody", "nobody"),
        ("review run --agent expert --match 1", "expert is not in match 1"),
        ("review run --agent random --match 999", "--match"),
        ("review run --agent random --match 1 --time 1s", "does not go with"),
        ("review run --agent random --time soon", "is not a duration"),
        ("replay run --match 1 --event 9", "--event goes only with --ask"),
        ("replay run --match 1 --seat 0 --event 0 --ask builtin:random", "has no decision"),
    ],
)
def test_a_review_that_cannot_be_made_says_why(line, cause):
    play("--matches 2", SINGLE, TRIO)
    assert cause in unoref(line, status=2).stderr


def width(standing, low, high):
    return standing[high] - standing[low]


@pytest.mark.parametrize(
    "flags", [f"--matches 150 {SINGLE}", "--matches 60 --rule target=100 --seats 3 --paired"]
)
def test_adjusted_ratings_stand_beside_the_real_ones_and_are_surer(flags):
    real = play(flags, agents("a=builtin:careful", "b=builtin:careful", "builtin:expert"))
    both = report("standings run --adjust-luck")
    for standing in both["standings"]:
        assert standing["adjusted_low"] < standing["adjusted_rating"] < standing["adjusted_high"]
        plain = width(standing, "rating_low", "rating_high")
        assert width(standing, "adjusted_low", "adjusted_high") < plain
    assert row(both, "expert")["adjusted_low"] > row(both, "a")["adjusted_rating"]
    sheet = csv.DictReader(unoref("standings run --adjust-luck --csv").stdout.splitlines())
    assert float(next(sheet)["adjusted_rating"]) == both["standings"][0]["adjusted_rating"]
    for standing in both["standings"]:
        for key in ("adjusted_rating", "adjusted_low", "adjusted_high"):
            del standing[key]
    assert results(both) == results(real)


def test_a_comparison_keeps_its_verdict_and_gains_an_adjusted_lead():
    line = f"compare builtin:expert builtin:careful --seed test --matches 300 {SINGLE}"
    plain, both = report(line, "--out plain"), report(line, "--out both --adjust-luck")
    assert "adjusted_lead" not in plain
    assert (both["verdict"], both["lead"]) == (plain["verdict"], plain["lead"])
    assert both["lead_low"] < both["adjusted_lead"] < both["lead_high"]
    narrow = width(both, "adjusted_lead_low", "adjusted_lead_high")
    assert narrow < 0.8 * width(both, "lead_low", "lead_high")
    text = unoref("standings both --adjust-luck").stdout
    assert f"taken out, it is {both['adjusted_lead']:+.1f} +/-" in text
