"""The route that reviews a round. tests/web/review.test.mjs drives the page that draws it."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor, as_completed
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from harness import SINGLE, agents, http, misfit, play, unoref
from hosting import hosting
from test_routes import viewing

PAIR = agents("builtin:expert", "builtin:random")


def decisions(review):
    return [decision for moment in review["moments"] for decision in moment["decisions"]]


def in_file(*flags):
    """The reviews that `replay --html` writes, by their query."""
    unoref("replay run --match 1 --html match.html", *flags)
    blocks = re.findall(r'/review\?(\S+)">(.*?)</script>', Path("match.html").read_text())
    return {html.unescape(query): json.loads(text) for query, text in blocks}


def test_a_review_follows_the_moments_of_its_round_to_the_winner():
    play("--matches 2 --rule max_rounds=2", PAIR)
    with viewing() as url:
        outline = http(f"{url}/matches/1")
        pages = range((outline["moments"] + 249) // 250)
        told = [m for p in pages for m in http(f"{url}/matches/1/moments?page={p}")["moments"]]
        review = http(f"{url}/matches/1/review?round=2")
        own = http(f"{url}/matches/1/review?round=2&seat=1")
    assert (review["round"], review["seat"], review["whole"], own["seat"]) == (2, None, True, 1)
    assert [m["moment"] for m in review["moments"]] == [
        m["moment"] for m in told if m["round"] == 2
    ]
    assert review["moments"][-1]["chances"][outline["rounds"][1]["winner"]] == 1
    for moment in review["moments"][:-1]:
        assert sum(moment["chances"]) == pytest.approx(1, abs=0.001)
        assert min(moment["errors"]) > 0 or 1 in moment["chances"]
        shown = {decision["seat"]: decision for decision in told[moment["moment"]]["decisions"]}
        for decision in moment["decisions"]:
            assert decision["played"] == shown[decision["seat"]]["answer"]
            assert decision["played"] in [value["answer"] for value in decision["answers"]]
    # A decision is judged by what its seat knew, whoever looks.
    assert decisions(own) == [d for d in decisions(review) if d["seat"] == 1] != []


def test_a_file_has_the_reviews_of_its_own_view_and_of_no_other():
    play("--matches 2 --rule max_rounds=2", PAIR)
    with viewing() as url:
        for flags, seat in [("", ""), ("--seat 1", "&seat=1")]:
            queries = [f"round={number}{seat}" for number in (1, 2)]
            assert in_file(flags) == {q: http(f"{url}/matches/1/review?{q}") for q in queries}


def test_illegal_answers_are_reviewed_and_a_bad_request_says_why():
    play("--matches 8", SINGLE, agents(misfit("illegal"), "builtin:random"))
    with viewing() as url:
        reviews = [http(f"{url}/matches/{match}/review") for match in range(1, 9)]
        judged = [d for review in reviews for d in decisions(review) if d["mistake"]]
        assert "fault" in [decision["mistake"]["kind"] for decision in judged]
        for route, status, message in [
            ("9/review", 404, "there is no match 9"),
            ("x/review", 404, "there is no match 'x'"),
            ("1/review?round=2", 404, "the match has no round 2"),
            ("1/review?round=0", 400, "round: '0'"),
            ("1/review?seat=2", 400, "this match has seats 0 to 1"),
            ("1/review?seat=-1", 400, "seat: '-1'"),
            ("1/review/1", 404, "there is no page"),
        ]:
            assert message in http(f"{url}/matches/{route}", status)["error"]


@pytest.mark.parametrize(("signed_in", "limit"), [(False, 16), (True, 4)])
def test_a_crowd_of_reviews_is_refused_past_its_limit_and_holds_up_nobody(signed_in, limit):
    with ThreadPoolExecutor(limit + 1) as crowd, hosting("data", "--cores 1") as server:
        keen, other = map(server.add_user, ["keen", "other"])
        token = keen if signed_in else ""

        def run(*flags):
            server.report(other, "run --seed test --server", server.address, SINGLE, *flags)
            newest = http(f"{server.url}/api/tournaments")["tournaments"][0]["id"]
            return f"/api/tournaments/{newest}/matches/1/review"

        def ask(route):
            connection = HTTPConnection(urlsplit(server.url).netloc)
            connection.request("GET", route, headers={"Authorization": f"Bearer {token}"})
            return connection.getresponse().status

        ten = agents(*(f"r{number}=builtin:random" for number in range(10)))
        slow = run("--matches 1 --seats 10 --rules party --rule hand_size=10", ten)
        asked = [crowd.submit(ask, slow) for _ in range(limit + 1)]
        assert next(as_completed(asked)).result() == 429

        quick = server.url + run("--matches 2", PAIR)
        review = http(quick, Authorization=f"Bearer {other}")
        assert sum(request.done() for request in asked) == 1
        # What is cached needs no turn.
        assert http(quick, Authorization=f"Bearer {token}") == review
